"""trayagg's systemd user unit, which its users install and enable themselves."""

import subprocess
from contextlib import suppress

import platformdirs

from trayagg.system import own_entry

NAME = "trayagg.service"
_FROM_US = b"Documentation=man:trayagg(1)"  # as in packaging/, unlike a unit of the user's own


def remove() -> bool:
    """Stop and disable it, and delete a copy of ours. False if there was nothing to undo."""
    folder = platformdirs.user_config_path() / "systemd" / "user"
    files = [*folder.glob(f"*.wants/{NAME}"), *folder.glob(f"*.requires/{NAME}")]
    with own_entry.changing("the systemd unit"):
        if (copy := folder / NAME).is_file() and _FROM_US in copy.read_bytes():
            files.append(copy)
        if files:
            _systemctl("stop", NAME)
            for file in files:
                own_entry.remove(file, inside=folder.parents[1])
            _systemctl("daemon-reload")
    return bool(files)


def _systemctl(*arguments: str) -> None:
    """Without a user manager there is nothing to tell."""
    with suppress(OSError, subprocess.TimeoutExpired):
        command = ["systemctl", "--user", *arguments]
        subprocess.run(command, capture_output=True, check=False, timeout=60)
