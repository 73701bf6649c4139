"""What the user has said of misread notifications, and which others that covers.

A correction is kept as a digest of the app and the wording, so it stores nobody's text.
"""

import re
import zlib

from trayagg.core.classify.facts import Fact, holding
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.model.notification import Notification

MAX_TEXT = 400  # characters

# Numbers and codes, also where they are masked.
_VARIES = re.compile(r"(?<![A-Za-z-])[A-Za-z-]*+[\d•][A-Za-z\d•-]*+|\b[A-Z]{4,8}+\b(?! [A-Z]{2})")
_FACTS = {"urgent": Fact.URGENT, "no-code": Fact.NO_CODE, "no-chat": Fact.NO_CHAT}


def digests(app: str, sent: Notification) -> dict[str, str]:
    """Of the app, its title, its body without names, and its whole text; all without numbers."""
    title, body = (_VARIES.sub(" ", text[:MAX_TEXT]) for text in (sent.summary, sent.body))
    heading, (first, *rest) = words_of(title), body.split() or [""]
    plain = words_of(" ".join((first, *(word for word in rest if not word[0].isupper()))))
    parts = {"app": [app], "title": heading, "body": [w for w in plain if w not in heading]}
    parts["text"] = heading + words_of(body)
    sums = {part: zlib.crc32(" ".join(words).encode()) for part, words in parts.items() if words}
    return {part: f"{app} {part} {value:08x}" for part, value in sums.items()}


def facts(said: frozenset[str], app: str, sent: Notification) -> int:
    """`said` has lines of a correction's name and a digest."""
    known = digests(app, sent).values()
    return holding({f: any(f"{name} {d}" in said for d in known) for name, f in _FACTS.items()})
