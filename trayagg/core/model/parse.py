"""From whatever a sender passed to a checked Notification. A bad field costs only that field."""

import math
import re
from collections.abc import Mapping
from itertools import islice
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from trayagg.core.model.markup import decode
from trayagg.core.model.notification import NORMAL, URGENCIES, Action, Hint, Notification, Pixels
from trayagg.core.model.text import clean, cut

# Lengths are in characters.
MAX_NAME = 256  # an app's name, a hint's name, a button's label
MAX_SUMMARY = 1_000
MAX_BODY = 10_000  # markup included
MAX_VALUE = 4_096  # a hint, an action's key, a path
MAX_ACTIONS = 32
MAX_HINTS = 64
MAX_HINTS_LENGTH, SHORT_HINT = 8_192, 100  # of all together, besides the short ones
MAX_PICTURE_SIDE = 4_096
MAX_PICTURE_BYTES = 16 * 2**20
MAX_TIMEOUT = 2**31 - 1

# Each has had several names; the newest comes first.
PIXELS_HINTS = ("image-data", "image_data", "icon_data")
IMAGE_HINTS = ("image-path", "image_path")
_OWN_FIELDS = frozenset(("urgency", *PIXELS_HINTS, *IMAGE_HINTS))
_FILE_URI = re.compile(r"file:(?://(?:localhost)?)?(?:/(?=[a-z]:/)|(?=/(?!/)))", re.IGNORECASE)
_PATH_OR_THEME_NAME = re.compile(r"/|[A-Za-z]:[/\\]|[^/\\:]++$")


def parse_notification(
    app_name: object = "",
    app_icon: object = "",
    summary: object = "",
    body: object = "",
    actions: object = (),
    hints: object = None,
    expire_timeout: object = -1,
) -> Notification:
    """The arguments of Notify, with hints unwrapped from their variants. Never raises."""
    plain, markup = decode(_text(body, MAX_BODY))
    if not isinstance(hints, dict):
        hints = {}
    urgency = hints.get("urgency")
    pixels, image = None, ""
    others: dict[str, Hint] = {}
    room = MAX_HINTS_LENGTH
    for name, value in (
        islice(hints.items(), MAX_HINTS) if len(hints) > MAX_HINTS else hints.items()
    ):
        if name in _OWN_FIELDS:
            if name != "urgency" and not (pixels or image):
                pixels, image = _picture(hints)
        elif isinstance(name, str) and len(name) <= MAX_NAME and name.isprintable():
            if isinstance(value, str):
                text = _text(value, MAX_VALUE)
                if (length := len(name) + len(text)) <= SHORT_HINT:
                    others[name] = text
                elif length <= room:
                    others[name], room = text, room - length
            elif isinstance(value, int):
                if -(2**63) <= value < 2**63:
                    others[name] = value
            elif isinstance(value, float) and math.isfinite(value):
                others[name] = value
    return Notification(
        app_name=_line(app_name, MAX_NAME),
        app_icon=parse_icon(app_icon) if app_icon else "",
        summary=_line(summary, MAX_SUMMARY),
        body=plain,
        markup=markup,
        actions=_actions(actions) if actions else (),
        hints=others,
        urgency=urgency if type(urgency) is int and 0 <= urgency <= 2 else NORMAL,
        timeout=_timeout(expire_timeout),
        image=image,
        pixels=pixels,
    )


def plain_notification(
    app_name: object,
    summary: object,
    body: object,
    *,
    app_icon: object = "",
    hints: object = None,
    urgency: object = NORMAL,
) -> Notification:
    """The same checks, for a body that is plain text already."""
    hints = {"urgency": urgency, **(hints if isinstance(hints, dict) else {})}
    rest = parse_notification(app_name, app_icon, summary, hints=hints)
    return replace(rest, body=_text(body, MAX_BODY).strip())


def _timeout(value: object) -> int:
    return min(value, MAX_TIMEOUT) if type(value) is int and value >= 0 else -1


def _text(value: object, limit: int) -> str:
    if isinstance(value, str):
        return value if len(value) <= limit and value.isprintable() else clean(cut(value, limit))
    # A recording may hold a bare number where text belongs.
    return str(value) if type(value) is int and abs(value) < 2**63 else ""


def _line(value: object, limit: int) -> str:
    if isinstance(value, str) and len(value) <= limit and value.isprintable():
        return value.strip()
    return _text(value, limit).replace("\n", " ").replace("\t", " ").strip()


def _actions(flat: object) -> tuple[Action, ...]:
    if not isinstance(flat, list | tuple):
        return ()
    labels: dict[str, str] = {}
    for at in range(1, min(len(flat), 2 * MAX_ACTIONS), 2):
        key = flat[at - 1]
        # A key goes back to the sender, so one that would need mending is of no use.
        if isinstance(key, str) and 0 < len(key) <= MAX_VALUE and key.isprintable():
            labels.setdefault(key, _line(flat[at], MAX_NAME))
    return tuple(labels.items())


def parse_icon(value: object) -> str:
    if not isinstance(value, str) or len(value) > MAX_VALUE:
        return ""
    if uri := _FILE_URI.match(value):
        value = unquote(value[uri.end() :])
    return value if _PATH_OR_THEME_NAME.match(value) and clean(value) == value else ""


def _picture(hints: dict[object, object]) -> tuple[Pixels | None, str]:
    pixels = (parse_pixels(hints[name]) for name in PIXELS_HINTS if name in hints)
    images = (parse_icon(hints[name]) for name in IMAGE_HINTS if name in hints)
    return next(filter(None, pixels), None), next(filter(None, images), "")


def parse_pixels(value: object) -> Pixels | None:
    match value:
        case [int(width), int(height), int(stride), int(alpha), 8, int(channels), data] if (
            isinstance(data, bytes | bytearray | memoryview | list)
            and channels == (4 if alpha else 3)
            and 0 < width <= MAX_PICTURE_SIDE
            and 0 < height <= MAX_PICTURE_SIDE
            and width * channels <= stride <= MAX_PICTURE_BYTES
        ):
            size = (height - 1) * stride + width * channels
            if size <= min(len(data), MAX_PICTURE_BYTES):
                try:
                    return Pixels(int(width), int(height), stride, bool(alpha), bytes(data[:size]))
                except (TypeError, ValueError):  # a list of something other than bytes
                    return None
    return None


def recorded(line: Mapping[str, Any]) -> Notification:
    """JSON has no types of its own for numbers, and people spell them in several ways."""
    fields = "app_name", "app_icon", "summary", "body", "actions", "hints", "expire_timeout"
    given = {name: line[name] for name in fields if name in line}
    hints = dict(given["hints"]) if isinstance(given.get("hints"), dict) else {}
    if (urgency := recorded_urgency(line)) is not None:
        hints["urgency"] = urgency
    if "value" in hints:
        hints["value"] = _whole(hints["value"])
    if isinstance(actions := given.get("actions"), dict):
        actions = list(actions.items())
    if isinstance(actions, list) and all(isinstance(each, list | tuple) for each in actions):
        given["actions"] = [part for pair in actions for part in pair]
    timeout = _whole(given.get("expire_timeout"))
    return parse_notification(**given | {"hints": hints, "expire_timeout": timeout})


def recorded_urgency(line: Mapping[str, Any]) -> object:
    """0, 1 or 2 if it is understood, and otherwise as it is written. It may be beside the hints."""
    hints = line.get("hints")
    written = (hints if isinstance(hints, dict) and "urgency" in hints else line).get("urgency")
    name = str(written).strip().lower()
    return URGENCIES.index(name) if name in URGENCIES else _whole(written)


def _whole(value: object) -> object:
    """2 for 2.0 and for "2"."""
    found = re.fullmatch(r"\s*(-?[0-9]{1,10})(?:\.0*)?\s*", str(value))
    return int(found[1]) if found else value
