"""Wires the tray, the popups and the windows to the service."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, assert_never

from PySide6.QtCore import QLoggingCategory, QObject, QSocketNotifier, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from trayagg.ipc import protocol
from trayagg.ipc.protocol import PageName
from trayagg.system.app_id import claim_app_id
from trayagg.system.paths import ICON, Paths
from trayagg.ui.client.background import ignore
from trayagg.ui.client.events import EventQueue, ServiceDown, Signalled, TrayEvent
from trayagg.ui.client.link import Link
from trayagg.ui.style import appearance
from trayagg.ui.style.qt_language import follow_language
from trayagg.ui.tray.icon import Tray
from trayagg.ui.widgets import clipboard

if TYPE_CHECKING:
    from trayagg.ui.popup.stack import PopupStack
    from trayagg.ui.tray.system_toasts import SystemToasts
    from trayagg.ui.windows import Windows

_SYSTEM_DRAWS = sys.platform in ("win32", "darwin")
_QUIT_PATIENCE_MS = 10_000
_LAST_TOAST = 3.0  # seconds for which the toast of a quitting service is worth staying
# Qt warns of a missing portal, which a desktop need not have, and when trayagg takes the bus name.
_NEEDLESS = ("qt.qpa.services", "qt.qpa.theme.gnome", "qt.dbus.integration")


def make_application() -> QApplication:
    claim_app_id()
    QApplication.setApplicationName("trayagg")
    QApplication.setDesktopFileName("trayagg")
    QLoggingCategory.setFilterRules("\n".join(f"{each}.warning=false" for each in _NEEDLESS))
    application = QApplication(["trayagg", *appearance.qt_arguments()])
    follow_language(application)
    application.setQuitOnLastWindowClosed(False)
    application.setWindowIcon(QIcon(str(ICON)))
    return application


def _activate_with(token: str | None) -> None:
    if token:
        os.environ["XDG_ACTIVATION_TOKEN"] = token  # Qt uses it once, and removes it


class Program(QObject):
    """The popups and the windows are loaded when first needed, to keep the tray light."""

    ended = Signal()

    def __init__(self, paths: Paths, queue: EventQueue, *, standby: bool) -> None:
        super().__init__()
        self._events, self._standby = queue, standby
        self._greeted = self._quitting = self._keep_waiting = False
        self._last_toast = -_LAST_TOAST
        self.link = link = Link(paths, self)
        self.tray = Tray(link)
        self.tray.copy_wanted.connect(self._copy)
        link.show_wanted.connect(self.show)
        link.toggle_wanted.connect(lambda: self.windows.history.toggle())
        link.group_wanted.connect(lambda group: self.windows.history.show_group(group))
        link.start_wanted.connect(self._start_again)
        link.quit_wanted.connect(self._quit)
        link.status_changed.connect(self._status_changed)
        notifier = QSocketNotifier(queue.readable.fileno(), QSocketNotifier.Type.Read, self)
        notifier.activated.connect(self._listen)

    @cached_property
    def windows(self) -> "Windows":
        from trayagg.ui.windows import Windows

        return Windows(self.link)

    @cached_property
    def toasts(self) -> "PopupStack | SystemToasts":
        if _SYSTEM_DRAWS:
            from trayagg.ui.tray.system_toasts import SystemToasts

            return SystemToasts(self.link, self.tray)
        from trayagg.ui.popup.stack import PopupStack

        return PopupStack(self.link)

    def show(self, page: PageName, token: str | None = None, items: Sequence[int] = ()) -> None:
        _activate_with(token)
        self.windows.show(page, items)

    def _listen(self) -> None:
        for event in self._events.take():
            try:
                self._hear(event)
            except Exception:  # a fault in a window must not strand the events behind it
                sys.excepthook(*sys.exc_info())

    def _hear(self, event: TrayEvent) -> None:
        match event:
            case protocol.CurrentStatus(status):
                self.link.set_status(status)
            case ServiceDown(reason):
                self.link.set_status(None, reason)
            case protocol.HistoryChanged():
                self.link.history_changed.emit()
            case protocol.SettingsChanged():
                self.link.settings_changed.emit()
            case protocol.AccountsChanged():
                self.link.accounts_changed.emit()
            case protocol.PanelCame():
                self.tray.find_panel()
            case protocol.DrawToast(toast):
                self._last_toast = time.monotonic()
                self.toasts.show_toast(toast)
                self.link.ask(protocol.ToastDrawn(toast.id), failed=ignore)
            case protocol.HideToast(toast_id):
                self.toasts.hide_toast(toast_id)
            case protocol.OpenPage(page, token, items):
                self.show(page, token, items)
            case protocol.AskReply():
                _activate_with(event.token)
                self.windows.ask_reply(event)
            case protocol.CopyText(text):
                self._copy(text)
            case Signalled() if self._standby:
                self._close(self._exit)
            case Signalled(by_user):
                self._keep_waiting = not by_user
                self._quit()
            case protocol.Quitting():
                self._end()
            case _:
                assert_never(event)

    def _copy(self, text: str) -> None:
        if clipboard.can_copy():
            clipboard.copy(text)
        else:
            self.show(PageName.HISTORY)  # its banner has the code, and a click there can copy

    def _status_changed(self) -> None:
        if self._quitting:
            self._quit()
        elif self.link.down:
            self.show(PageName.HISTORY)  # there is no service to toast it, and there may be no tray
        elif self.link.status and not self._greeted:
            self._greeted = True
            self.link.ask(
                protocol.Greet(),
                lambda first: self.show(PageName.WELCOME) if first else None,
                ignore,
            )

    def _start_again(self) -> None:
        if self.link.down:
            self.link.set_status(None)
            self._events.start(start_service=True)

    def _quit(self) -> None:
        """A service that is still starting is told once it answers."""
        if not self._quitting:
            self._quitting = True
            QTimer.singleShot(_QUIT_PATIENCE_MS, self, self._exit)
        if self.link.down:
            self._end()
        elif self.link.status:
            self._close(lambda: self.link.ask(protocol.Quit(self._keep_waiting), failed=ignore))

    def _end(self) -> None:
        self.tray.icon.hide()
        rest = max(self._last_toast + _LAST_TOAST - time.monotonic(), 0)
        self._close(lambda: QTimer.singleShot(int(rest * 1000), self, self._exit))

    def _close(self, then: Callable[[], object]) -> None:
        """Close the windows, and go on once what they had left to send has been sent."""
        if "windows" in vars(self):
            self.windows.close()
        self.link.ask(protocol.Ping(), lambda _: then(), lambda _: then(), timeout=1)

    def _exit(self) -> None:
        self.link.memory.save()
        self.ended.emit()
