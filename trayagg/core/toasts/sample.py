"""Made-up notifications, for the demo and the first start."""

from trayagg.core.language import N_, _
from trayagg.core.model.notification import Notification

_CHAT = (
    ("Ana", N_("The release build is green")),
    ("Ben", N_("Nice. Shipping today?")),
    ("Ana", N_("If the changelog is done")),
    ("Cy", N_("Ten more minutes on that")),
    ("Dee", N_("Docs are merged")),
    ("Ben", N_("Tagging it then")),
    ("Eli", N_("Wait for the icons!")),
    ("Eli", N_("OK, they are in")),
    ("Cy", N_("Changelog pushed")),
    ("Ben", N_("Tagged")),
    ("Dee", N_("It is live")),
    ("Ana", N_("Cake at three")),
)


def busy_channel() -> list[Notification]:
    return [
        Notification("Chat", "system-users", "#general", f"{name}: {_(text)}")
        for name, text in _CHAT
    ]


def popular_post() -> list[Notification]:
    names = ["Alex", *(f"Fan {number}" for number in range(1, 500))]
    post = "Sunrise from the ferry this morning"
    return [
        Notification("Social", "emblem-favorite", f"{name} liked your post", post) for name in names
    ]


def incoming_call() -> Notification:
    return Notification("Phone", "call-start", "Incoming call", "Dee is calling you")
