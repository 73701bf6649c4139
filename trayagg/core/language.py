"""The user's language. Until a process installs a catalogue, it is British English."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations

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


def _(message: str) -> str:
    return _override.get(_installed).gettext(message)


def N_(message: str) -> str:
    """Marks words in a table for extraction. `_` translates them when they are used."""
    return message


def ngettext(singular: str, plural: str, count: int) -> str:
    return _override.get(_installed).ngettext(singular, plural, count)


def listed(parts: Sequence[str]) -> str:
    """Such as "Ana, Ben and Cy"."""
    if len(parts) < 2:
        return "".join(parts)
    from babel.lists import format_list  # slow to load

    return format_list(parts, locale=_override.get(_installed).info().get("language", "en_GB"))
