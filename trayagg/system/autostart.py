"""Starting at login. The Windows and macOS parts have been run only against stand-ins."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from trayagg.core.language import E_
from trayagg.system import own_entry
from trayagg.system.processes import trayagg_command


class _Freedesktop:
    def __init__(self) -> None:
        self._home = platformdirs.user_config_path()
        self._entry = self._home / "autostart" / own_entry.NAME
        folders = platformdirs.site_config_dir(multipath=True).split(":")
        self._for_all_users = [Path(folder, "autostart", own_entry.NAME) for folder in folders]

    def is_on(self) -> bool:
        first = next(filter(Path.exists, [self._entry, *self._for_all_users]), None)
        return first is not None and own_entry.is_enabled(first)

    def turn_on(self) -> None:
        own_entry.put(self._entry, own_entry.render(at_login=True))

    def turn_off(self) -> None:
        own_entry.remove(self._entry, inside=self._home)
        if self.is_on():  # an administrator's entry can only be masked
            mask = b"[Desktop Entry]\nType=Application\nName=trayagg\nHidden=true\n"
            own_entry.put(self._entry, mask)

    def repair(self) -> None:
        if own_entry.is_stale(self._entry) and self.is_on():
            self.turn_on()


class _MacOS:
    def __init__(self) -> None:
        self._agent = Path.home() / "Library" / "LaunchAgents" / "trayagg.plist"

    def is_on(self) -> bool:
        return self._agent.exists()

    def turn_on(self) -> None:
        import plistlib  # with its XML parser, which the tray would keep on every system

        agent = {
            "Label": self._agent.stem,
            "ProgramArguments": trayagg_command("run"),
            "RunAtLoad": True,
            "LimitLoadToSessionType": "Aqua",
            "ProcessType": "Interactive",  # or else launchd throttles it
        }
        own_entry.put(self._agent, plistlib.dumps(agent))

    def turn_off(self) -> None:
        own_entry.remove(self._agent, inside=self._agent.parents[1])


class _Windows:
    _RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
    # Task Manager's switch: the first byte is odd for a program that it has disabled.
    _APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"

    def __init__(self) -> None:
        self._registry = __import__("winreg")
        self._user = self._registry.HKEY_CURRENT_USER

    def is_on(self) -> bool:
        return bool(self._read(self._RUN)) and not (self._read(self._APPROVED) or b"\0")[0] % 2

    def turn_on(self) -> None:
        program, *arguments = trayagg_command("run")
        # pythonw.exe, or a bundle's trayaggw.exe, opens no console.
        windowed = Path(program).with_stem(f"{Path(program).stem}w")
        line = subprocess.list2cmdline([windowed if windowed.exists() else program, *arguments])
        with self._registry.CreateKey(self._user, self._RUN) as key:
            self._registry.SetValueEx(key, "trayagg", 0, self._registry.REG_SZ, line)
        self._delete(self._APPROVED)

    def turn_off(self) -> None:
        self._delete(self._RUN)
        self._delete(self._APPROVED)

    def _read(self, path: str) -> bytes:
        with suppress(FileNotFoundError), self._registry.OpenKey(self._user, path) as key:
            value = self._registry.QueryValueEx(key, "trayagg")[0]
            return value if isinstance(value, bytes) else str(value).encode()
        return b""

    def _delete(self, path: str) -> None:
        access = self._registry.KEY_SET_VALUE
        with (
            suppress(FileNotFoundError),
            self._registry.OpenKey(self._user, path, 0, access) as key,
        ):
            self._registry.DeleteValue(key, "trayagg")


def is_on() -> bool:
    return _system().is_on()


def switch(on: bool) -> None:
    """Takes effect at the next login. Raises TrayaggError."""
    with own_entry.changing(E_("starting at login")):
        if on:
            _system().turn_on()
        else:
            _system().turn_off()


def repair() -> None:
    """Point a desktop entry whose installation has gone at this one."""
    _Freedesktop().repair()


def _system() -> _Freedesktop | _MacOS | _Windows:
    if sys.platform == "win32":
        return _Windows()
    return _MacOS() if sys.platform == "darwin" else _Freedesktop()
