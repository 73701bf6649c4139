"""Made-up notifications, for the demo and the first start."""

from trayagg.core.model.notification import Notification

_CHAT = (
    ("Ana", "The release build is green"),
    ("Ben", "Nice. Shipping today?"),
    ("Ana", "If the changelog is done"),
    ("Cy", "Ten more minutes on that"),
    ("Dee", "Docs are merged"),
    ("Ben", "Tagging it then"),
    ("Eli", "Wait for the icons!"),
    ("Eli", "OK, they are in"),
    ("Cy", "Changelog pushed"),
    ("Ben", "Tagged"),
    ("Dee", "It is live"),
    ("Ana", "Cake at three"),
)


def busy_channel() -> list[Notification]:
    return [
        Notification("Chat", "system-users", "#general", f"{name}: {text}") for name, text in _CHAT
    ]


def popular_post() -> list[Notification]:
    names = ["Alex", *(f"Fan {number}" for number in range(1, 500))]
    post = "Sunrise from the ferry this morning"
    return [
        Notification("Social", "emblem-favorite", f"{name} liked your post", post) for name in names
    ]


def incoming_call() -> Notification:
    return Notification("Phone", "call-start", "Incoming call", "Dee is calling you")
