"""The arguments of Notify for a notification that is shown alone: those that its app gave."""

from collections.abc import Container
from itertools import chain
from pathlib import Path
from typing import Any

from dbus_fast import Variant

from trayagg.core.model.markup import escape
from trayagg.core.model.notification import DEFAULT_ACTION, ENTRY_HINT, TOAST_HINT, Sent
from trayagg.core.model.parse import IMAGE_HINTS, PIXELS_HINTS, parse_icon, parse_pixels
from trayagg.core.model.toast import Toast
from trayagg.core.toasts.compose import COPY_CODE, OWN_BUTTONS
from trayagg.desktops.linux.display.quirks import DaemonQuirks

OF_THE_CONNECTION = ("sender-pid", "x-shell-")  # a shell would take trayagg for that process
SOUNDS = ("sound-file", "sound-name")


def passable_hints(hints: dict[str, Variant]) -> dict[str, Variant]:
    """Without file descriptors, and without broken pixels, which crash some daemons."""
    return {
        name: variant
        for name, variant in hints.items()
        if not name.startswith(OF_THE_CONNECTION) and "h" not in variant.signature
        if name not in PIXELS_HINTS or parse_pixels(variant.value)
    } | {TOAST_HINT: Variant("b", True)}


def with_home(icon: str) -> str:
    """dunst takes `~/` for the home folder."""
    return f"{Path.home()}{icon[1:]}" if icon[:2] == "~/" else icon


def as_sent(
    toast: Toast, replaces: int, quirks: DaemonQuirks, capabilities: Container[str]
) -> list[Any] | None:
    """None for a toast that trayagg has to word itself."""
    if not ((sent := toast.sent) and sent.arguments):
        return None
    app, _, icon, summary, body, actions, given, timeout = sent.arguments
    content, hints = toast.content, passable_hints(given)
    hints |= {name: Variant("b", True) for name in quirks.marks}
    if quirks.finds_app_by_process and toast.entry:
        hints.setdefault(ENTRY_HINT, Variant("s", toast.entry))
    if toast.raised:
        hints["urgency"] = Variant("y", content.urgency)
        if quirks.critical_looks_like_error and not hints.keys() & {*IMAGE_HINTS, *PIXELS_HINTS}:
            icon = icon or content.app_icon
    if toast.silent:
        hints = {name: value for name, value in hints.items() if name not in SOUNDS}
        hints["suppress-sound"] = Variant("b", True)
    if content.app_icon.startswith("/") and _has_changed(with_home(icon), sent):
        icon = content.app_icon
    for name in hints.keys() & IMAGE_HINTS if hints.keys().isdisjoint(PIXELS_HINTS) else ():
        if content.image and _has_changed(hints[name].value, sent):
            hints[name] = Variant("s", content.image)
    if toast.age:
        line = escape(toast.age) if "body-markup" in capabilities else toast.age
        body = f"{body}{quirks.line_break}{line}" if body else line
    theirs = actions[: len(actions) // 2 * 2]
    return [
        app,
        replaces,
        icon,
        summary,
        body,
        theirs + _buttons(toast, theirs, quirks),
        hints,
        timeout,
    ]


def _buttons(toast: Toast, theirs: list[str], quirks: DaemonQuirks) -> list[str]:
    """A click runs the default action, or else the only one, or a menu of all, or a link."""
    ours = {key: label for key, label in toast.content.actions if key in OWN_BUTTONS}
    clickable = DEFAULT_ACTION in theirs[::2]
    if quirks.actions_in_menu:
        # A code is there to be copied, which takes nothing from a click that does nothing.
        idle = not theirs and "://" not in toast.content.body + toast.content.markup
        keys = [COPY_CODE] if clickable else [DEFAULT_ACTION, COPY_CODE] if idle else []
        return [part for key in keys if COPY_CODE in ours for part in (key, ours[COPY_CODE])]
    return [] if len(theirs) == 2 and not clickable else list(chain.from_iterable(ours.items()))


def _has_changed(picture: object, sent: Sent) -> bool:
    """Whether its file was deleted or written anew, so that the copy must stand in for it."""
    if not (path := parse_icon(picture)).startswith("/"):
        return False
    try:
        return Path(path).stat().st_ctime > sent.at
    except OSError:
        return True
