"""Making other people's text safe to show, short enough to keep and easy to search."""

import re
import unicodedata
from collections.abc import Iterable

ELLIPSIS = "…"
MAX_LINK = 2048

_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
# A colour sequence goes whole, since scripts pass on what a command printed.
_UNSAFE = re.compile(
    "\x1b\\[[0-9;]{0,40}+[A-Za-z]|[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\ufeff\ufffe\uffff]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_ISOLATE = re.compile("[\u2066-\u2069]")
# Latin, Greek and Cyrillic accents, Hebrew and Arabic vowels, and invisible characters.
_UNSEARCHED = re.compile(
    "[\xad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u200b-\u200f\u2060-\u2069\ufe0f]"
)
# Unicode's normalisation sorts a run of marks in quadratic time. No script piles up over 30.
_MARK = r"(?:[^\w\s\0-\xac\u2190-\u2bff\U0001f000-\U0001faff]|[\uff9e\uff9f])"
_PILED_MARKS = re.compile(rf"({_MARK}{{30}}){_MARK}++")
_FEW_MARKS = 200
_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
_LINK = re.compile(r"(https?://(?=[^/\\?#])|mailto:)(\S++)", re.IGNORECASE | re.ASCII)
# Thai, Chinese and Japanese have no spaces, and Korean joins its particles to a name.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"  # accents, and the vowels of India's scripts
_LETTER = f"(?:[^\\W{_UNSPACED}]|[{_MARKS}])"
_LONGEST_CHARACTER = 16  # code points; the longest emoji has ten


def clean(text: str) -> str:
    """Without control characters, lone surrogates and bidi overrides. Lines end in \\n."""
    if text.replace("\n", "").isprintable():
        return text
    return _SURROGATE.sub("\ufffd", _UNSAFE.sub("", _LINE_BREAK.sub("\n", text)))


def cut(text: str, limit: int) -> str:
    """At most `limit` code points, the mark included. Accents and emoji are not split."""
    if len(text) <= limit:
        return text
    end = max(limit - 1, 0)
    ends = range(end, max(end - _LONGEST_CHARACTER, 0), -1)
    end = next((each for each in ends if not _continues(text, each)), end)
    return text[:end].rstrip() + ELLIPSIS


def _continues(text: str, at: int) -> bool:
    """Whether the code point at `at` is drawn as one character with the one before it."""
    point = text[at]
    if _is_flag_half(point):
        before = text[max(at - 4 * _LONGEST_CHARACTER, 0) : at][::-1]
        run = next((n for n, each in enumerate(before) if not _is_flag_half(each)), len(before))
        return run % 2 == 1
    return (
        unicodedata.category(point)[0] == "M"
        or "\u200d" in text[at - 1 : at + 1]
        or "\U0001f3fb" <= point <= "\U0001f3ff"  # skin tones
        or "\U000e0020" <= point <= "\U000e007f"  # the letters of a region's flag
    )


def _is_flag_half(point: str) -> bool:
    return "\U0001f1e6" <= point <= "\U0001f1ff"


def fold(text: str) -> str:
    """Equal for texts that differ only in letter case, accents or width."""
    if text.isascii():
        return text.lower()
    if len(text) > _FEW_MARKS:
        text = _PILED_MARKS.sub(r"\1", text)
    bare = _UNSEARCHED.sub("", unicodedata.normalize("NFKD", text).casefold())
    if not bare.isascii():
        for letter, plain in _UNDECOMPOSED.items():
            bare = bare.replace(letter, plain)
    # Composing again keeps Korean syllables and voiced kana whole.
    return unicodedata.normalize("NFC", bare)


def whole_words(phrase: str) -> str:
    """A pattern that finds it, but not inside a longer word."""
    # The look behind follows the first letter, so that a search can skip to that.
    before = f"(?<!{_LETTER}.)" if re.match(_LETTER, phrase[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, phrase[-1]) else ""
    rest = r"\s++".join(map(re.escape, re.split(r"\s+", phrase[1:])))
    return f"{re.escape(phrase[0])}{before}{rest}{after}"


def words_in(text: str) -> list[str]:
    """Whatever `whole_words` finds in a text has no others. Without spaces, each letter is one."""
    return re.findall(f"{_LETTER}+|[{_UNSPACED}]", text)


def isolate(name: str) -> str:
    """Keep a right-to-left name from reordering the sentence around it."""
    if name.isascii() or not any(unicodedata.bidirectional(each) in ("R", "AL") for each in name):
        return name
    return f"\u2068{strip_isolates(name)}\u2069"


def strip_isolates(text: str) -> str:
    return text if text.isascii() else _ISOLATE.sub("", text)


def safe_link(url: str) -> str | None:
    """The link, if it is one that a click may open: http, https or mailto."""
    url = url.strip()
    found = _LINK.fullmatch(url) if len(url) <= MAX_LINK and url.isprintable() else None
    return found[1].lower() + found[2] if found else None


def closest(written: str, known: Iterable[str]) -> str | None:
    import difflib  # only a mistake needs it, so it takes no memory until then

    return next(iter(difflib.get_close_matches(written, list(known), n=1)), None)


def digest(text: str, size: int) -> bytes:
    import hashlib  # it loads OpenSSL, which the tray seldom needs

    return hashlib.blake2b(text.encode(), digest_size=size).digest()
