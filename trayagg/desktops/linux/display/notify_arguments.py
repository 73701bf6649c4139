"""Turns a toast that trayagg has worded into the arguments of Notify that suit one server."""

import re
from collections.abc import Container
from typing import Any

from dbus_fast import Variant

from trayagg.core.language import _
from trayagg.core.model.markup import escape
from trayagg.core.model.notification import (
    DEFAULT_ACTION,
    ENTRY_HINT,
    ORIGIN_HINT,
    SHOWN_NAME_HINT,
    TOAST_HINT,
    Hint,
)
from trayagg.core.model.parse import PIXELS_HINTS
from trayagg.core.model.toast import Toast
from trayagg.desktops.linux.display.as_sent import OF_THE_CONNECTION, SOUNDS
from trayagg.desktops.linux.display.quirks import DaemonQuirks
from trayagg.system.desktop_entries import find_entry

# mako fails the whole call over a known hint of the wrong type.
SIGNATURES = {
    "urgency": "y",
    **dict.fromkeys(("value", "x", "y"), "i"),
    **dict.fromkeys(("action-icons", "resident", "suppress-sound", "transient"), "b"),
    **dict.fromkeys(("category", ENTRY_HINT, "image-path", "image_path"), "s"),
    **dict.fromkeys(("sound-file", "sound-name", ORIGIN_HINT, SHOWN_NAME_HINT), "s"),
    **dict.fromkeys(("synchronous", "private-synchronous"), "s"),
    **dict.fromkeys(("x-canonical-private-synchronous", "x-dunst-stack-tag"), "s"),
}
PLAIN_SIGNATURES = {bool: "b", int: "i", float: "d", str: "s"}
# These describe the app's own call, or are for trayagg.
NOT_PASSED_ON = (*OF_THE_CONNECTION, "x-trayagg-", *PIXELS_HINTS)
LINK_TAG = re.compile(r"</?a\b[^>]*>")


def _text(value: str) -> str:
    """The bus drops a connection that sends NUL or half a character."""
    return value.replace("\0", "").encode(errors="replace").decode()


def _variant(key: str, value: Hint) -> Variant | None:
    signature = SIGNATURES.get(key) or PLAIN_SIGNATURES[type(value)]
    if signature == "s":
        return Variant("s", _text(str(value)))
    if signature == "b":
        return Variant("b", str(value).lower() not in ("", "0", "false"))
    if signature == "d":
        return Variant("d", value)
    try:
        number = int(value)
    except (ValueError, OverflowError):
        return None
    return Variant(signature, number) if abs(number) < 1 << 31 else None


def _hints(toast: Toast, quirks: DaemonQuirks) -> dict[str, Variant]:
    content = toast.content
    left_out = NOT_PASSED_ON + SOUNDS if toast.silent else NOT_PASSED_ON
    hints = {key: value for key, value in content.hints.items() if not key.startswith(left_out)}
    hints |= dict.fromkeys((*quirks.marks, TOAST_HINT), True)
    hints["urgency"] = content.urgency
    if toast.silent:
        hints["suppress-sound"] = True
    if toast.entry and (quirks.finds_app_by_process or not toast.sender):
        hints.setdefault(ENTRY_HINT, toast.entry)
    if content.image:
        hints["image-path"] = content.image
    return {_text(key): typed for key, value in hints.items() if (typed := _variant(key, value))}


def _icon(toast: Toast, quirks: DaemonQuirks) -> str:
    content = toast.content
    entry = quirks.finds_icon_by_entry and find_entry(str(content.hints.get(ENTRY_HINT, "")))
    return "" if entry and entry.icon == content.app_icon else content.app_icon


def notify_arguments(
    toast: Toast, replaces: int, quirks: DaemonQuirks, capabilities: Container[str]
) -> list[Any]:
    content = toast.content
    hints = _hints(toast, quirks)
    app_name = str(content.hints.get(SHOWN_NAME_HINT) or content.app_name)
    if SHOWN_NAME_HINT in capabilities and app_name:  # or it would show the desktop entry's name
        hints[SHOWN_NAME_HINT] = Variant("s", _text(app_name))

    if content.hints.get(ORIGIN_HINT) == app_name and ORIGIN_HINT in capabilities:
        del hints[ORIGIN_HINT]  # a site that is its own app would be named twice

    # The app's own name must stay, because the desktop's rules go by it.
    sender = toast.sender or app_name
    shown = [content.summary, sender] if quirks.shows_app_name else [content.summary]
    # The site or the phone's app, where the server does not draw these hints.
    unread = (key for key in (SHOWN_NAME_HINT, ORIGIN_HINT) if key not in capabilities)
    names = (str(content.hints.get(key, "")) for key in unread)
    heading = " · ".join(
        name
        for name in dict.fromkeys(names)
        if not any(name.casefold() in text.casefold() for text in shown)
    )
    lines = [heading, content.body]
    if "body-markup" in capabilities:
        lines = [escape(heading), content.markup or escape(content.body)]
        if "body-hyperlinks" not in capabilities:
            lines[1] = LINK_TAG.sub("", lines[1])

    summary = content.summary
    if quirks.rich_summary:  # a word joiner keeps Qt from seeing a tag or an entity
        summary = summary.replace("<", "<\u2060").replace("&lt;", "&\u2060lt;")
    usual_labels = {DEFAULT_ACTION: _("Open")}  # some draw it as a button
    actions = [
        _text(part)
        for key, label in content.actions
        for part in (key, label or usual_labels.get(key, ""))
    ]
    texts = (
        _icon(toast, quirks),
        summary,
        "\n".join(filter(None, lines)).replace("\n", quirks.line_break),
    )
    timeout = max(-1, min(content.timeout, (1 << 31) - 1))
    return [_text(sender), replaces, *map(_text, texts), actions, hints, timeout]
