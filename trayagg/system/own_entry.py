"""trayagg's own desktop entry, as this installation writes it for the launcher and for login."""

import configparser
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.system.desktop_entries import read_keys
from trayagg.system.files import replacing
from trayagg.system.paths import RESOURCES
from trayagg.system.processes import trayagg_command

NAME = "trayagg.desktop"
_MAIN = "Desktop Entry"
# An interpreter may outlive the trayagg that was installed in it, so both are recorded.
_ORIGIN = "X-Trayagg-Resources"
_ESCAPES = {"\\": r"\\", "\n": r"\n", "\t": r"\t", "\r": r"\r"}


class _Entry(configparser.RawConfigParser):
    def __init__(self, path: Path) -> None:
        super().__init__(delimiters="=", strict=False)
        self.read(path, encoding="utf-8-sig")

    def optionxform(self, optionstr: str) -> str:
        return optionstr


def render(*, at_login: bool = False) -> bytes:
    entry = _Entry(RESOURCES / NAME)
    main = entry[_MAIN]
    main.update({"TryExec": _escape(sys.executable), _ORIGIN: _escape(str(RESOURCES))})
    if at_login:
        main["Exec"] = "trayagg run"
        for action in main.pop("Actions").split(";"):
            entry.remove_section(f"Desktop Action {action}")
    for group in map(entry.__getitem__, entry.sections()):
        command = trayagg_command(*group["Exec"].split()[1:])
        # GLib looks for the program before it turns %% back into %.
        command = ["env", *command] if "%" in command[0] else command
        group["Exec"] = _escape(" ".join(map(_quote, command)))
    entry.write(text := io.StringIO(), space_around_delimiters=False)
    return text.getvalue().encode()


def is_enabled(path: Path) -> bool:
    """Desktops switch an entry off by editing it."""
    keys = read_keys(path)
    hidden = keys.get("Hidden", "").lower() in ("true", "1")
    unticked = keys.get("X-GNOME-Autostart-enabled", "").lower() in ("false", "0")
    return bool(keys) and not hidden and not unticked


def is_stale(path: Path) -> bool:
    """Whether it was written by an installation that has since moved or gone."""
    keys = read_keys(path)
    places = (Path(keys[key]) for key in ("TryExec", _ORIGIN) if key in keys)
    return _ORIGIN in keys and not all(map(Path.exists, places))


def put(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_symlink():  # often to the launcher's entry, which must stay as it is
        path.unlink()
    with replacing(path) as draft:
        draft.write_bytes(content)


def remove(path: Path, *, inside: Path) -> None:
    """Along with the folders that this leaves empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in path.parents[: path.parents.index(inside)]:
            folder.rmdir()


@contextmanager
def changing(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TrayaggError(
            E_("{problem} could not be changed: {error}").format(problem=what, error=error)
        ) from None
    except UnicodeError:
        raise TrayaggError(
            f"{what} could not be changed: the path of trayagg's folder is not UTF-8"
        ) from None


def _quote(word: str) -> str:
    """As the Desktop Entry Specification asks of Exec, which differs from a shell."""
    if re.fullmatch(r"[\w/.+-]+", word, re.ASCII):
        return word
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'


def _escape(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))
