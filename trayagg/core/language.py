"""The user's language. Until a process installs a catalogue, it is British English."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations

PROBLEM = "problem"  # the context, in a catalogue, of what `E_` marks

_ENGLISH = _installed = NullTranslations()
_override: ContextVar[NullTranslations] = ContextVar("catalogue")


def install(catalogue: NullTranslations) -> None:
    global _installed
    _installed = catalogue


@contextmanager
def english() -> Iterator[None]:
    """For words that programs read. Other threads keep the user's language."""
    token = _override.set(_ENGLISH)
    try:
        yield
    finally:
        _override.reset(token)


def current() -> str:
    """Such as "de" or "pt_BR"."""
    return _override.get(_installed).info().get("language", "en_GB")


def in_english() -> bool:
    return current().partition("_")[0] == "en"


def _(message: str) -> str:
    return _override.get(_installed).gettext(message)


def N_(message: str) -> str:
    """Marks words in a table for extraction. `_` translates them when they are used."""
    return message


def E_(message: str) -> str:
    """Marks a problem, which stays English for the log, JSON and the command line."""
    return message


def translated(problem: str) -> str:
    """For a toast or a window: text that was put together from what `E_` marks."""
    return _override.get(_installed).pgettext(PROBLEM, problem)


def pgettext(context: str, message: str) -> str:
    """For an English word that has another meaning elsewhere."""
    return _override.get(_installed).pgettext(context, message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _override.get(_installed).ngettext(singular, plural, count)


def listed(parts: Sequence[str]) -> str:
    """Such as "Ana, Ben and Cy"."""
    if len(parts) < 2:
        return "".join(parts)
    if in_english():  # Babel's tables would add a quarter to the service's memory
        return f"{', '.join(parts[:-1])} and {parts[-1]}"
    from babel import UnknownLocaleError
    from babel.lists import format_list

    try:
        return format_list(parts, locale=current())
    except (UnknownLocaleError, ValueError):
        return ", ".join(parts)
