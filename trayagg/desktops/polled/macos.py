"""macOS 10.13 and later: the records in Notification Centre's database."""

import functools
import os
import platform
import plistlib
import sqlite3
import sys
from pathlib import Path

from trayagg.core.language import E_
from trayagg.core.model.notification import Notification
from trayagg.core.model.polling import dig, labelled
from trayagg.core.model.setup import SetupStep
from trayagg.desktops.polled.desktop import MAX_PAYLOAD, SystemDatabase

_FULL_DISK_ACCESS = E_(
    "In System Settings, Privacy & Security, Full Disk Access, allow the program "
    "that starts trayagg (your terminal, or Python when it starts at login), then"
    " restart trayagg."
)
_SETTINGS = "x-apple.systempreferences:com.apple."
_CS_DARWIN_USER_DIR = 65536  # from unistd.h; Python has no name for it
_NAMES = {
    "com.apple.ical": "Calendar",
    "com.apple.ichat": "Messages",
    "com.apple.mobilesms": "Messages",
    "com.google.chrome.framework.alertnotificationservice": "Chrome",
    "com.microsoft.teams2": "Microsoft Teams",
    "com.spotify.client": "Spotify",
    "com.tinyspeck.slackmacgap": "Slack",
    "org.whispersystems.signal-desktop": "Signal",
}
_GENERIC_ENDINGS = ("app", "client", "desktop", "mac", "macos", "osx")


@functools.cache
def _locate() -> Path:
    """By version: without permission the new folder looks absent, and a stale old one may not."""
    major = platform.mac_ver()[0].partition(".")[0]
    if major.isdecimal() and int(major) < 15:
        return Path(os.confstr(_CS_DARWIN_USER_DIR) or "") / "com.apple.notificationcenter/db2/db"
    return Path.home() / "Library/Group Containers/group.com.apple.usernoted/db2/db"


def _row(database: sqlite3.Connection, key: str) -> tuple[str, Notification] | None:
    found = database.execute(
        """SELECT ifnull(identifier, ''), data FROM record LEFT JOIN app USING (app_id)
           WHERE substr(hex(uuid), 1, 16) = ? AND length(data) <= ?""",
        (key, MAX_PAYLOAD),
    ).fetchone()
    if not found:
        return None
    record = plistlib.loads(found[1])
    app = (dig(record, "app") or found[0]).rpartition(":")[2]
    title, subtitle, body = (_text(record["req"].get(part)) for part in ("titl", "subt", "body"))
    if not (title or subtitle or body):
        return None
    name, thread = _app_name(app), dig(record, "req", "thre")
    return app, labelled(
        name,
        title or name,
        f"{subtitle}\n{body}",
        thread=thread and f"macos:{app.lower()}/{thread}",
        place=subtitle if thread else "",
        link=dig(record, "req", "durl"),
    )


def _text(value: object) -> str:
    """Text that the app has left to be translated is a list: a key, a key, and arguments."""
    match value:
        case str():
            return value
        case [str(text), *_, list(arguments)]:
            for each in arguments:
                text = text.replace("%@", str(each), 1) if "%@" in text else f"{text} {each}"
            return text
        case [str(text), *_]:
            return text
    return ""


def _app_name(bundle: str) -> str:
    words = [word for word in bundle.split(".") if word and word.lower() not in _GENERIC_ENDINGS]
    name = _NAMES.get(bundle.lower()) or (words[-1] if words else "macOS")
    return name[0].upper() + name[1:]


DATABASE = SystemDatabase(
    name="macOS",
    locate=_locate,
    # A scheduled notification has its row before it is delivered.
    newest_keys="""SELECT substr(hex(uuid), 1, 16) FROM record WHERE delivered_date IS NOT NULL
                   ORDER BY delivered_date DESC, rec_id DESC LIMIT ?""",
    row=_row,
    # Only a bundle can send: the interpreter's, or the one that packaging/trayagg.spec makes.
    own_ids=("org.example.trayagg" if getattr(sys, "frozen", False) else "org.python.python",),
    remedy=_FULL_DISK_ACCESS,
    setup_steps=(
        SetupStep(_FULL_DISK_ACCESS, f"{_SETTINGS}preference.security?Privacy_AllFiles"),
        SetupStep(
            E_(
                "In System Settings, Focus, turn on a Focus that allows only trayagg, which "
                "macOS may list as Python. Leave the other apps' notifications on, or nothing"
                " reaches trayagg."
            ),
            f"{_SETTINGS}Focus-Settings.extension",
        ),
    ),
)
