"""A recording: JSON Lines with the arguments of Notify by name."""

from collections.abc import Mapping
from typing import Any

from trayagg.core.notification import Notification
from trayagg.core.parse import parse_notification


def recorded(line: Mapping[str, Any]) -> Notification:
    get = line.get
    return parse_notification(
        get("app_name", ""),
        get("app_icon", ""),
        get("summary", ""),
        get("body", ""),
        get("actions", []),
        get("hints", {}),
        get("expire_timeout", -1),
    )
