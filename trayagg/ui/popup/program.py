"""The built-in popups in a process of their own, for a service that has no tray to draw them."""

from PySide6.QtCore import QSocketNotifier, QTimer

from trayagg.ipc import client
from trayagg.ipc.protocol import DrawToast, HideToast, Quitting, Role, ToastDrawn
from trayagg.system.paths import Paths
from trayagg.ui.client.background import ignore
from trayagg.ui.client.events import EventQueue, ServiceDown
from trayagg.ui.client.link import Link
from trayagg.ui.popup.stack import PopupStack
from trayagg.ui.program import make_application

_IDLE_MS, _LAST_TOAST_MS = 30_000, 5_000


def run_popups(paths: Paths) -> int:
    """Ends with the service, or when it has had nothing to show for a while."""
    application = make_application()
    link = Link(paths)
    stack = PopupStack(link)
    idle = QTimer(interval=_IDLE_MS)
    idle.timeout.connect(lambda: stack.popups or application.exit())
    queue = EventQueue(lambda _start: client.follow(paths, Role.POPUPS))

    def listen() -> None:
        for event in queue.take():
            match event:
                case DrawToast(toast):
                    stack.show_toast(toast)
                    link.ask(ToastDrawn(toast.id), failed=ignore)
                    idle.start()
                case HideToast(toast_id):
                    stack.hide_toast(toast_id)
                case Quitting() | ServiceDown():
                    QTimer.singleShot(_LAST_TOAST_MS if stack.popups else 0, application.exit)

    notifier = QSocketNotifier(queue.readable.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(listen)
    queue.start(start_service=False)
    idle.start()
    return application.exec()
