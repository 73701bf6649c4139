"""Finding an app's desktop entry, for its proper name and icon."""

import functools
import os
import re
from pathlib import Path
from typing import NamedTuple

from trayagg.core.model.parse import plain_notification

MAX_ENTRY_BYTES = 256 * 1024

_NAME = re.compile(r"\w[\w.+@ -]{0,200}")
_LOCALE = re.compile(r"([a-z]+)(_[A-Z]+)?(?:\.[^@]*)?(@.+)?")
_KEYS = ("Name", "Icon", "Hidden", "Categories")
_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r"}


class Entry(NamedTuple):
    name: str
    icon: str
    path: Path
    categories: tuple[str, ...] = ()


def find_entry(name: str) -> Entry | None:
    """The entry that a `desktop-entry` hint names, with or without its suffix."""
    name = name.removesuffix(".desktop")
    return _find(name, _folders(), _locale()) if _NAME.fullmatch(name) else None


@functools.lru_cache(maxsize=512)
def _find(name: str, folders: tuple[str, ...], locale: str) -> Entry | None:
    # Electron apps often name themselves in another case than their file, and a Snap's file
    # is called snap_app.
    lower = name.lower()
    for stem in dict.fromkeys((name, lower, f"{lower}_{lower}", name.replace("-", "/", 1))):
        for folder in folders:
            if keys := read_keys(path := Path(folder, "applications", f"{stem}.desktop"), _KEYS):
                if keys.get("Hidden") == "true":  # the user's way to delete a system entry
                    return None
                names = (keys[key] for key in _name_keys(locale) if keys.get(key))
                checked = plain_notification(next(names, name), "", "", app_icon=keys.get("Icon"))
                categories = tuple(filter(None, keys.get("Categories", "").split(";")))
                return Entry(checked.app_name, checked.app_icon, path, categories)
    return None


def _folders() -> tuple[str, ...]:
    home = os.environ.get("XDG_DATA_HOME") or f"{os.environ.get('HOME', '')}/.local/share"
    system = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    # A service that systemd starts often lacks these in XDG_DATA_DIRS.
    exports = f"{home}/flatpak/exports/share", "/var/lib/flatpak/exports/share"
    folders = home, *system.split(":"), *exports, "/var/lib/snapd/desktop"
    return tuple(dict.fromkeys(each for each in folders if each.startswith("/")))


def _locale() -> str:
    values = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return next(filter(None, values), "").partition(":")[0]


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
    pairs = (line.partition("=") for line in group.split("\n") if line.startswith(starts))
    return {key.strip(): _unescape(value.strip()) for key, equals, value in pairs if equals}


def _unescape(value: str) -> str:
    if "\\" not in value:
        return value
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value)
