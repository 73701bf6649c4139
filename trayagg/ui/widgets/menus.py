"""Menu entries that the tray and the history window share."""

import time
from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from trayagg.core.settings.times import HOUR, MINUTE
from trayagg.ipc.protocol import Pause
from trayagg.ui.client.link import Link
from trayagg.ui.style.words import until_morning


def add_entry(menu: QMenu, text: str, act: Callable[[], object] | None = None) -> QAction:
    """Without `act` it is only a line of text."""
    entry = menu.addAction(text)
    entry.setEnabled(act is not None)
    if act:
        entry.triggered.connect(lambda: act())
    return entry


def add_pauses(menu: QMenu, link: Link) -> None:
    add_entry(menu, "For 30 minutes", lambda: link.ask(Pause(30 * MINUTE)))
    add_entry(menu, "For 1 hour", lambda: link.ask(Pause(HOUR)))
    add_entry(menu, "Until tomorrow", lambda: link.ask(Pause(until_morning(time.time()))))
    add_entry(menu, "Until I resume", lambda: link.ask(Pause()))


def literal(text: str) -> str:
    """For a button or a menu, which would take & for the mark of a shortcut."""
    return " ".join(text.split()).replace("&", "&&")
