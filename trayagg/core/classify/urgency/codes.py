"""One-time codes, as against other numbers.

A code is masked before it is stored, so a door code or an order number must not pass for one.
"""

import re
from itertools import islice

from trayagg.core.classify.language.vocabulary import UNSPACED, Vocabulary, words_of

MAX_CANDIDATES = 12
NEAR = 60  # characters
BRIEF_WORDS = 6

CUES = frozenset(("code", "one_time", "pairing", "signing_in", "secrecy", "is_yours"))

# Not part of a longer word, number, sum, date, address or link.
_CANDIDATE = re.compile(
    r"""(?<![\w#$€£+/=.@%-])(?<!••)(?<!\d[,: ])(?:[A-Z]{1,3}-(?=\d{5}))?
    (?P<code>\d{3}[ -]\d{3}|\d{4}[ -]\d{4}|\d\d[ -]\d\d[ -]\d\d|\d{4,10}+
      |[A-Z0-9]{3,5}+-[A-Z0-9]{3,5}+|(?=[A-Z]{0,9}\d)[A-Z0-9]{5,10}+|(?P<masked>[▚•]{4,8}+))
    (?![\w%€$£@/]|[.,:-]\d|-\w|\ \d{3})
    (?!\ ?(?:[€$£₽₴₺%]|(?:EUR|USD|GBP|PLN|CZK|SEK|RUB|TL|kr|zł|Kč|руб|грн)\b))""",
    re.VERBOSE,
)
_UNSPACED = re.compile(f"[{UNSPACED}]")
_WORDLIKE = re.compile(r"[A-Z]{4,}\d{1,4}|\d{1,4}[A-Z]{3,}")  # as vouchers are: WINTER27
_YEAR = re.compile(r"(?:19|20)\d\d")


class Codes:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._cues = vocabulary.cues
        self._is, self._your = vocabulary.phrases("_is"), vocabulary.phrases("_your")
        self._numbered = vocabulary.phrases("_numbered")

    def find(self, text: str, cues: frozenset[str], *, personal: bool) -> str | None:
        """The code as it is written; "" if the sender has masked it; None if there is none.

        People speak of all sorts of codes, so what a person wrote needs more evidence.
        """
        if "%" in text and cues.isdisjoint(("one_time", "signing_in", "secrecy")):
            return None  # an offer
        best, best_score = None, 0
        spaced = text if text.isascii() else _UNSPACED.sub("|", text)
        for found in islice(_CANDIDATE.finditer(spaced.replace("*", "•")), MAX_CANDIDATES):
            if (score := self._score(text, found, cues, personal)) > best_score:
                best, best_score = "" if found["masked"] else found["code"], score
        return best

    def _score(self, text: str, found: re.Match[str], cues: frozenset[str], personal: bool) -> int:
        """0 if the candidate is no code; otherwise higher for the likelier one."""
        code, lead = found["code"], text[max(found.start() - NEAR, 0) : found.start()]
        before, after = words_of(lead), words_of(text[found.end() : found.end() + NEAR])
        near = self._cues([*before, "", *after])
        opens = not lead.rpartition("\n")[2].strip(" <#>[]")
        last = before[-1] if before and not opens else ""
        follows_noun = self._is_noun(last)
        after_colon = lead.rstrip(" \n*\"'[(").endswith((":", "：", " -", " –", " —"))
        introduced = follows_noun or after_colon or last in self._is
        if (opens or after_colon or "use" in self._cues([last])) and after:
            introduced |= after[0] in self._is or self._is_noun(*after[:2]) or "use" in near
        # "on" is also Finnish for "is".
        if last in self._numbered and not (introduced and self._is_noun(*before[-3:])):
            return 0
        if "not_code" in near and "one_time" not in near and (personal or "secrecy" not in cues):
            return 0

        digits = sum(map(str.isdigit, code))
        six = digits == 6 and len(code) <= 8
        named = "one_time" in near or near >= {"code", "signing_in"}
        named |= "pairing" in cues or cues >= {"code", "bluetooth"}
        if not digits or _WORDLIKE.fullmatch(code):
            fits = named and (after_colon or (introduced and digits > 0))
        elif _YEAR.fullmatch(code):
            fits = "code" in near | cues and introduced and (named or "secrecy" in cues)
        elif (
            not personal and not any(map(str.isalpha, code)) and self._is_told(near, cues, six=six)
        ):
            fits = introduced or six or named or "secrecy" in cues
        elif named:
            fits = introduced or six or ("secrecy" in cues and digits == len(code))
        elif "code" in near:
            yours = not self._your.isdisjoint(before[-6:-1] + after[:4])
            curt = six and ("use" in near or len(before) + len(after) <= BRIEF_WORDS)
            fits = (introduced and (yours or curt)) or ("secrecy" in cues and (introduced or six))
        else:
            told = "use" in near and ("signing_in" in near or "secrecy" in cues)
            fits = six and (told or "one_time" in cues)
        return 1 + 2 * introduced + 2 * six + named + follows_noun if fits else 0

    def _is_told(self, near: frozenset[str], cues: frozenset[str], *, six: bool) -> bool:
        """Whether a service's words are enough to make a code of a bare number."""
        if not near.isdisjoint(("code", "one_time")):
            return True
        signs = cues & {"secrecy", "signing_in", "use", "code"}
        return len(signs) > 1 or (six and ("secrecy" in signs or "is_yours" in near))

    def _is_noun(self, *words: str) -> bool:
        return not self._cues(list(words)).isdisjoint(("code", "one_time"))
