"""One-time codes, as against other numbers.

A code is masked before it is stored, so a door code or an order number must not pass for one.
"""

import re

from trayagg.core.senders.vocabulary import Vocabulary, words_of

MAX_CANDIDATES = 12
NEAR = 60  # characters

# Not part of a longer word, number, sum, date, address or link.
_CANDIDATE = re.compile(
    r"""(?<![\w#$€£+/=.*@%-])(?<!\d[,: ])(?:[A-Z]{1,3}-(?=\d{5}))?
    (?P<code>\d{3}[ -]\d{3}|\d{4}[ -]\d{4}|\d{2}\ \d{2}\ \d{2}|\d{4,10}+
      |[A-Z0-9]{3,5}+-[A-Z0-9]{3,5}+|(?=[A-Z]{0,9}\d)[A-Z0-9]{5,10}+|(?P<masked>[▚•*]{4,8}+))
    (?![\w%€$£@/]|[.,:-]\d|-\w|\ \d{3}|\ ?(?:[€$£₽₴₺%]|EUR|USD|GBP|PLN|CZK|SEK|RUB|TL|kr|zł|Kč|руб|грн))""",
    re.VERBOSE,
)
_YEAR = re.compile(r"(?:19|20)\d\d")


class Codes:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._is = vocabulary.words("_is")
        self._your = vocabulary.words("_your")
        self._nouns = vocabulary.words("code", "one_time")
        self._numbered = vocabulary.words("_numbered")

    def find(self, text: str, cues: frozenset[str]) -> str | None:
        """The code as it is written; "" if the sender has masked it; None if there is none."""
        best, best_score = None, 0
        for _, found in zip(range(MAX_CANDIDATES), _CANDIDATE.finditer(text), strict=False):
            if (score := self._score(text, found, cues)) > best_score:
                best, best_score = "" if found["masked"] else found["code"], score
        return best

    def _score(self, text: str, found: re.Match[str], cues: frozenset[str]) -> int:
        code = found["code"]
        lead = text[max(found.start() - NEAR, 0) : found.start()]
        before, after = words_of(lead), words_of(text[found.end() : found.end() + NEAR])
        last = before[-1] if before else ""
        near = self._vocabulary.cues([*before, "", *after])
        first_on_line = not lead.rpartition("\n")[2].strip(" <#>[]")
        if last in self._numbered and not first_on_line:
            return 0
        digits = sum(map(str.isdigit, code))
        six = digits == 6 and len(code) <= 8
        yours = not self._your.isdisjoint(before[-6:] + after[:4])
        introduced = (
            last in self._nouns
            or last in self._is
            or lead.rstrip().endswith((":", "：", " -", " –", " —"))
            or (
                (first_on_line or lead.endswith(": "))
                and bool(after)
                and (after[0] in self._is or after[0] in self._your or after[0] in self._nouns)
            )
        )
        named = "one_time" in near or "pairing" in cues or near >= {"code", "signing_in"}
        if not digits and not (named and lead.rstrip().endswith(":")):
            return 0
        if _YEAR.fullmatch(code) and not (introduced and ("code" in near or last in self._nouns)):
            return 0
        if "not_code" in near and "one_time" not in near:
            return 0
        if named:
            fits = introduced or six or ("secrecy" in cues and digits == len(code))
        elif "code" in near:
            brief = six and len(before) + len(after) <= 6
            fits = (introduced and (yours or brief)) or ("secrecy" in cues and (introduced or six))
        else:
            fits = six and ("one_time" in cues or ("signing_in" in near and "use" in near))
        return 1 + 2 * introduced + 2 * six + named + (last in self._nouns) if fits else 0
