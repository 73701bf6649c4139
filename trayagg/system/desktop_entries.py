"""Finding an app's desktop entry, for its proper name and icon."""

import contextlib
import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from trayagg.core.model.parse import plain_notification
from trayagg.system import locales

MAX_ENTRY_BYTES = 256 * 1024

_NAME = re.compile(r"\w[\w.+@ -]{0,200}")
_LOCALE = re.compile(r"([a-z]+)(_[A-Z]+)?(?:\.[^@]*)?(@.+)?")
_SINGLE = ("DBusActivatable", "SingleMainWindow", "X-GNOME-SingleWindow")
_KEYS = ("Name", "Icon", "Hidden", "Categories", "StartupWMClass", "Exec", "MimeType", *_SINGLE)
_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r"}

_Folders = tuple[tuple[Path, int], ...]  # each with the time of its last change


class Entry(NamedTuple):
    name: str
    icon: str
    path: Path
    categories: tuple[str, ...] = ()
    window_class: str = ""
    command: str = ""
    single: bool = False  # started again, it hands over to the copy that runs


def find_entry(name: str) -> Entry | None:
    """The entry that a `desktop-entry` hint, a window's class or a Wayland app id names."""
    return _find(name, _stamped(_folders()), _locale()) if _NAME.fullmatch(name) else None


@functools.lru_cache(maxsize=512)
def _find(name: str, folders: _Folders, locale: str) -> Entry | None:
    for path in _candidates(name, folders):
        if keys := read_keys(path, _KEYS):
            # Hidden is the user's way to delete a system entry.
            return None if keys.get("Hidden") == "true" else _entry(path, keys, locale)
    return None


def _candidates(name: str, folders: _Folders) -> Iterator[Path]:
    # The suffix may be part of the id, as in org.telegram.desktop. Electron apps often name
    # themselves in another case than their file, and a Snap's file is called snap_app.
    bare = name.removesuffix(".desktop")
    lower = bare.lower().removeprefix("snap.")  # as the portal names a Snap
    stems = name, bare, f"{bare}.desktop", lower, f"{lower}_{lower}", bare.replace("-", "/", 1)
    for stem in dict.fromkeys(stems):
        yield from (folder / f"{stem}.desktop" for folder, _ in folders)
    if file := _by_window_class(folders).get(lower):
        yield from (folder / file for folder, _ in folders)


@functools.lru_cache(maxsize=1)
def _by_window_class(folders: _Folders) -> dict[str, str]:
    """File names. An app's helper entries share its class, and are not in the menu."""
    found = [
        (keys.get("NoDisplay") == "true", keys["StartupWMClass"].lower(), path.name)
        for folder, _ in folders
        for path in sorted(folder.glob("*.desktop"))
        if "StartupWMClass" in (keys := read_keys(path, ("StartupWMClass", "NoDisplay")))
    ]
    found.sort(key=lambda each: each[0])
    return {name: file for _, name, file in reversed(found)}


def _entry(path: Path, keys: dict[str, str], locale: str) -> Entry:
    names = (keys[key] for key in _name_keys(locale) if keys.get(key))
    checked = plain_notification(next(names, path.stem), "", "", app_icon=keys.get("Icon"))
    # An app that takes links of its own has to pass them to the copy that runs.
    schemes = set(re.findall(r"x-scheme-handler/([^;]+)", keys.get("MimeType", "")))
    single = any(keys.get(key) == "true" for key in _SINGLE)
    return Entry(
        checked.app_name,
        checked.app_icon,
        path,
        tuple(filter(None, keys.get("Categories", "").split(";"))),
        keys.get("StartupWMClass", ""),
        keys.get("Exec", ""),
        single or (bool(schemes) and "http" not in schemes),
    )


def _stamped(folders: tuple[str, ...]) -> _Folders:
    """So that an app that is installed later is found."""
    stamped = []
    for folder in folders:
        with contextlib.suppress(OSError):
            path = Path(folder, "applications")
            stamped.append((path, path.stat().st_mtime_ns))
    return tuple(stamped)


def _folders() -> tuple[str, ...]:
    home = os.environ.get("XDG_DATA_HOME") or f"{os.environ.get('HOME', '')}/.local/share"
    system = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    # A service that systemd starts often lacks these in XDG_DATA_DIRS.
    exports = f"{home}/flatpak/exports/share", "/var/lib/flatpak/exports/share"
    folders = home, *system.split(":"), *exports, "/var/lib/snapd/desktop"
    return tuple(dict.fromkeys(each for each in folders if each.startswith("/")))


def _locale() -> str:
    return next(iter(locales.wanted()), "")


def _name_keys(locale: str) -> list[str]:
    """In the order that the Desktop Entry Specification gives."""
    language, country, modifier = found.groups("") if (found := _LOCALE.match(locale)) else [""] * 3
    endings = country + modifier, country, modifier, ""
    return [*(f"Name[{language}{ending}]" for ending in endings), "Name"]


def read_keys(path: Path, starts: tuple[str, ...] = ("",)) -> dict[str, str]:
    """Those keys of the file's main group that start so; none if it cannot be read."""
    try:
        if not path.is_file():  # opening a pipe would block
            return {}
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_ENTRY_BYTES)
    except OSError:
        return {}
    group = text.partition("[Desktop Entry]")[2].partition("\n[")[0]
    # Most of a file is translations, which a pattern skips faster than a loop does.
    lines = re.findall(f"\n((?:{'|'.join(starts)}).*)", group)
    pairs = (line.partition("=") for line in lines)
    return {key.strip(): _unescape(value.strip()) for key, equals, value in pairs if equals}


def _unescape(value: str) -> str:
    if "\\" not in value:
        return value
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value)
