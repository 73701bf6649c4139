"""Plasma's notification settings, in `plasmanotifyrc`."""

import configparser
import contextlib
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import platformdirs

from trayagg.core.model.notification import CRITICAL, ENTRY_HINT, LOW, Notification
from trayagg.system.desktop_entries import find_entry

FILE = "plasmanotifyrc"
SERVICE_HINT = "x-kde-appname"
# A service that exists only to be switched off: originals that wait are filed under it.
HELD = "trayagg-held"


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
        parts = (self._values.get("DoNotDisturb", "Until", fallback="") or "").split(",")
        try:
            year, month, day, hour, minute, second = (int(float(part)) for part in parts[:6])
            zone = ZoneInfo(parts[6]) if parts[6:] else None
            return datetime(year, month, day, hour, minute, second, tzinfo=zone).timestamp()
        except (ValueError, LookupError, OverflowError):
            return 0

    def switched_off(self, notification: Notification) -> bool:
        return any(not self.flag(group, "ShowPopups") for group in _groups(notification))

    def hidden_by_inhibition(self, notification: Notification) -> bool:
        """False if Plasma shows it all the same, or would not have shown it anyway."""
        hints, urgency, groups = notification.hints, notification.urgency, _groups(notification)
        return not (
            self.switched_off(notification)
            or any(self.flag(group, "ShowPopupsInDndMode", default=False) for group in groups)
            or hints.get("x-kde-user-action-feedback")
            or (urgency == CRITICAL and self.flag("Notifications", "CriticalInDndMode"))
            or (urgency == LOW and not self.flag("Notifications", "LowPriorityPopups"))
        )

    def switch_off_held(self) -> bool:
        """Add the one group that trayagg needs. False if the file cannot be written."""
        if self.flag(f"Services][{HELD}", "ShowPopups"):
            try:
                with Path(platformdirs.user_config_dir(), FILE).open("a") as file:
                    file.write(f"\n[Services][{HELD}]\nShowInHistory=false\nShowPopups=false\n")
            except OSError:
                return False
        return True
