"""Hints that few senders give: those of feedback, and trayagg's own, which name things outright."""

from urllib.parse import unquote

from msgspec.structs import replace

from trayagg.core.classify.clues import Clues, Party
from trayagg.core.classify.facts import TOPICS, Fact, holding
from trayagg.core.classify.language.names import visible
from trayagg.core.classify.threads.naming import issue_thread, named_thread, quote
from trayagg.core.model import notification as names
from trayagg.core.model.notification import Hint, Kind, Meaning, Notification
from trayagg.core.model.text import cut, safe_link

MAX_NAME = 256

_SYNCHRONOUS = ("x-canonical-private-synchronous", "private-synchronous", "synchronous")
_TAGS = ("x-dunst-stack-tag", *_SYNCHRONOUS)
_RESPONSE = "x-kde-user-action-feedback"
_KINDS = {kind.value: kind for kind in Kind}
NAMING = frozenset((names.THREAD_HINT, names.PLACE_HINT, names.ACTOR_HINT, names.LINK_HINT))
ALL = NAMING | {*_TAGS, _RESPONSE, "value", names.KIND_HINT, names.ACTOR_ID_HINT}

Hints = dict[str, Hint]


def text(hints: Hints, name: str) -> str:
    return visible(str(hints[name])) if name in hints else ""


def named_kind(hints: Hints) -> Kind | None:
    return _KINDS.get(text(hints, names.KIND_HINT).lower())


def with_link(shown: Notification, meaning: Meaning) -> tuple[Notification, Meaning]:
    hints, link = shown.hints, safe_link(text(shown.hints, names.LINK_HINT))
    if meaning.code and link and "%" in link and meaning.code in unquote(link):
        link, shown = None, replace(shown, hints=hints | {names.LINK_HINT: ""})  # masks miss it
    actor_id = text(hints, names.ACTOR_ID_HINT) or None
    return shown, replace(meaning, actor_id=actor_id, link=link or meaning.link)


def stack_tag(hints: Hints) -> str | None:
    """The sender's own name for a slot."""
    return next((quote(str(hints[name])) for name in _TAGS if hints.get(name)), None)


def facts(hints: Hints) -> int:
    value = hints.get("value")
    value = None if isinstance(value, bool | str) else value
    return holding(
        {
            Fact.VALUE: value is not None,
            Fact.UNFINISHED: value is not None and value < 100,
            Fact.TAGGED: any(map(hints.get, _TAGS)),
            Fact.FLEETING: any(map(hints.get, _SYNCHRONOUS)),
            Fact.RESPONSE: hints.get(_RESPONSE),
            Fact.NAMED_KIND: named_kind(hints),
            Fact.NAMED_THREAD: hints.get(names.ACTOR_HINT) or hints.get(names.THREAD_HINT),
        }
    )


def named_party(clues: Clues, found: Party) -> Party:
    """What the hints name, and for the rest what was found."""
    hints, title, said = clues.notification.hints, clues.title, found.text
    actor, place = (cut(text(hints, n), MAX_NAME) for n in (names.ACTOR_HINT, names.PLACE_HINT))
    thread = text(hints, names.THREAD_HINT)
    if actor:
        if found.actor != actor and found.kind is Kind.MESSAGE:
            said = clues.body.removeprefix(f"{actor}: ")
    elif clues.facts & Fact.POLLED:  # it names all whom it knows of, so a title is only a title
        # A message's title is said nowhere else among the lines of its thread.
        heading = title.text if not named_kind(hints) and title.text != place else ""
        said = ": ".join(filter(None, (heading, clues.body)))
    elif not (place and found.actor == title.text and (place == title.text or title.cues & TOPICS)):
        actor = found.actor or ""
    channel = cut(thread, MAX_NAME) if thread.startswith("#") else None
    thread = named_thread(thread) or issue_thread(text(hints, names.LINK_HINT)) or ""
    return replace(
        found,
        why=f"{found.why}; x-trayagg hints",
        text=said,
        actor=actor or None,
        place=place or found.place or channel,
        thread=thread or (f"{clues.source.app}/{place}" if place else found.thread),
    )
