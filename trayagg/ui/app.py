"""Runs the tray's process."""

import signal
import sys
from collections.abc import Callable

from trayagg.ipc.protocol import PageName
from trayagg.system.paths import Paths
from trayagg.ui.client.events import EventQueue, Events, Signalled
from trayagg.ui.qt import load_qt

# Painting takes the interpreter's lock many times, and must not wait 5 ms for each.
SWITCH_INTERVAL = 0.0002


def run_tray(
    paths: Paths,
    events: Events,
    stand_down: Callable[[], None],
    *,
    page: PageName | None,
    standby: bool,
) -> int:
    queue = EventQueue(events)
    if not standby:
        queue.start(start_service=True)  # the service comes up while Qt loads
    signal.set_wakeup_fd(queue.wakeup.fileno(), warn_on_full_buffer=False)

    def on_signal(number: int, _frame: object) -> None:
        stand_down()  # here, since the event may wait for Qt to load
        if not standby:
            paths.pid.unlink(missing_ok=True)  # so that no other replica starts a service either
        queue.post(Signalled(by_user=number == signal.SIGINT))

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if number := getattr(signal, name, None):
            signal.signal(number, on_signal)

    load_qt()
    from trayagg.ui.program import Program, make_application

    application = make_application()
    program = Program(paths, queue, standby=standby)
    program.ended.connect(application.exit)
    if standby:  # while Qt loads, it would not hear a signal in time to leave the service down
        queue.start(start_service=False)
    if page:
        program.show(page)
    sys.setswitchinterval(SWITCH_INTERVAL)
    return application.exec()
