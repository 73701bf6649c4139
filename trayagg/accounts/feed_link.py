"""The feed that a web page names as its own."""

import html
import re
from urllib.parse import urljoin

MAX_PAGE = 2 * 2**20  # bytes that are looked at; some sites put long scripts first

_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_TAG = re.compile(r"<(link|base)\s([^<>]*+)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""")


def feed_link(page: bytes, address: str) -> str:
    """The first, since the comments' feed comes after the site's. Empty if there is none."""
    for tag in _TAG.finditer(page[:MAX_PAGE].decode(errors="replace")):
        given = {
            name.lower(): html.unescape("".join(value)).strip()
            for name, *value in _ATTRIBUTE.findall(tag[2])
        }
        try:
            link = urljoin(address, given["href"])
        except (KeyError, ValueError):
            continue
        if tag[1].lower() == "base":
            address = link
        elif (
            "alternate" in given.get("rel", "").lower().split()
            and given.get("type", "").lower().startswith(_TYPES)
            and link.startswith(("https://", "http://"))
        ):
            return link
    return ""
