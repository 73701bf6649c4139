"""Telling a new notification from one that was already there."""

from collections.abc import Hashable

from msgspec import Struct
from msgspec.structs import replace

from trayagg.core.model.notification import REACTIONS, WRITTEN, Item, Kind, Meaning
from trayagg.core.model.polling import KEY_HINT
from trayagg.core.model.recent import remember
from trayagg.core.model.steps import is_next_step
from trayagg.core.policy.limits import shortened
from trayagg.core.settings.times import MINUTE

_PHONE_LAG = 2 * MINUTE
_MAIL_LAG = 15 * MINUTE  # a mail client may look for mail only every ten minutes
_REMEMBERED = 256
_ALIKE = 16  # messages with the same words that are told apart
_PREVIEW = 200  # characters

_Way = tuple[str, bool]  # an app, and whether it is on the phone


def is_edit(old: Item, new: Item, *, current: bool) -> bool:
    """Whether a sender's replacement adds nothing to the count.

    `current` says that the old one is still waiting or on screen.
    """
    before, after = old.meaning, new.meaning
    if (before.app, before.thread, before.kind) != (after.app, after.thread, after.kind):
        return False
    if KEY_HINT in new.notification.hints:  # an update of what was shown is shown again
        return current
    if after.replace_means_edit or _words(old) == _words(new):
        return current or after.kind in WRITTEN
    if after.kind in WRITTEN or after.kind in REACTIONS or after.kind is Kind.CODE:
        return False
    # What can be opened is news from an app, whatever its layout; the rest is a script's step.
    news = after.kind is Kind.OTHER and new.notification.actions
    return current and (not news or is_next_step(old.notification, new.notification))


class _Heard(Struct):
    item: Item
    ways: set[_Way]  # by which it has come


class Repeats:
    """Finds a message that an account, a mail client or a phone says again."""

    def __init__(self) -> None:
        self._recent: dict[Hashable, list[_Heard]] = {}
        self._totals: dict[int, int] = {}

    def twin_of(self, item: Item) -> Item | None:
        """The same message, if it has come before."""
        meaning = item.meaning
        if not (key := _message_key(meaning)):
            return None
        way, lag = (meaning.app, meaning.mirrored), _PHONE_LAG if key[0] == "chat" else _MAIL_LAG
        known = [each for each in self._recent.get(key, ()) if item.at - each.item.at < lag]
        alike = [each for each in known if _previews_agree(each.item.meaning, meaning)]
        # A desktop app says each message once, so its second "ok" is a second message.
        twin = next((each for each in alike if way not in each.ways), None)
        if not twin and meaning.mirrored:
            twin = next((each for each in alike if _is_echo(each.item, item)), None)
        if twin:
            twin.ways.add(way)
            return twin.item
        heard = _Heard(shortened(item), {way})
        remember(self._recent, key, [*known[-_ALIKE:], heard], _REMEMBERED)
        return None

    def without_earlier(self, item: Item, replaces: int | None) -> Item:
        """An app that replaces "2 new messages" with "3 new messages" has one more to tell."""
        total = item.meaning.count
        if total == 1:
            return item
        remember(self._totals, item.id, total, _REMEMBERED)
        earlier = self._totals.pop(replaces, 1) if replaces else 0
        news = total - earlier if total > earlier else total
        return replace(item, meaning=replace(item.meaning, count=news))


def _message_key(meaning: Meaning) -> tuple[str | None, ...] | None:
    """Equal words in two chat apps are two messages, but one mail reaches every mail app."""
    if meaning.kind is Kind.CODE and meaning.code:
        return "code", meaning.code
    if meaning.kind is Kind.MAIL and meaning.actor and meaning.place:
        return "mail", meaning.actor.casefold(), meaning.place.casefold()
    if meaning.kind not in WRITTEN or not meaning.text:
        return None
    return "chat", meaning.app, (meaning.place or "").lstrip("#"), meaning.actor, meaning.text


def _is_echo(first: Item, item: Item) -> bool:
    """A phone posts a notification again when it reconnects, or when its app redraws it."""
    if item.at - first.at >= _PHONE_LAG:
        return False
    return not first.meaning.mirrored or _words(first) == _words(shortened(item))


def _previews_agree(one: Meaning, other: Meaning) -> bool:
    """Each mail app cuts a mail's opening at its own length, or leaves it out."""
    if one.kind is not Kind.MAIL or one.text == one.place or other.text == other.place:
        return True
    first, second = ("".join(filter(str.isalnum, each.text[:_PREVIEW])) for each in (one, other))
    return first.startswith(second) or second.startswith(first)


class Slots:
    """Knows the latest state in each of an app's slots."""

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str], int] = {}

    def take(self, item: Item) -> int | None:
        """The id of the item that was in this one's slot."""
        if not item.meaning.slot:
            return None
        slot = item.meaning.app, item.meaning.slot
        older = self._latest.get(slot)
        remember(self._latest, slot, item.id, _REMEMBERED)
        return older


def _words(item: Item) -> tuple[str, str]:
    return item.notification.summary, item.notification.body
