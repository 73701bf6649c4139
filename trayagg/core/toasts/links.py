"""Adds to a combined toast those links of its members that its lines have no room for."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from trayagg.core.language import _
from trayagg.core.model.grouping import one_topic
from trayagg.core.model.markup import anchor, escape, unescape
from trayagg.core.model.notification import Item, Notification
from trayagg.core.model.text import safe_link

_MOST_NUMBERED, _MOST_WRITTEN_OUT = 30, 6
_HREF = re.compile(r'<a href="([^"]++)"')
_ADDRESS = re.compile(r"https?://[^\s<>\"]++", re.IGNORECASE)


def with_links(content: Notification, items: Sequence[Item], *, numbered: bool) -> Notification:
    """`numbered` puts them on one line, for a desktop that draws a link under other words."""
    shown, missing = set(_links(content)), dict[str, None]()
    most = _MOST_NUMBERED if numbered else _MOST_WRITTEN_OUT
    for item in reversed(items):
        if "://" in (sent := item.notification).body or sent.markup:
            missing |= dict.fromkeys(link for link in _links(sent) if link not in shown)
            if len(missing) >= most:
                break
    if not (links := list(missing)[:most]):
        return content
    if one_topic(items):  # whose lines are in the order of their coming
        links.reverse()
    body = "\n".join(filter(None, (content.body, *links)))
    if not numbered:
        return replace(content, body=body)
    numbers = " ".join(f"{anchor(link)}{number}</a>" for number, link in enumerate(links, 1))
    line = escape(_("Links: {numbers}")).format(numbers=numbers)
    return replace(content, body=body, markup=f"{escape(content.body)}\n{line}".lstrip("\n"))


def _links(notification: Notification) -> Iterator[str]:
    if "<a" in notification.markup:
        yield from map(unescape, _HREF.findall(notification.markup))
    if "://" in notification.body:
        yield from filter(None, map(_trimmed, _ADDRESS.findall(notification.body)))


def _trimmed(address: str) -> str | None:
    """Without the sentence's punctuation. One that was cut short leads nowhere."""
    address = address.rstrip(".,;:!?'" if "(" in address else ".,;:!?')")
    return None if address.endswith("…") else safe_link(address)
