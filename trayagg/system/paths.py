"""Where trayagg keeps things."""

import contextlib
import warnings
import zlib
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it alongside.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"
ICON = RESOURCES / "icons" / "trayagg.png"


class Paths:
    """The folders of one profile: the user's own, or a throwaway one."""

    def __init__(self, config_folder: Path, data_folder: Path, runtime_folder: Path) -> None:
        self.config_folder = config_folder
        self.config = config_folder / "config.toml"

        self.data_folder = data_folder
        self.history = data_folder / "history.sqlite3"
        self.images = data_folder / "images"
        self.log = data_folder / "service.log"
        self.history_lock = data_folder / "history.lock"  # sessions may differ in the next folder

        self.runtime_folder = runtime_folder
        self.passing_images = runtime_folder / "images"  # of notifications that are not stored
        self.last_good_config = runtime_folder / "config.toml"  # for the service after a crash
        self.lock = runtime_folder / "service.lock"
        self.pid = runtime_folder / "service.pid"
        self.socket = runtime_folder / "control"
        # Not in the runtime folder, which on some systems is on a disk.
        self.last_call = Path("/dev/shm", f"trayagg-{zlib.crc32(bytes(data_folder)):08x}")

    def has_last_call(self) -> bool:
        """Others can write to its folder, so only a file of the user's own counts."""
        with contextlib.suppress(OSError):
            return self.last_call.lstat().st_uid == self.data_folder.stat().st_uid
        return False

    @classmethod
    def of_user(cls) -> "Paths":
        folders = platformdirs.PlatformDirs("trayagg", appauthor=False)
        data = folders.user_data_path
        with warnings.catch_warnings(action="ignore"):  # about using its safe fallback
            runtime = folders.user_runtime_path
        # Named after the history, so that two profiles of one user never share a service.
        return cls(folders.user_config_path, data, runtime / f"{zlib.crc32(bytes(data)):08x}")

    @classmethod
    def inside(cls, folder: Path) -> "Paths":
        return cls(folder / "config", folder / "data", folder / "run")


def private_file(path: Path) -> Path:
    """Make a file if it is missing, for this user alone, before anything is written to it."""
    # Opening and closing one that exists would end this process's locks on it.
    with contextlib.suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    return path


def make_private(folder: Path) -> None:
    """Make a folder if it is missing, for this user alone."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
