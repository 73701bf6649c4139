"""One-time codes, as against other numbers.

A code is masked for good, so a booking's, a door's or a parcel's must not pass for one.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import islice

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import Cue, Fact
from trayagg.core.classify.language.names import PHONE_NUMBER, Likeness
from trayagg.core.classify.language.vocabulary import UNSPACED, Vocabulary, words_of
from trayagg.core.model.notification import Kind

MAX_CANDIDATES = 16
NEAR = 120  # characters
BRIEF = 8  # words

CUES = Cue.CODE | Cue.ONE_TIME | Cue.PAIRING | Cue.SIGNING_IN | Cue.SECRECY
_NOUN = Cue.CODE | Cue.ONE_TIME | Cue.PAIRING
_SIGNING_IN = Cue.ONE_TIME | Cue.PAIRING | Cue.SIGNING_IN | Cue.BLUETOOTH

# Not part of a longer word, number, sum, date or address, nor what is left of a masked number.
_CANDIDATE = re.compile(
    r"""(?<![\w#$€£₹+/@%\\])(?<!••)(?<!\d[-.,: ])(?<![xX][-.])(?:[A-Z]{1,4}-(?=\d{4}))?
    (?P<code>\d{3}[ .-]\d{3}|\d{4}[ -]\d{4}|\d\d(?:[ -]\d\d){2,3}|\d{4,10}+
      |\d(?:-\d){3,7}|\w(?:\ \w){3,7}
      |[A-Z0-9]{3,5}+(?:-[A-Z0-9]{3,5}+){1,2}|[A-Z]{4,8}+(?!\w)
      |(?=[A-Za-z]{0,9}\d)[A-Za-z0-9]{4,10}+|(?P<masked>[▚•]{4,8}+))
    (?![\w%€$£@]|[.,:/-]\d|-\w|\ \d{3}(?![\d ]\ ?[^\W\d]))
    (?!\ ?(?:[€$£₽₴₺₹%]|(?:EUR|USD|GBP|INR|PLN|CZK|SEK|RUB|TL|kr|zł|Kč|руб|грн)\b))""",
    re.VERBOSE,
)
# These keep a text's length, so that a code stands at the same place before and after.
_ALIKE = str.maketrans("*\xa0\u202f\u2009\u2010\u2011\u2013：。！", "•   ---:\n\n")
_UNSEEN = re.compile(rf"(?:https?://|www\.)\S++|[{UNSPACED}]++")
_STOP = re.compile(r"(?<=\w{3}|[^\w.]\d\d)[.!?]\s|[.!](?=[A-Z][a-z])(?<=\w{3}.)|\n")
_NO_CODE = re.compile(
    r"(?i)x{2,}\d+|\d+(?:st|nd|rd|th|[ap]m|[kmg]b|min|mins|hrs|sec)|[a-z]{2,3}\d{7,}"
)
_WORDLIKE = re.compile(r"[A-Za-z]{4,}\d{0,4}|\d{1,4}[A-Za-z]{3,}")  # as vouchers are: WINTER27
_YEAR = re.compile(r"(?:19|20)\d\d")
# The line with which a site marks a code for the browser, and Android's mark for one's app.
_MARKED = re.compile(r"^@[\w.-]++ #(\w{4,10})\b", re.MULTILINE)


class Tie(IntEnum):
    """How closely the words hold a number to be the code."""

    NONE = 0
    TEXT = 1  # "Never share this code. 482913"
    SENTENCE = 2  # "Enter code 482913", with other words between
    INTRODUCED = 3  # "The code for your payment is 482913", "482913 is your code"
    NAMED = 4  # "Code: 482913"


def find(clues: Clues) -> str | None:
    """The code as it is written; "" if the sender has masked it; None if there is none."""
    party, title = clues.party, clues.title.text
    # Neither a chat's name nor a sender's number is part of what was written.
    numbered = title.lstrip("+").isdigit() or PHONE_NUMBER.fullmatch(title)
    in_group = party.kind is Kind.MESSAGE and party.place and party.facts & Fact.WRITTEN
    text = clues.body if numbered or (in_group and " " in party.text) else f"{title}\n{clues.body}"
    if marked := _MARKED.search(text):
        return marked[1]
    plain = text.translate(_ALIKE)
    spaced = _UNSEEN.sub(lambda found: "|" * len(found[0]), plain)
    candidates = list(islice(_candidates(clues.vocabulary, spaced), MAX_CANDIDATES))
    ranks = [_rank(clues, plain, found) for found in candidates]
    if not any(ranks):
        return None
    best = candidates[ranks.index(max(ranks))]
    return "" if best["masked"] else text[best.start("code") : best.end("code")]


def _candidates(vocabulary: Vocabulary, text: str) -> Iterator[re.Match[str]]:
    for found in _CANDIDATE.finditer(text):
        is_word = found["code"].isalpha() and (
            text.isupper() or vocabulary[found["code"].lower()][1]
        )
        if not (is_word or _NO_CODE.fullmatch(found["code"])):
            yield found


def _rank(clues: Clues, text: str, found: re.Match[str]) -> int:
    """0 if the candidate is no code; otherwise higher for the likelier one."""
    vocabulary, code = clues.vocabulary, found["code"]
    # A colon or "is" may carry a sentence on to the next line.
    lead = text[max(found.start() - NEAR, 0) : found.start()].rstrip(" \n•\"'“«[(【「")
    lead, tail = _STOP.split(lead)[-1], _STOP.split(text[found.end() : found.end() + NEAR])[0]
    if "\n" in text[found.start() - 2 : found.start()] and tail.strip() and lead[-1:] != ":":
        lead = ""
    before, after = words_of(lead), words_of(tail)
    tie = _tie(vocabulary, lead, before, after)
    sentence = vocabulary.cues([*before, "", *after])
    if not tie or _is_lasting(clues, sentence):
        return 0
    digits = sum(map(str.isdigit, code))
    numeric = not any(map(str.isalpha, code))
    six = numeric and digits == 6
    least = _least_tie(clues, sentence, code, numeric=numeric, six=six)
    return (4 * tie + 4 * six + 2 * numeric + bool(digits)) if least and tie >= least else 0


def _tie(vocabulary: Vocabulary, lead: str, before: list[str], after: list[str]) -> Tie:
    cues = vocabulary.cues
    last = cues(before[-1:])
    introduced = lead.endswith((":", "=", "-", "—")) or last & Cue.IS
    named = before[:-1] if last & Cue.IS else before
    if cues(named[-4:]) & _NOUN & ~cues(named[-4:-1]) or cues(named[-1:]) & _NOUN:
        return Tie.NAMED
    # "Ref: 482913" is something else's, but not the code "for your account: 482913".
    if last & Cue.NUMBERED and not (introduced and cues(before[-6:]) & _NOUN):
        return Tie.NONE
    if introduced and cues(before) & _NOUN:
        return Tie.INTRODUCED
    if cues(after) & _SIGNING_IN and cues(after[:2]) & Cue.IS and cues(after[:2]) & Cue.YOUR:
        return Tie.INTRODUCED
    if cues(after) & _NOUN and (not before or cues(after[:1]) & Cue.IS or last & Cue.USE):
        return Tie.INTRODUCED
    told = last & Cue.USE and cues(before + after) & Cue.SIGNING_IN
    return Tie.SENTENCE if told or cues(before + after) & _NOUN else Tie.TEXT


def _is_lasting(clues: Clues, sentence: int) -> bool:
    if sentence & (Cue.ONE_TIME | Cue.PAIRING):
        return False
    if clues.facts & Cue.SECRECY and clues.facts & Cue.SIGNING_IN:
        return False
    offer = "%" in re.sub(r"://\S+", "", clues.body) and not clues.facts & (
        _SIGNING_IN | Cue.SECRECY
    )
    aside = clues.facts & Cue.LASTING and not clues.facts & (Cue.ONE_TIME | Cue.SECRECY)
    return bool(offer or aside or sentence & Cue.LASTING)


def _least_tie(clues: Clues, sentence: int, code: str, *, numeric: bool, six: bool) -> Tie:
    """The less a candidate looks like a code, the more the words must say. NONE: nothing helps."""
    facts = clues.facts
    sure = sentence & _SIGNING_IN or facts & (Cue.ONE_TIME | Cue.PAIRING | Cue.BLUETOOTH)
    if not numeric or _YEAR.fullmatch(code):
        yours = (sentence & Cue.YOUR or facts & Cue.SECRECY) and not _WORDLIKE.fullmatch(code)
        fits = sure or yours or facts & Cue.SIGNING_IN
        return Tie.INTRODUCED if fits else Tie.NONE
    if sure or facts & Cue.SECRECY:
        if facts & Cue.ACCOUNT and not sentence & (_NOUN | Cue.USE):
            return Tie.INTRODUCED  # a bank warns about codes under every payment
        if six and not facts & (_NOUN | Cue.SECRECY | Cue.BLUETOOTH):
            return Tie.SENTENCE  # "to confirm" is no more than a verb
        return Tie.TEXT if six else Tie.SENTENCE if sentence & Cue.ONE_TIME else Tie.INTRODUCED
    if _is_from_service(clues):
        return Tie.SENTENCE if six else Tie.INTRODUCED
    curt = six and (sentence & Cue.USE or len(clues.words) <= BRIEF)
    return Tie.INTRODUCED if curt or sentence & Cue.YOUR else Tie.NONE


def _is_from_service(clues: Clues) -> bool:
    """Services write by mail and SMS, under a number or a brand."""
    actor = clues.party.actor or ""
    if clues.likeness(actor) is Likeness.KNOWN and not PHONE_NUMBER.fullmatch(actor):
        return False
    by_sms = clues.facts & Fact.MIRRORED or clues.source.app == "messages"
    return bool(by_sms or clues.party.kind is not Kind.MESSAGE)
