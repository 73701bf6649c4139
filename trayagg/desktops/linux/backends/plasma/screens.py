"""The focused window, and whether a screen is mirrored.

Plasma turns full screen and mirroring into Do Not Disturb, but trayagg's own inhibition masks that.
A script in KWin reports the changes.
"""

import itertools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dbus_fast import Message

from trayagg.desktops.linux.backends.tools import on_demand, read_json
from trayagg.desktops.linux.dbus.bus import Bus, Remote
from trayagg.desktops.linux.holds.activity.window import Focus, FocusedWindow
from trayagg.system.paths import private_file

KWIN = Remote("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting")
INTERFACE = "org.trayagg.Screens"
SCRIPT_NAME = "trayagg"
# KWin 5 calls a window a client.
SCRIPT = """
const tell = (...what) => callDBus("%(to)s", "/", "%(interface)s", ...what);
const BUS = "org.freedesktop.DBus", UNLOAD = %(unload)s;
let active = null;
function report() {
    // After a crash of trayagg, nobody else would unload this.
    callDBus(BUS, "/", BUS, "NameHasOwner", "%(to)s", there => there || callDBus(...UNLOAD));
    const { internalId, resourceName, resourceClass, desktopFileName, fullScreen } = active || {};
    const words = [internalId, resourceName, resourceClass, desktopFileName];
    tell("Focus", Boolean(fullScreen), ...words.map(word => String(word || "")));
}
function follow(window) {
    try { active.fullScreenChanged.disconnect(report); } catch (gone) {}
    active = window;
    if (active) active.fullScreenChanged.connect(report);
    report();
}
(workspace.windowActivated || workspace.clientActivated).connect(follow);
follow(workspace.activeWindow || workspace.activeClient);
for (const signal of ["screensChanged", "numberScreensChanged", "virtualScreenGeometryChanged"])
    if (workspace[signal]) workspace[signal].connect(() => tell("Rearranged"));
"""


def mirrors(outputs: list[dict[str, Any]]) -> bool:
    """Whether one of `kscreen-doctor`'s outputs repeats another."""
    lit = [output for output in outputs if output.get("enabled") and output.get("connected")]
    return any(output.get("replicationSource") for output in lit) or any(
        one.get("pos") == other.get("pos") for one, other in itertools.combinations(lit, 2)
    )


class Screens:
    def __init__(
        self,
        bus: Bus,
        folder: Path,
        window: FocusedWindow,
        on_change: Callable[[], None] | None = None,
    ) -> None:
        """It answers the calls to `bus`. Without `on_change`, it only follows the focus."""
        self.full = self.mirrored = False
        self._bus, self._file, self._window = bus, folder / "kwin.js", window
        self._on_change = on_change or (lambda: None)
        bus.on_call = self._hear
        bus.at_close(lambda: window.forget(KWIN.name))
        self._look = on_demand(bus, self._look_for_mirrors) if on_change else self._on_change

    def start(self) -> None:
        load = on_demand(self._bus, self._load)
        self._bus.watch(KWIN.name, load)
        load()
        self._look()

    async def stop(self) -> None:
        await self._bus.ask(KWIN, "unloadScript", "s", SCRIPT_NAME)

    def _hear(self, call: Message) -> None:
        self._bus.reply(call)
        if (call.member, call.signature) == ("Focus", "bssss"):
            self.full, window, *names = call.body
            self._window.report(KWIN.name, Focus(window, tuple(names), self.full))
            self._on_change()
        elif call.member == "Rearranged":
            self._look()

    async def _load(self) -> None:
        self.full = False
        self._window.forget(KWIN.name)
        self._on_change()
        await self.stop()  # a crash leaves the script loaded
        unload = json.dumps([*KWIN, "unloadScript", SCRIPT_NAME])
        script = SCRIPT % {"to": self._bus.name, "interface": INTERFACE, "unload": unload}
        private_file(self._file).write_text(script)
        await self._bus.ask(KWIN, "loadScript", "ss", str(self._file), SCRIPT_NAME)
        await self._bus.ask(KWIN, "start")

    async def _look_for_mirrors(self) -> None:
        layout = await read_json("kscreen-doctor", "--json")
        self.mirrored = isinstance(layout, dict) and mirrors(layout.get("outputs", []))
        self._on_change()
