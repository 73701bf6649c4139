"""Has the kernel wake a service that was stopped, as soon as an app needs it."""

import fcntl
import os
import signal

from trayagg.desktops.linux.dbus.bus import Bus


def wake_for_messages(bus: Bus) -> None:
    """Each arrival raises SIGCONT, which a process that is running never even sees."""
    fcntl.fcntl(bus, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(bus, fcntl.F_SETSIG, signal.SIGCONT)
    fcntl.fcntl(bus, fcntl.F_SETFL, fcntl.fcntl(bus, fcntl.F_GETFL) | os.O_ASYNC)
