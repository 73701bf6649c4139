"""The body's markup, as senders really write it.

Many senders escape nothing, so neither an XML nor an HTML parser will do: the first refuses
`salt & vinegar`, and the second swallows `Vec<u8>`. Here, whatever is not clearly a tag is text.
"""

import re

from trayagg.core.model.text import clean, safe_link

_STYLES = {"b": "b", "strong": "b", "i": "i", "em": "i", "u": "u", "a": "a"}
_BLOCKS = "blockquote|div|h[1-6]|li|ol|p|pre|ul"
_INLINE = "big|body|code|del|font|html|qt|s|small|span|strike|sub|sup|tt"
# The first has a value, so that "x<i and j>y" is no tag.
_ATTRIBUTES = r"(?:\s++[\w:-]++\s*+=[^<>]*+|\s*+/?)"
_TAG = re.compile(
    rf"<(/?)(?:({_BLOCKS})|({'|'.join(_STYLES)}|{_INLINE}|br|img))({_ATTRIBUTES})>",
    re.IGNORECASE | re.ASCII,
)
_HREF, _ALT = (
    re.compile(rf"""\s{name}\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""", re.IGNORECASE)
    for name in ("href", "alt")
)
_ENTITY = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|([A-Za-z][A-Za-z0-9]{1,31}));")
_XML_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


def escape(text: str) -> str:
    """Plain text as the body of a toast."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def anchor(link: str) -> str:
    """The opening tag."""
    return '<a href="' + escape(link).replace('"', "&quot;") + '">'


def unescape(text: str) -> str:
    """Decode entities once. `&copy=1` in a link has no semicolon, and stays."""
    if "&" not in text:
        return text
    return clean(_ENTITY.sub(_decode_entity, text)).replace("&\u200c", "&")


def decode(body: str) -> tuple[str, str]:
    """A clean body as plain text, and as well-formed markup if it has any formatting."""
    if "<" not in body:
        return unescape(body).strip(), ""
    # Text, then for each tag its slash, block name, other name, attributes and the text after it.
    parts = _TAG.split(body)
    tags = list(zip(parts[1::5], parts[2::5], parts[3::5], parts[4::5], parts[5::5], strict=True))
    closed = {block or name for slash, block, name, _, _ in tags if slash}
    opened = {block or name for slash, block, name, _, _ in tags if not slash}
    page = _Page()
    page.write(parts[0])
    for slash, block, name, attributes, after in tags:
        written = block or name
        tag = written.lower()
        if tag == "br":
            page.write("\n")
        elif tag == "img" and "=" in attributes:
            page.write(_attribute(_ALT, attributes))
        elif written not in closed and (attributes or not _may_stay_open(written, page, after)):
            page.write(f"<{written}{attributes or ''}>")  # as in "use a <div>" or "Box<B>"
        elif slash and written not in opened and tag not in ("a", "b", "i", "u"):
            page.write(f"</{written}>")
        elif block:
            page.end_line()
        elif style := _STYLES.get(tag):
            if slash:
                page.close(style)
            else:
                page.open(style, attributes or "")
        if after:
            page.write(after)
    return page.finish()


def _may_stay_open(tag: str, page: "_Page", after: str) -> bool:
    """Senders that cut their text lose the closing tag, but "List<u>" and "a<b>c" have none."""
    return tag in ("b", "i", "u") and bool(after.strip()) and not page.in_word


class _Page:
    """Collects the plain text and the markup side by side."""

    __slots__ = ("formatted", "markup", "plain", "styles")

    def __init__(self) -> None:
        self.plain: list[str] = []
        self.markup: list[str] = []
        self.styles: list[str] = []
        self.formatted = False

    def write(self, text: str) -> None:
        if text:
            # kitty guards "<" and "&" with a non-joiner in place of escaping them.
            text = unescape(text).replace("<\u200c", "<")
            self.plain.append(text)
            self.markup.append(escape(text))

    @property
    def in_word(self) -> bool:
        return bool(self.plain) and self.plain[-1][-1:].isalnum()

    def end_line(self) -> None:
        if self.plain and not self.plain[-1].endswith("\n"):
            self.write("\n")

    def open(self, style: str, attributes: str) -> None:
        if style in self.styles:
            return
        if style != "a":
            self.markup.append(f"<{style}>")
        elif link := safe_link(unescape(_attribute(_HREF, attributes))):
            self.markup.append(anchor(link))
        else:
            return
        self.styles.append(style)
        self.formatted = True

    def close(self, style: str) -> None:
        while style in self.styles:
            self.markup.append(f"</{self.styles.pop()}>")

    def finish(self) -> tuple[str, str]:
        if self.styles:
            self.close(self.styles[0])
        plain = "".join(self.plain).strip()
        return plain, "".join(self.markup).strip() if self.formatted and plain else ""


def _attribute(pattern: re.Pattern[str], attributes: str) -> str:
    found = pattern.search(attributes)
    return (found[1] or found[2] or found[3] or "") if found else ""


def _decode_entity(found: re.Match[str]) -> str:
    decimal, hexadecimal, name = found.groups()
    if name in _XML_ENTITIES:
        return _XML_ENTITIES[name]
    if name:
        from html.entities import html5  # large, and seldom needed

        return html5.get(f"{name};", found[0])
    point = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(point) if point <= 0x10FFFF else found[0]
