"""Menu entries that the tray and the history window share."""

import time
from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from trayagg.core.language import _
from trayagg.core.settings.times import HOUR, MINUTE
from trayagg.ipc.protocol import Pause, SkipQuietHours
from trayagg.ui.client.link import Link
from trayagg.ui.style import words


def add_entry(menu: QMenu, text: str, act: Callable[[], object] | None = None) -> QAction:
    """Without `act` it is only a line of text."""
    entry = menu.addAction(text)
    entry.setEnabled(act is not None)
    if act:
        entry.triggered.connect(lambda: act())
    return entry


def add_any_time(menu: QMenu, verb: str, act: Callable[[float], object]) -> None:
    """`act` gets the seconds from now."""

    def ask() -> None:
        from trayagg.ui.widgets.until import UntilDialog  # the tray starts without any dialog

        dialog = UntilDialog(menu, verb, act)
        dialog.show()
        dialog.activateWindow()

    add_entry(menu, _("Choose a time…"), ask)


def add_pauses(menu: QMenu, link: Link) -> None:
    _add_spans(menu, link, silent=False)
    menu.addSeparator()
    menu.addMenu(silently := QMenu(_("Pause silently"), menu))
    _add_spans(silently, link, silent=True)
    silently.addSeparator()
    add_entry(silently, _("Calls, codes and alarms wait too"))


def _add_spans(menu: QMenu, link: Link, *, silent: bool) -> None:
    def pause(seconds: float | None) -> None:
        link.ask(Pause(seconds, silent))

    add_entry(menu, _("For 30 minutes"), lambda: pause(30 * MINUTE))
    add_entry(menu, _("For 1 hour"), lambda: pause(HOUR))
    add_entry(menu, _("Until tomorrow"), lambda: pause(words.until_morning(time.time())))
    add_entry(menu, _("Until I resume"), lambda: pause(None))
    add_any_time(menu, _("Pause"), pause)


def add_skipping(menu: QMenu, link: Link) -> QAction | None:
    """For the quiet hours that are on, or that begin within a day."""
    if not (status := link.status) or not status.quiet_hours_near:
        return None
    if status.quiet_hours_skipped:
        text = _("Keep quiet hours after all")
    else:
        text = words.with_end(_("Skip quiet hours"), status.quiet_hours_end, time.time())
    skip = SkipQuietHours(not status.quiet_hours_skipped)
    return add_entry(menu, text, lambda: link.ask(skip))
