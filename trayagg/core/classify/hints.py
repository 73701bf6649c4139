"""The x-trayagg hints, with which a sender names things outright."""

from trayagg.core.classify.clues import Clues, Finding
from trayagg.core.classify.language.names import visible
from trayagg.core.classify.threads.chat import NOTICE
from trayagg.core.classify.threads.naming import issue_thread, named_thread, quote
from trayagg.core.model import notification as names
from trayagg.core.model.notification import Hint, Kind
from trayagg.core.model.text import cut, safe_link

MAX_NAME = 256

ALL = frozenset(
    (
        *(names.THREAD_HINT, names.PLACE_HINT, names.KIND_HINT, names.LINK_HINT),
        *(names.ACTOR_HINT, names.ACTOR_ID_HINT),
    )
)
_KINDS = {kind.value: kind for kind in Kind}


def named_kind(hints: dict[str, Hint]) -> Kind | None:
    return _KINDS.get(_text(hints, names.KIND_HINT).lower())


def obey(found: Finding, clues: Clues) -> None:
    """Put what the hints say in place of what was found."""
    hints, title = clues.notification.hints, clues.title
    actor, place = (cut(_text(hints, n), MAX_NAME) for n in (names.ACTOR_HINT, names.PLACE_HINT))
    thread = _text(hints, names.THREAD_HINT)
    found.actor_id = _text(hints, names.ACTOR_ID_HINT) or None
    found.link = safe_link(_text(hints, names.LINK_HINT))
    kind = named_kind(hints)
    if actor:
        if found.actor != actor and found.kind is Kind.MESSAGE:
            found.text = clues.body.removeprefix(f"{actor}: ")
        found.actor = actor
    elif clues.source.account:  # it names all whom it knows of, so a title is only a title
        # A message's title is said nowhere else among the lines of its thread.
        heading = title.text if not kind and title.text != place else ""
        found.actor, found.text = None, ": ".join(filter(None, (heading, clues.body)))
    elif place and found.actor == title.text and (place == title.text or title.cues & NOTICE):
        found.actor = None
    channel = cut(thread, MAX_NAME) if thread.startswith("#") else None
    found.place = place or found.place or channel
    if thread:
        found.thread = named_thread(thread)
    elif issue := issue_thread(found.link or ""):
        found.thread = issue
    elif place:
        found.thread = f"{clues.source.app}/{place}"
    if kind:
        found.kind = kind
    elif found.kind is Kind.STATUS and (actor or thread):
        found.kind = Kind.OTHER
    if found.kind is Kind.FEEDBACK:
        found.slot = found.slot or quote(thread or title.text) or "feedback"
    elif found.kind not in (Kind.STATUS, Kind.WARNING):
        found.slot = None
    found.why = f"{found.why}; x-trayagg hints"


def _text(hints: dict[str, Hint], name: str) -> str:
    return visible(str(hints[name])) if name in hints else ""
