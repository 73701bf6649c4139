"""What the benchmarks share: a running trayagg, a large history, and a way to report."""

import contextlib
import functools
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.filled import fill
from tests.support.app import App
from tests.support.desktop import Desktop

MILLION = 1_000_000
_scratch = tempfile.TemporaryDirectory()


@functools.cache
def history_of(count):
    fill(path := Path(_scratch.name, f"{count}.sqlite3"), count)
    return path


@contextlib.contextmanager
def trayagg(config="", stored=1, start=True):
    """With the tray on, in front of mako."""
    with Desktop("mako") as desktop, App(desktop.env, echo=False) as app:
        app.configure(f'{config}\n[holds]\naway = "1d"\n')  # nobody touches this desktop
        app.paths.data_folder.mkdir(parents=True)
        shutil.copy(history_of(stored), app.paths.history)
        os.sync()
        if start:
            app.start(tray=True)
            wait_until_idle(app)
        yield desktop, app


def service_and_tray(app):
    service = psutil.Process(app.status()["pid"])
    return service, next(each for each in app.processes() if each != service)


def wait_until_idle(app):
    """Returns when that was, once no process of trayagg's has worked for a second."""

    def work():
        return sum(sum(each.cpu_times()[:2]) for each in app.processes())

    before, since = work(), time.perf_counter()
    while time.perf_counter() - since < 1:
        time.sleep(0.1)
        if (now := work()) - before > 0.015:
            since = time.perf_counter()
        before = now
    return since


def megabytes(process):
    return f"{process.memory_info().rss / 1e6:.0f} MB"


def anonymous_megabytes(app):
    """Of all our processes: what cannot be read again from a file, and is shared with nothing."""
    service, tray = service_and_tray(app)
    relay = next(
        each
        for each in psutil.process_iter(["cmdline"])
        if f"--trayagg-relay {app.paths.runtime_folder}" in " ".join(each.info["cmdline"] or ())
    )
    sizes = {}
    for name, process in (("service", service), ("tray", tray), ("relay", relay)):
        status = Path(f"/proc/{process.pid}/status").read_text()
        sizes[name] = int(re.search(r"RssAnon:\s*(\d+)", status)[1]) * 1024 / 1e6
    parts = ", ".join(f"{name} {size:.1f}" for name, size in sizes.items())
    return f"{sum(sizes.values()):.0f} MB: {parts}"


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
