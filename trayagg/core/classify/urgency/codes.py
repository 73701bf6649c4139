"""Finding what may be a one-time code, and what the words around it say. `rules.txt` judges it."""

import re
from itertools import islice

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import Cue, Fact, holding, near
from trayagg.core.classify.language.names import PHONE_NUMBER, Likeness
from trayagg.core.classify.language.vocabulary import UNSPACED, words_of
from trayagg.core.classify.rules import Table
from trayagg.core.model.notification import Kind

MAX_CANDIDATES = 12
NEAR = 120  # characters

_NOUN = Cue.CODE | Cue.ONE_TIME | Cue.PAIRING
_CUES = _NOUN | Cue.SIGNING_IN | Cue.SECRECY | Cue.BLUETOOTH
WORTH_A_LOOK = _CUES | Fact.MIRRORED
# How closely the words may tie a number to the noun, from loosest to closest.
_TIES = (0, Fact.IN_SENTENCE, *[Fact.IN_SENTENCE | Fact.INTRODUCED] * 2)

# Not part of a longer word, number, sum, date or address, nor what is left of a masked number.
_CANDIDATE = r"""(?x)
    (?<![\w#$€£₹+/@%\\])(?![^\W\dA-Z]{2,}+(?!\w)|\W(?<![▚•]))
    (?<!••)(?<!\d[-.,: ])(?<![xX][-.])(?:[A-Z]{1,3}-(?=\d{5}))?
    (?P<code>\d{3}[ .-]\d{3}|\d{4}[ -]\d{4}|\d\d(?:[ -]\d\d){2,3}|\d{4,10}+
      |\d(?:-\d){3,7}|\w(?:\ \w){3,7}
      |[A-Z0-9]{3,5}+(?:-[A-Z0-9]{3,5}+){1,2}|[A-Z]{4,8}+(?!\w)
      |(?=[A-Za-z]{0,9}\d)[A-Za-z0-9]{4,10}+|(?P<masked>[▚•]{4,8}+))
    (?![\w%€$£@]|[.,:/-]\d|-\w|\ \d{3}(?![\d ]\ ?[^\W\d]))
    (?!\ ?(?:[€$£₽₴₺₹%]|(?:EUR|USD|GBP|INR|PLN|CZK|SEK|RUB|TL|kr|zł|Kč|руб|грн)\b))"""
# These keep a text's length, so that a code stands at the same place before and after.
_ALIKE = str.maketrans("*\xa0\u202f\u2009\u2010\u2011\u2013：。！", "•   ---:\n\n")
_UNSEEN = rf"(?:https?://|www\.)\S++|[{UNSPACED}]++"
_STOP = re.compile(  # the end of a sentence, but not of "Rs." or "No."
    r"[.!?\n](?:(?<=\n)|(?<=\w{3}.|[^\w.]\d\d.)\s(?![a-z])|(?<=\w\w.) ?(?=[A-Z][a-z]))"
)
_MEASURE = re.compile(r"(?i)x{2,}\d+|\d+(?:st|nd|rd|th|[ap]m|[kmg]b|mins?|hrs|sec)|[a-z]+\d{7,}")
_WORDLIKE = re.compile(r"[A-Za-z]{4,}\d{0,4}|\d{1,4}[A-Za-z]{3,}")  # as vouchers are: WINTER27
_ODD = re.compile(r"(?P<year>(?:19|20)\d\d)|.*[^\W\d].*")
_SIX_DIGITS = re.compile(r"\b\d{6}\b")
_MARKED = re.compile(r"^@[\w.-]++ #(\w{4,10})\b", re.MULTILINE)  # for a browser to fill in


def find(clues: Clues, rules: Table) -> str | None:
    """The code as it is written; "" if the sender has masked it; None if there is none."""
    party, title = clues.party, clues.title.text
    if not (clues.facts & _CUES or _SIX_DIGITS.search(clues.body)):
        return None
    # Neither a chat's name nor a sender's number is part of what was written.
    in_group = party.kind is Kind.MESSAGE and party.place and " " in party.text
    numbered = title.lstrip("+").isdigit() or PHONE_NUMBER.fullmatch(title)
    text = clues.body if numbered or in_group else f"{title}\n{clues.body}"
    if marked := _MARKED.search(text):
        return marked[1]
    plain = text.replace("*", "•") if text.isascii() else text.translate(_ALIKE)
    simple = plain.isascii() and "/" not in plain
    seen = plain if simple else re.sub(_UNSEEN, lambda found: "|" * len(found[0]), plain)
    every = re.finditer(_CANDIDATE, seen)
    candidates = islice((each for each in every if not _is_word(clues, each)), MAX_CANDIDATES)
    ranked = {found: _rank(clues, rules, plain, found) for found in candidates}
    if not any(ranked.values()):
        return None
    best = max(ranked, key=ranked.__getitem__)
    return "" if best["masked"] else text[best.start("code") : best.end("code")]


def _is_word(clues: Clues, found: re.Match[str]) -> object:
    code = found["code"]
    known = code.isalpha() and (clues.vocabulary[code.lower()][1] or clues.body.isupper())
    return known or _MEASURE.fullmatch(code)


def _rank(clues: Clues, rules: Table, text: str, found: re.Match[str]) -> int:
    """0 if the candidate is no code; otherwise higher for the likelier one."""
    code, (start, end) = found["code"], found.span()
    lead = _STOP.split(text[max(start - NEAR, 0) : start].rstrip(" \n•\"'“«[(【「"))[-1]
    stop = _STOP.search(text, end, end + NEAR)
    tail = text[end : stop.start() if stop else end + NEAR]
    if "\n" in text[start - 2 : start] and tail.strip() and lead[-1:] != ":":
        lead = ""  # it opens a sentence of its own
    before, after = words_of(lead), words_of(tail)
    if (tie := _tie(clues, lead, before, after)) is None:
        return 0
    odd, actor = _ODD.fullmatch(code), clues.party.actor or ""
    six = not odd and sum(map(str.isdigit, code)) == 6
    # Services write by mail and SMS, under a number or a brand.
    person = clues.likeness(actor) is Likeness.KNOWN and not PHONE_NUMBER.fullmatch(actor)
    by_sms = clues.facts & Fact.MIRRORED or clues.source.app == "messages"
    service = not person and (by_sms or clues.party.kind is not Kind.MESSAGE)
    facts = holding({Fact.SIX: six, Fact.ODD: odd, Fact.WORDLIKE: _WORDLIKE.fullmatch(code)})
    facts |= holding({Fact.YEAR: odd and odd["year"], Fact.SERVICE: service})
    facts |= clues.facts | near(clues.vocabulary.cues([*before, "", *after])) | _TIES[tie]
    if rules.first(clues, facts).outcome == "no":
        return 0
    return 1 + 4 * (tie + six) + 2 * (not odd) + (not code.isalpha())


def _tie(clues: Clues, lead: str, before: list[str], after: list[str]) -> int | None:
    """An index into `_TIES`, or None if the number is something else's."""
    cues = clues.vocabulary.cues
    last, opening = _ending(clues, before), cues(after[:2])
    introduced = lead.endswith((":", "=", "-", "—")) or last & (Cue.IS | Cue.YOUR)
    if (_ending(clues, before[:-1]) if last & Cue.IS else last) & _NOUN:
        return 3  # "Code: 482913"
    if last & Cue.NUMBERED and lead[-1] != "," and not (introduced and cues(before[-6:]) & _NOUN):
        return None  # "Ref: 482913", but not "The code for your account: 482913"
    leads = not before or opening & Cue.IS or last & Cue.USE
    yours = opening & Cue.IS and opening & Cue.YOUR and cues(after) & Cue.SIGNING_IN
    if yours or (introduced and cues(before) & _NOUN) or (leads and cues(after) & _NOUN):
        return 2  # "The code for your payment is 482913", "482913 is your code"
    return int(bool(cues(before + after) & (_NOUN | Cue.SIGNING_IN if last & Cue.USE else _NOUN)))


def _ending(clues: Clues, words: list[str]) -> int:
    """The cues of the word or the phrase that these end in."""
    own, some, _ = clues.vocabulary[words[-1] if words else ""]
    cues = clues.vocabulary.cues
    return own if own == some else own | (cues(words[-6:]) & ~cues(words[-6:-1]))
