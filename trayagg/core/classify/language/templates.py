"""Patterns such as `{actor} ({place})`, in which profiles and languages are written.

`{name}` takes some text, `{*}` skips some, and `<a|b|>` is one of several wordings.
`#{name}` takes the `#` too. Holes have a bounded length, and all but the last two keep the first
text that fits, so neither a text nor a pattern can make a match slow.
"""

import functools
import re

MAX_HOLES = 5
MAX_CHOICES = 8

PIECES = re.compile(r"(#?\{[a-z*]*\}|<[^<>|]*(?:\|[^<>|]*)+>)")
_ON_A_LINE = r"[^\n]{1,100}?"
# docs/senders.md says what each hole is for.
_HOLES = dict.fromkeys(("actor", "place", "title", "space", "others"), _ON_A_LINE)
# A subject takes all it can: "Photos from Lisbon from Elsa".
_HOLES |= {"what": r"[^\n:]{1,100}?", "subject": r"[^\n]{1,400}", "text": r"(?s:.*+)"}
# Between brackets, a hole holds whole pairs of them: "Ana (she/her) (Team (EU))".
_BALANCED = r"(?:[^()\n]|\([^()\n]{0,60}+\)){1,100}?"
_SKIPS = {"*": r"[^\n:]{0,60}?", "count": r"\d{1,6}"}
_LOOSE = {" ": r"[ \xa0\u202f]", "'": "['’]", "’": "['’]", ":": r"[ \xa0\u202f]?:"}
# A sentence may have a symbol before it, and a full stop or a quotation after it.
_SENTENCE = r"""(?:[^\w\s@#+\[(]{1,3}\ )?%s[ .!…]{0,4}
    (?:(?:[:\n]|(?<=\ )(?=["“„«]))\s*+(?P<text>(?s:.*+)))?"""


class Template:
    def __init__(self, source: str, *, sentence: bool = False) -> None:
        self.source, self._sentence = source, sentence

    def check(self) -> "Template":
        """Raises ValueError with what was expected."""
        holes = re.findall(r"\{([^{}]*)\}", self.source)
        named = [hole for hole in holes if hole not in _SKIPS]
        if set(named) - _HOLES.keys() or self.source.count("{") != len(holes):
            raise ValueError(f"a pattern with holes among {{{'}, {'.join(_HOLES | _SKIPS)}}}")
        if len(set(named)) < len(named) or len(holes) > MAX_HOLES:
            raise ValueError(f"a pattern with at most {MAX_HOLES} holes, each name used once")
        if sum(piece[0] == "<" for piece in PIECES.findall(self.source)) > MAX_CHOICES:
            raise ValueError(f"a pattern with at most {MAX_CHOICES} choices of wording")
        if "text" in named and (self._sentence or not self.source.endswith("{text}")):
            raise ValueError("a pattern in which nothing follows {text}, and not in a sentence")
        return self

    def match(self, text: str) -> dict[str, str] | None:
        """What each hole took, if the whole text fits."""
        found = self._pattern.fullmatch(text)
        return found.groupdict("") if found else None

    @functools.cached_property
    def _pattern(self) -> re.Pattern[str]:
        pattern = self._translate(self.source, free=2)
        if self._sentence:
            return re.compile(_SENTENCE % pattern, re.IGNORECASE | re.VERBOSE)
        return re.compile(pattern, re.IGNORECASE)

    def _translate(self, source: str, free: int = 1) -> str:
        """The last `free` holes may try every length."""
        parts = [""]  # each but the first starts with a hole
        for piece in PIECES.split(source):
            if "{" in piece:
                parts[-1] += "(?=#)" if piece[0] == "#" else ""
                parts.append("")
            parts[-1] += self._translate_piece(piece)
        settled = (f"(?>{part})" for part in parts[1:-free])
        return "".join((parts[0], *settled, *parts[1:][-free:]))

    def _translate_piece(self, piece: str) -> str:
        if not PIECES.fullmatch(piece):
            return "".join(_LOOSE.get(each) or re.escape(each) for each in piece)
        if piece[0] == "<":
            return f"(?:{'|'.join(map(self._translate, piece[1:-1].split('|')))})"
        mark, _, name = piece[:-1].partition("{")
        if name in _SKIPS:
            return re.escape(mark) + _SKIPS[name]
        hole = _HOLES[name]
        if hole == _ON_A_LINE and "(" in self.source:
            hole = _BALANCED
        elif hole == _ON_A_LINE and self._sentence:
            hole = r"(?>:\w{1,32}:|[^\n:]|:(?!\ )){1,100}?"  # ": " starts what somebody wrote
        return f"(?P<{name}>{re.escape(mark)}{hole})"
