"""Translates a problem that is already worded in English.

A problem goes to the log, to JSON and over the control socket in English, often joined with others.
Only the toast or window that shows it needs another language, so its parts are recognised there.
"""

import re
from collections.abc import Mapping
from functools import cache
from string import Formatter

_NESTED = (
    "problem",
    "expected",
)  # placeholders that hold a problem; others' values stay as they are
_LONGEST = 1000  # characters; a longer one stays English
_PAUSE = re.compile(r"[.:?]\s+|\Z")
_VALUE = r"(?:(?!\.\s).){1,300}?"
_FIRST_VALUE = r"(?:(?![.:]\s).){1,300}?"  # "Mail: " before a host's name is not part of it
_END = r"(?:(?<=[.:?])(?=\s)|(?=\.\s)|(?=\.?\Z))"


class Problems:
    def __init__(self, translations: Mapping[str, str]) -> None:
        """Those with more words of their own are tried first."""
        known = [(_literals(english), english, other) for english, other in translations.items()]
        self._known = sorted(known, key=lambda each: -len("".join(each[0])))

    def translate(self, text: str) -> str:
        """What is not recognised stays as it is."""
        if len(text) > _LONGEST:
            return text
        likely = [
            (_pattern(english), other)
            for literals, english, other in self._known
            if all(literal in text for literal in literals)
        ]
        parts, at = [], 0
        while at < len(text):
            for pattern, other in likely:
                if found := pattern.match(text, at):
                    parts.append(self._filled(other, found))
                    at = found.end()
                    break
            else:
                pause = _PAUSE.search(text, max(at - 1, 0))
                end = pause.end() if pause else len(text)
                parts.append(text[at:end])
                at = end
        return "".join(parts)

    def _filled(self, translation: str, found: re.Match[str]) -> str:
        def value(name: str) -> str:
            return self.translate(found[name]) if name in _NESTED else found[name]

        parts = Formatter().parse(translation)
        return "".join(literal + (value(name) if name else "") for literal, name, *_ in parts)


def _literals(english: str) -> list[str]:
    return [literal for literal, *_ in Formatter().parse(english)]


@cache
def _pattern(english: str) -> re.Pattern[str]:
    pattern = ""
    for literal, name, *_ in Formatter().parse(english):
        pattern += re.escape(literal)
        if name:
            pattern += f"(?P<{name}>{_VALUE if pattern else _FIRST_VALUE})"
    return re.compile(pattern + _END)
