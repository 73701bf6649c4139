"""The full-size runs of what the tests do briefly: kills, failover and floods."""

import asyncio
import contextlib
import json
import os
import random
import signal
import statistics
import subprocess
import sys

import psutil

from benchmarks import rig
from benchmarks.rig import report, timed
from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.flood import chat, kill_under_load, one_by_one, pipelined
from tests.support.waiting import wait_for
from trayagg.core.model.errors import TrayaggError
from trayagg.ipc.protocol import GetStatus

KILLS, FLOOD = 200, 100_000


def kills():
    """SIGKILL at seeded moments in a flood."""
    with Desktop("headless") as desktop, App(desktop.env, echo=False) as app:
        app.configure("[timing]\nwindow = 0.1\nactivity = 0")
        answered, lost = kill_under_load(desktop, app, random.Random(1), KILLS)
    report(f"{KILLS} SIGKILLs", f"{len(answered):,} answered, {len(lost)} lost")
    if lost:
        sys.exit(1)


def failover():
    """Until the tray has a new service receiving."""
    with rig.trayagg() as (_, app):

        def replaced(how):
            rig.wait_until_idle(app)
            os.kill(pid := app.status()["pid"], how)
            return timed(lambda: wait_for(lambda: _receiving(app, pid)))

        seconds = statistics.median(replaced(signal.SIGKILL) for _ in range(5))
        report("A dead service is replaced", f"{seconds:.2f} s")
        report("A hung service is replaced", f"{replaced(signal.SIGSTOP):.1f} s")


def floods():
    """Peak memory, and the longest that another app waited."""
    shapes = {
        "one thread, waiting for each reply": (1, 1, _waiting),
        "as many threads, waiting, 20 senders": (FLOOD, 20, _waiting),
        "one thread, not waiting": (1, 1, pipelined),
        "as many threads, not waiting": (FLOOD, 1, pipelined),
    }
    for name, (threads, senders, send) in shapes.items():
        with rig.trayagg() as (desktop, app):
            service = psutil.Process(app.status()["pid"])
            accepted, waits, peak = asyncio.run(_flood(desktop, service, threads, senders, send))
            rig.wait_until_idle(app)
            stored = sum(
                row["notifications"] for row in app.json("stats") if row["app"] == "chat-0"
            )
        outcome = f"{accepted:,} accepted, {stored:,} stored, at most {peak / 1e6:.0f} MB"
        usual, longest = (1000 * waits[at] for at in (len(waits) * 99 // 100, -1))
        waited = f"another app waited at most {longest:.0f} ms, 99 in 100 {usual:.0f} ms"
        report(f"{FLOOD:,} on {name}", outcome, waited)


async def _flood(desktop, service, threads, senders, send):
    other = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "benchmarks.other_app", desktop.address, str(service.pid)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    await other.stdout.readline()
    shares = (range(first, FLOOD, senders) for first in range(senders))
    accepted = await asyncio.gather(
        *(send(desktop.address, (chat(n, apps=1, threads=threads) for n in s)) for s in shares)
    )
    other.stdin.close()
    return sum(accepted), *json.loads((await other.communicate())[0])


async def _waiting(address, calls):
    return len(await one_by_one(address, calls))


def _receiving(app, old_pid):
    with contextlib.suppress(TrayaggError):
        status = app.ask(GetStatus(), timeout=0.2)
        return status.pid != old_pid and status.mode
