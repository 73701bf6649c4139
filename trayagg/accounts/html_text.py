"""The words of an HTML post or mail."""

import contextlib
import re
from html.parser import HTMLParser

MAX_HTML = 64_000  # characters that are looked at
EXCERPT = 1_000  # characters of a mail, post or comment that a notification keeps

_HIDDEN = frozenset(("script", "style", "title"))
_BLOCKS = frozenset(("p", "br", "div", "li", "tr", "blockquote", "pre", "h1", "h2", "h3", "h4"))
# Older parsers take quadratic time over tags that never close.
_UNCLOSED = re.compile(r"<(?![^<>]*+>|!--)")


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._hidden = tag in _HIDDEN

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self.parts.append("\n" if tag in _BLOCKS else " " if tag in ("td", "th") else "")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.parts.append(data.replace("\n", " "))


def html_text(html: str) -> str:
    words = _Words()
    with contextlib.suppress(AssertionError):  # how it refuses an unknown <![section
        words.feed(_UNCLOSED.sub("&lt;", html[:MAX_HTML]) + "<p>")
    lines = (" ".join(line.split()) for line in "".join(words.parts).split("\n"))
    return "\n".join(filter(None, lines))
