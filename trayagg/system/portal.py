"""Has the desktop portal send Flatpak and Snap apps' notifications to the notification name.

On GNOME and Plasma it sends them straight to the shell, which alone can then deliver their clicks.
One line of `portals.conf` picks the GTK backend instead. Comments beside it say how to undo that.
"""

import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.system import own_entry
from trayagg.system.display import desktop_names
from trayagg.system.files import replacing

FOLDER = "xdg-desktop-portal"
KEY = "org.freedesktop.impl.portal.Notification"
TO_THE_NAME, TO_THE_SHELL = "gtk", ("gnome", "plasmanotify")  # backends
WHEN = "It takes effect at your next login."
_WHAT = E_("the portal's configuration")
_OURS = "# The next line is trayagg's. `trayagg portal off` takes it out.\n"
_SET_ASIDE = "# Before trayagg: "
# Portals before 1.22 read only the first file that they find, so a new one repeats the system's.
_COPY = "# trayagg copied this from the system's file, and keeps it current until you edit it: "
_GROUP = re.compile(r"(?m)^[ \t]*\[preferred\][ \t\r]*\n")
_CHOICE = re.compile(rf"(?m)^(?=[ \t]*{re.escape(KEY)}[ \t]*=)")


def is_on() -> bool:
    """Outside a desktop, whether it is for any."""
    files = list(_configurations())[:1] if desktop_names() else _users_files()
    choices = (_values(text, "preferred") for text in map(_read, files) if _OURS in text)
    return any(each.get(KEY, [])[:1] == [TO_THE_NAME] for each in choices)


def is_offered() -> bool:
    """Whether the switch makes a difference on this desktop."""
    return is_on() or _backend() in TO_THE_SHELL


def switch(on: bool) -> None:
    """Raises TrayaggError. The portal is not restarted, which would end a screen share."""
    if on:
        with own_entry.changing(_WHAT):
            _turn_on()
    else:
        turn_off()


def turn_off() -> bool:
    """For every desktop. False if it was on for none."""
    files = [file for file in _users_files() if _OURS in _read(file)]
    with own_entry.changing(_WHAT):
        for file in files:
            _take_out(file)
    return bool(files)


def refresh() -> None:
    """Follow a system upgrade, which an unedited copy would hide."""
    with suppress(OSError, ValueError):
        copy, original, *_ = _configurations()
        if _is_unedited(text := _read(copy)) and text != (wanted := _copy(original)):
            _write(copy, wanted)


def _turn_on() -> None:
    if _backend() not in TO_THE_SHELL:
        return
    if not _serves(TO_THE_NAME):
        raise TrayaggError(E_("that needs xdg-desktop-portal-gtk, which is not installed"))
    first = next(_configurations())
    if first.parent == _users_folder():
        _write(first, _with_our_line(_without_our_line(_read(first))))
        return
    names = [f"{name}-portals.conf" for name in desktop_names()]
    file = _users_folder() / next(iter(names), "portals.conf")
    if os.path.lexists(file):
        problem = E_("{file} has no choices under [preferred]; correct it, or remove it")
        raise TrayaggError(problem.format(file=file))
    file.parent.mkdir(parents=True, exist_ok=True)
    _write(file, _copy(first))


def _take_out(file: Path) -> None:
    if _is_unedited(text := _read(file)):
        own_entry.remove(file, inside=file.parents[1])
    else:
        _write(file, _without_our_line(text))


def _without_our_line(text: str) -> str:
    """A choice that the user has made since stays, in place of the one that was set aside."""
    text = re.sub(f"{re.escape(_COPY)}.*\n", "", text)
    text = re.sub(f"{re.escape(_OURS)}({re.escape(KEY)}={TO_THE_NAME};.*\n)?", "", text)
    if _CHOICE.search(text):
        return re.sub(f"(?m)^{_SET_ASIDE}.*\n?", "", text)
    return text.replace(_SET_ASIDE, "")


def _with_our_line(text: str) -> str:
    """What was chosen before comes second, in case GTK's backend is removed."""
    before = _values(text, "preferred").get(KEY, [])
    line = f"{KEY}={TO_THE_NAME};{';'.join(before)}\n"
    return _GROUP.sub(lambda group: group[0] + _OURS + line, _CHOICE.sub(_SET_ASIDE, text), count=1)


def _copy(original: Path) -> str:
    return _stamped(_with_our_line(_read(original)))


def _stamped(text: str) -> str:
    return f"{_COPY}{zlib.crc32(os.fsencode(text)):08x}\n{text}"


def _is_unedited(text: str) -> bool:
    return text == _stamped(text.partition("\n")[2])


def _backend() -> str:
    """The one that the portal picks for notifications, or "" if no file says."""
    for file in _configurations():
        choices = _values(_read(file), "preferred")
        for name in choices.get(KEY, []) + choices.get("default", []):
            if name == "none":
                return ""
            if found := _serves(name):
                return found
    return ""


def _serves(name: str) -> str:
    """The name of such a backend, if it is installed and takes notifications. "*" is any."""
    files = (file for folder in _data_folders() for file in folder.glob("portals/*.portal"))
    for file in sorted(files, key=lambda file: file.name):
        if name in (file.stem, "*") and KEY in _values(_read(file), "portal").get("Interfaces", []):
            return file.stem
    return ""


def _configurations() -> Iterator[Path]:
    """In the portal's order, which takes one file of each folder."""
    site = platformdirs.site_config_dir(FOLDER, multipath=True).split(os.pathsep)
    names = [*(f"{name}-portals.conf" for name in desktop_names()), "portals.conf"]
    for folder in (_users_folder(), *map(Path, site), Path("/etc", FOLDER), *_data_folders()):
        files = (folder / name for name in names)
        yield from [file for file in files if _values(_read(file), "preferred")][:1]


def _users_folder() -> Path:
    return platformdirs.user_config_path(FOLDER)


def _users_files() -> list[Path]:
    return sorted(_users_folder().glob("*portals.conf"))


def _data_folders() -> list[Path]:
    site = platformdirs.site_data_dir(FOLDER, multipath=True).split(os.pathsep)
    return [platformdirs.user_data_path(FOLDER), *map(Path, site)]


def _values(text: str, group: str) -> dict[str, list[str]]:
    values, inside = {}, False
    for line in map(str.strip, text.split("\n")):
        key, equals, value = line.partition("=")
        if line.startswith("["):
            inside = line == f"[{group}]"
        elif inside and equals and not line.startswith("#"):
            values[key.strip()] = list(filter(None, value.strip().split(";")))
    return values


def _read(file: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(file.read_bytes()) if file.is_file() else ""
    return ""


def _write(file: Path, text: str) -> None:
    with replacing(file) as draft:
        draft.write_bytes(os.fsencode(text))
        with suppress(FileNotFoundError):
            shutil.copymode(file, draft)
