"""trayagg and its peers as apps meet them: on the bus."""

import asyncio
import contextlib
import itertools
import random
import statistics
import subprocess
import sys
import time

import psutil
from dbus_fast import Variant

from benchmarks import rig
from benchmarks.mixed import mixed
from benchmarks.rig import MILLION, report
from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.flood import chat, one_by_one
from tests.support.kinds import SERVERS, missing
from tests.support.waiting import wait_for
from trayagg.desktops.linux.dbus.bus import Bus

FLOOD, CUT_OFF, ROUNDS = 20_000, 25, 3


def rate(times):
    return len(times) / (times[-1][1] - times[0][0]) if times else 0


def flood(desktop, make=mixed, count=FLOOD):
    calls = [make(number) for number in range(count)]
    return asyncio.run(one_by_one(desktop.address, calls, seconds=CUT_OFF))


def calm_reply(desktop):
    """The median, in milliseconds."""
    times = asyncio.run(
        one_by_one(desktop.address, map(mixed, range(FLOOD, FLOOD + 60)), pause=0.05)
    )
    return 1000 * statistics.median(end - start for start, end in times)


@contextlib.contextmanager
def null_server():
    with Desktop("mako", server=False) as desktop:
        desktop.spawn(sys.executable, f"{__file__.removesuffix('bus.py')}null_server.py")
        wait_for(lambda: desktop.owned(NAME))
        yield desktop


@contextlib.contextmanager
def fronted(stored):
    with rig.trayagg(stored=stored) as (desktop, app):
        time.sleep(6)  # the first heartbeat has the history checked for damage
        rig.wait_until_idle(app)
        yield desktop


def servers():
    """Reply time when calm, and a flood. The close contenders take turns, and give a median."""
    contenders = {
        "nothing (the limit)": null_server,
        "trayagg": lambda: fronted(1),
        "trayagg, 1,000,000 stored": lambda: fronted(MILLION),
        "mako": lambda: Desktop("mako"),
    }
    others = {k: lambda k=k: Desktop(k) for k in SERVERS if k != "mako" and not missing(k)}
    rounds = {name: [] for name in contenders | others}
    for name, started in [*list(contenders.items()) * ROUNDS, *others.items()]:
        with started() as desktop:
            rounds[name].append((calm_reply(desktop), flood(desktop)))
    report("Server", "Reply when calm", "Accepted", "Flood", "First 1,000", "Last 1,000")
    for name, results in rounds.items():
        calms, floods = zip(*results, strict=True)
        parts = (slice(None), slice(1000), slice(-1000, None))
        rates = (statistics.median(rate(times[part]) for times in floods) for part in parts)
        accepted = statistics.median(map(len, floods))
        calm = f"{statistics.median(calms):.2f} ms"
        report(name, calm, f"{accepted:,}", *(f"{each:,.0f}/s" for each in rates))


def urgent():
    """From an app's call to trayagg's own call to the daemon, as a monitor of the bus sees them."""

    async def measure(address):
        seen = []
        bus = await Bus.open(address)
        await bus.monitor(lambda _: seen.append(time.perf_counter()), "member='Notify'")
        seen.clear()
        ringing = {"category": Variant("s", "call.incoming")}
        await one_by_one(address, (chat(n, hints=ringing) for n in range(40)), pause=0.25)
        bus.close()
        return sorted(b - a for a, b in zip(seen[-80::2], seen[-79::2], strict=True))

    with rig.trayagg(stored=MILLION) as (desktop, _):
        added = asyncio.run(measure(desktop.address))
    report("Urgent, added", f"{1000 * added[20]:.1f} ms, at worst {1000 * added[-1]:.1f} ms")


def open_and_close_windows(desktop, app):
    (socket,) = desktop.root.glob("sway/sway-ipc.*")

    def sway(*command):
        return subprocess.check_output(["swaymsg", "-s", socket, *command], text=True)

    def windows():
        return sway("-t", "get_tree").count('"app_id": "trayagg"')

    for count, command in enumerate(("show", "settings"), 1):
        app.run(command)
        wait_for(lambda count=count: windows() == count)
        rig.wait_until_idle(app)
    sway("[app_id=trayagg] kill")
    wait_for(lambda: not windows())
    time.sleep(6)


def idle():
    """Wake-ups and memory: at rest, after the windows, and after a flood has been shown."""

    def switches(process):
        return sum(sum(psutil.Process(each.id).num_ctx_switches()) for each in process.threads())

    with rig.trayagg() as (desktop, app):
        service, tray = rig.service_and_tray(app)
        time.sleep(6)  # past the first heartbeat, which tidies up
        before = [switches(each) for each in (service, tray)]
        time.sleep(60)
        for name, process, earlier in zip(
            ("Service", "Tray"), (service, tray), before, strict=True
        ):
            woken = f"{switches(process) - earlier} wake-ups in 60 s"
            report(f"{name}, idle", f"{rig.megabytes(process)}, {woken}")
        report("Anonymous memory at rest", rig.anonymous_megabytes(app))
        open_and_close_windows(desktop, app)
        report("The same after the windows were opened and closed", rig.anonymous_megabytes(app))
        for name, count in (("a busy day's 300", 300), ("a flood", FLOOD)):
            flood(desktop, count=count)
            app.run("flush")
            rig.wait_until_idle(app)
            time.sleep(6)
            report(f"The same after {name}", rig.anonymous_megabytes(app))


def untuned():
    """Floods of other shapes."""
    rng = random.Random(1)
    faces = [rng.randbytes(64 * 64 * 4) for _ in range(50)]

    def pictured(pixels):
        image = Variant("(iiibiiay)", [64, 64, 256, True, 8, 4, pixels])
        return {"image-data": image}

    rules = "".join(
        f'[[rule]]\n{key} = "nothing {number}"\naction = "silent"\n'
        for number, key in zip(range(200), itertools.cycle(["app", "thread", "actor", "text"]))
    )
    patterns = "".join(
        f'[[rule]]\ntext.pattern = "nothing {number} .*!"\naction = "silent"\n'
        for number in range(100)
    )
    shapes = {
        "The mixed flood": ("", mixed, FLOOD),
        "With calls, codes, alarms and volume keys": ("", lambda n: mixed(n, urgent=True), FLOOD),
        "An image in each, of 50": ("", lambda n: mixed(n, pictured(faces[n % 50])), FLOOD),
        "A new image in each": ("", lambda n: mixed(n, pictured(rng.randbytes(16384))), FLOOD),
        "200 rules, none matching": (rules, mixed, FLOOD),
        "100 rules with patterns": (patterns, mixed, FLOOD),
        "Plain chat": ("", chat, FLOOD),
        "50,000 threads": ("", lambda n: chat(n, threads=50_000), 50_000),
    }
    for name, (config, make, count) in shapes.items():
        with rig.trayagg(config) as (desktop, _):
            report(name, f"{rate(flood(desktop, make, count)):,.0f}/s")
    with rig.trayagg(start=False) as (desktop, app):
        hiding = (f'[app-name=Other summary~="nothing {n}"]\ninvisible=1\n' for n in range(50))
        desktop.write(".config/mako/config", "".join(hiding))
        app.start(tray=True)
        rig.wait_until_idle(app)
        report("50 rules of mako's that hide, none matching", f"{rate(flood(desktop)):,.0f}/s")
