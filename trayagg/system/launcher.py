"""trayagg's place in the application menu, which pip, pipx and uv cannot give it."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from trayagg.core.model.errors import TrayaggError
from trayagg.system import autostart, own_entry
from trayagg.system.paths import RESOURCES, Paths, make_private, private_file

# Relative to a data folder, such as ~/.local/share or /usr/share.
ENTRY = Path("applications", own_entry.NAME)
_THEME = Path("icons", "hicolor")
ICONS = {
    _THEME / "scalable/apps/trayagg.svg": RESOURCES / "icons/trayagg.svg",
    _THEME / "256x256/apps/trayagg.png": RESOURCES / "icons/trayagg.png",
}


def is_on() -> bool:
    own = platformdirs.user_data_path() / ENTRY
    return own_entry.is_enabled(own) if own.exists() else _packaged() is not None


def switch(on: bool) -> None:
    """Raises TrayaggError."""
    if not _has_menu():
        if on:
            raise TrayaggError("only Linux desktops get a launcher entry")
        return
    with own_entry.changing("the launcher entry"):
        if on:
            _refusal().unlink(missing_ok=True)
            _install()
        else:
            _uninstall()
            make_private(_refusal().parent)
            private_file(_refusal())
    if not on and (packaged := _packaged()):
        raise TrayaggError(f"{packaged} belongs to a system package, and goes when that is removed")


def remove() -> bool:
    """Unlike `switch`, it lets a later start put the entry back. False if there was none."""
    there = _has_menu() and os.path.lexists(platformdirs.user_data_path() / ENTRY)
    with own_entry.changing("the launcher entry"):
        _uninstall()
    return there


def ensure() -> None:
    """At each start of the tray. An entry that still works is left as the user has it."""
    if not _has_menu():
        return
    with suppress(OSError, UnicodeError):  # a read-only home must not keep trayagg from starting
        own = platformdirs.user_data_path() / ENTRY
        broken = own_entry.is_stale(own) and own_entry.is_enabled(own)
        if broken or not (os.path.lexists(own) or _refusal().exists() or _packaged()):
            _install()
        autostart.repair()


def _has_menu() -> bool:
    return sys.platform not in ("win32", "darwin")


def _refusal() -> Path:
    return Paths.of_user().data_folder / "no-launcher"


def _packaged() -> Path | None:
    folders = platformdirs.site_data_dir(multipath=True).split(os.pathsep)
    entries = (Path(folder, ENTRY) for folder in folders)
    own = platformdirs.user_data_path() / ENTRY
    return next((entry for entry in entries if entry != own and entry.exists()), None)


def _install() -> None:
    if _packaged():
        _uninstall()  # ours would hide the package's
        return
    home = platformdirs.user_data_path()
    for place, icon in ICONS.items():
        own_entry.put(home / place, icon.read_bytes())
    os.utime(home / _THEME)  # which tells toolkits that their icon cache is out of date
    own_entry.put(home / ENTRY, own_entry.render())


def _uninstall() -> None:
    home = platformdirs.user_data_path()
    for place in (ENTRY, *ICONS):
        own_entry.remove(home / place, inside=home)
