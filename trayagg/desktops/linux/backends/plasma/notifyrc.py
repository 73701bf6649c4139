"""Plasma's notification settings, in `plasmanotifyrc`."""

import configparser
import contextlib
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import platformdirs
from dbus_fast import Message

from trayagg.core.model.notification import CRITICAL, ENTRY_HINT, LOW, Notification
from trayagg.desktops.linux.dbus.bus import Bus
from trayagg.system.desktop_entries import find_entry
from trayagg.system.files import replacing

FILE = "plasmanotifyrc"
SERVICE_HINT = "x-kde-appname"
# A service that exists only to be switched off: originals that wait are filed under it.
HELD = "trayagg-held"
FEEDBACK_HINT = "x-kde-user-action-feedback"
SIGNALS = "org.kde.kconfig.notify"


def follow(bus: Bus, changed: Callable[[], object]) -> None:
    bus.listen(lambda _signal: changed(), interface=SIGNALS, path=f"/{FILE}")


def change(bus: Bus, group: str, flags: dict[str, bool]) -> bool:
    """Tell Plasma too. False if the file cannot be written."""
    if written := append(group, flags):
        keys = {group.replace("][", "\x1d"): [key.encode() for key in flags]}
        bus.send(Message.new_signal(f"/{FILE}", SIGNALS, "ConfigChanged", "a{saay}", [keys]))
    return written


def append(group: str, flags: dict[str, bool]) -> bool:
    """The last value counts, and Plasma tidies the file when it next saves."""
    lines = "".join(f"{key}={str(value).lower()}\n" for key, value in flags.items())
    try:
        with Path(platformdirs.user_config_dir(), FILE).open("a") as file:
            file.write(f"\n[{group}]\n{lines}")
    except OSError:
        return False
    return True


def switch_off_held(bus: Bus) -> bool:
    """Add the one group that an inhibition needs. False if the file cannot be written."""
    group = f"Services][{HELD}"
    return not PlasmaSettings().flag(group, "ShowPopups") or change(
        bus, group, {"ShowInHistory": False, "ShowPopups": False}
    )


def remove_held() -> bool:
    """Also what Plasma has noted about trayagg. False if neither was there. Raises OSError."""
    file = Path(platformdirs.user_config_dir(), FILE)
    text = file.read_bytes() if file.is_file() else b""
    names = rf"Services\]\[{HELD}|Applications\]\[trayagg"
    group = rf"(?m)(^\n)?^\[({names})\].*\n?(^[^[\n].*\n?)*"
    if (rest := re.sub(group.encode(), b"", text)) == text:
        return False
    if rest or file.is_symlink():
        with replacing(file) as draft:
            draft.write_bytes(rest)
    else:
        file.unlink()
    return True


def _groups(notification: Notification) -> list[str]:
    """Those that hold its app's settings. Without a hint, Plasma goes by the app's process."""
    hints = notification.hints
    service = hints.get(SERVICE_HINT)
    entry = find_entry(str(hints.get(ENTRY_HINT) or ("" if service else notification.app_name)))
    groups = [f"Services][{service}"] if service else []
    if entry or not groups:
        app = entry.path.stem if entry else "@other"
        groups += [f"Applications][{app}", f"Applications][{app.lower()}"]
    return groups


class PlasmaSettings:
    def __init__(self) -> None:
        self._values = configparser.RawConfigParser(
            strict=False, delimiters="=", allow_no_value=True
        )
        folders = platformdirs.site_config_dir(multipath=True).split(":")
        for folder in (*reversed(folders), platformdirs.user_config_dir()):
            with contextlib.suppress(OSError, configparser.Error):
                text = Path(folder, FILE).read_text("utf-8-sig", "replace")
                self._values.read_string("[<default>]\n" + text.replace("[$i]", ""))  # "locked"

    def flag(self, group: str, key: str, default: bool = True) -> bool:
        value = self._values.get(group, key, fallback=None)
        return default if value is None else value.lower() not in ("false", "no", "off", "0")

    @property
    def quiet_until(self) -> float:
        """When the user's own Do Not Disturb ends, in Unix seconds."""
        from zoneinfo import ZoneInfo  # so that it takes no memory on other desktops

        parts = (self._values.get("DoNotDisturb", "Until", fallback="") or "").split(",")
        try:
            year, month, day, hour, minute, second = (int(float(part)) for part in parts[:6])
            zone = ZoneInfo(parts[6]) if parts[6:] else None
            return datetime(year, month, day, hour, minute, second, tzinfo=zone).timestamp()
        except (ValueError, LookupError, OverflowError):
            return 0

    def switched_off(self, notification: Notification) -> bool:
        return any(not self.flag(group, "ShowPopups") for group in _groups(notification))

    @property
    def popup_seconds(self) -> float:
        milliseconds = self._values.get("Notifications", "PopupTimeout", fallback="") or ""
        return int(milliseconds) / 1000 if milliseconds.isdecimal() else 5

    @property
    def critical_passes(self) -> bool:
        return self.flag("Notifications", "CriticalInDndMode")

    def pops_up(self, notification: Notification) -> bool:
        """Whether Plasma would show it, outside Do Not Disturb."""
        if self.switched_off(notification):
            return False
        low = notification.urgency == LOW and not notification.hints.get(FEEDBACK_HINT)
        return not low or self.flag("Notifications", "LowPriorityPopups")

    def is_exempt(self, notification: Notification) -> bool:
        """Whether Do Not Disturb lets it pass whatever its urgency."""
        return bool(notification.hints.get(FEEDBACK_HINT)) or any(
            self.flag(group, "ShowPopupsInDndMode", default=False)
            for group in _groups(notification)
        )

    def hidden_by_inhibition(self, notification: Notification) -> bool:
        """False if Plasma shows it all the same, or would not have shown it anyway."""
        critical = notification.urgency == CRITICAL and self.critical_passes
        return self.pops_up(notification) and not (critical or self.is_exempt(notification))
