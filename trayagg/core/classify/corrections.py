"""What the user has said of misread notifications, and which others that covers.

A correction is kept as a digest of the app and the wording, so it stores nobody's text.
"""

import re
import zlib
from enum import StrEnum

from trayagg.core.classify.facts import BY_NAME
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.model.notification import Notification

MAX_TEXT = 400  # characters

_VARIES = re.compile(r"(?<!\S)(?=\S*[\d•])\S++|\b[A-Z]{4,}+\b")


class Correction(StrEnum):
    URGENT = "urgent"
    NO_CODE = "no-code"
    NO_CHAT = "no-chat"


def digests(app: str, sent: Notification) -> dict[str, str]:
    """Of the app, and of its title, its body and both, whatever their numbers and names."""
    title = words_of(_VARIES.sub(" ", sent.summary[:MAX_TEXT]))
    first, *rest = _VARIES.sub(" ", sent.body[:MAX_TEXT]).split() or [""]
    plain = words_of(" ".join((first, *(word for word in rest if not word[0].isupper()))))
    heading, said = " ".join(title), " ".join(word for word in plain if word not in title)
    parts = {"app": app, "title": heading, "body": said, "both": f"{heading}/{said}"}
    return {
        part: f"{app} {part} {zlib.crc32(text.encode()):08x}"
        for part, text in parts.items()
        if text
    }


def facts(said: frozenset[str], app: str, sent: Notification) -> int:
    """`said` has lines of a correction and a digest."""
    known = digests(app, sent).values()
    return sum(BY_NAME[c.name] for c in Correction if any(f"{c} {each}" in said for each in known))
