"""Logouts as session managers carry them out, and what can be seen of trayagg across them."""

import signal
from contextlib import suppress

import psutil

from tests.support.processes import end, send
from tests.support.waiting import wait_for


def named(desktop, word):
    """What `pkill -f` would find on this desktop."""
    found = []
    for pid in desktop.pids():
        with suppress(psutil.Error):
            if word in " ".join((process := psutil.Process(pid)).cmdline()):
                found.append(process)
    return found


def displays(desktop):
    return desktop.programs("Xvfb") + desktop.programs("sway")


def _everything(desktop, _app):
    everything = []
    for pid in desktop.pids():
        with suppress(psutil.Error):
            everything.append(psutil.Process(pid))
    send(everything, signal.SIGTERM)


def _apps_first(desktop, app):
    end(app.processes())
    end(displays(desktop))


def _display_first(desktop, _app):
    end(displays(desktop))
    end(desktop.programs("dbus-daemon"))


def _bus_first(desktop, _app):
    end(desktop.programs("dbus-daemon"))
    end(displays(desktop))


def _display_only(desktop, _app):
    end(displays(desktop))


LOGOUTS = {
    "SIGTERM to all": _everything,
    "apps first": _apps_first,
    "display first": _display_first,
    "bus first": _bus_first,
    "the bus stays": _display_only,
}


def log_out(desktop, app, how):
    LOGOUTS[how](desktop, app)
    wait_for(lambda: not app.processes(), "trayagg to end with its session", 20)


def outcomes(app):
    """The first word of each notification's outcome, by its body."""
    items = app.json("history", "--items", "--limit", 0)
    return {item["body"]: item["outcome"].partition(",")[0] for item in items}
