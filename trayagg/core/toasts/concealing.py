"""What stands for a notification in a toast when a rule hides its text."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from trayagg.core.language import _
from trayagg.core.model.grouping import topic
from trayagg.core.model.notification import ENTRY_HINT, Item, Kind, Notification, is_file

# Any other hint may repeat the text, or name a person or a site.
_SAFE_HINTS = (
    *("action-icons", "category", ENTRY_HINT, "resident", "transient"),
    *("sound-file", "sound-name", "suppress-sound"),
)


def concealed(items: Sequence[Item], hides: Callable[[Item], bool]) -> list[Item]:
    """Toasts are worded from these, so that no wording can let anything through."""
    return [bare(item, alone=len(items) == 1) if hides(item) else item for item in items]


def sort_of(kind: Kind) -> str | None:
    """What an urgent notification is, without a word of its own."""
    return {
        Kind.CALL: _("Incoming call"),
        Kind.CODE: _("One-time code"),
        Kind.ALARM: _("Alarm or reminder"),
        Kind.PROMPT: _("Waiting for your answer"),
        Kind.WARNING: _("Warning"),
    }.get(kind)


def bare(item: Item, *, alone: bool) -> Item:
    sent, meaning = item.notification, item.meaning
    notification = Notification(
        app_name=sent.app_name,
        app_icon="" if is_file(sent.app_icon) else sent.app_icon,  # a file is often a portrait
        summary=meaning.app_name,
        body=(sort_of(meaning.kind) or _("New notification")) if alone else "",
        actions=sent.actions,
        hints={name: sent.hints[name] for name in _SAFE_HINTS if name in sent.hints},
        urgency=sent.urgency,
        timeout=sent.timeout,
    )
    thread = meaning.thread or repr(topic(item))  # its title told it from others
    nameless = replace(meaning, thread=thread, place=None, actor=None, actor_id=None)
    return Item(item.id, item.at, notification, replace(nameless, text="", link=None, hidden=True))
