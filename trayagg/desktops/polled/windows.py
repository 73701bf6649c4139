"""Windows 10 and 11: the toasts in wpndatabase.db."""

import re
import sqlite3
from pathlib import PureWindowsPath
from xml.etree import ElementTree

import platformdirs

from trayagg.core.language import E_
from trayagg.core.model.notification import Kind, Notification
from trayagg.core.model.polling import labelled
from trayagg.core.model.setup import SetupStep
from trayagg.desktops.polled.desktop import MAX_PAYLOAD, SystemDatabase
from trayagg.system.app_id import own_app_ids

_FILE = "Microsoft/Windows/Notifications/wpndatabase.db"
_SCENARIOS = {"incomingcall": Kind.CALL, "alarm": Kind.ALARM, "reminder": Kind.ALARM}
_NOT_THREADS = ("", "notifications")  # Chromium and Electron put everything in one group
_NAMES = {
    "windows.immersivecontrolpanel": "Settings",
    "windows.systemtoast": "Windows",
    "msedge": "Microsoft Edge",
    "msteams": "Microsoft Teams",
    "microsoft.office.outlook": "Outlook",
    "microsoft.outlookforwindows": "Outlook",
    "308046b0af4a39cb": "Firefox",  # a hash of its usual folder
}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def _row(database: sqlite3.Connection, key: str) -> tuple[str, Notification] | None:
    number = int(key.partition(":")[0])
    found = database.execute(
        """SELECT ifnull(PrimaryId, ''), CAST(Payload AS BLOB), ifnull("Group", ''),
                  (SELECT AssetValue FROM HandlerAssets
                   WHERE HandlerId = RecordId AND AssetKey = 'DisplayName')
           FROM Notification LEFT JOIN NotificationHandler ON HandlerId = RecordId
           WHERE Id = ? AND length(Payload) <= ?""",
        (number, MAX_PAYLOAD),
    ).fetchone()
    if not found:
        return None
    app, payload, group, name = found
    utf16 = b"\0" in payload[:4]
    toast = ElementTree.fromstring(payload.decode("utf-16" if utf16 else "utf-8-sig").strip("\0"))
    values = dict(
        database.execute(
            "SELECT Key, ifnull(Value, '') FROM NotificationData WHERE NotificationId = ?",
            (number,),
        )
    )
    texts = [
        _PLACEHOLDER.sub(lambda name: values.get(name[1], name[0]), text.text.strip())
        for text in toast.iterfind("visual/binding[1]/text")
        if text.text and text.text.strip() and text.get("placement") != "attribution"
    ]
    if not texts:
        return None
    header = toast.find("header")
    about = {} if header is None else header.attrib
    thread = about.get("id") or ("" if group.lower() in _NOT_THREADS else group)
    return app, labelled(
        _app_name(app, name or ""),
        texts[0],
        "\n".join(texts[1:]),
        kind=_SCENARIOS.get(toast.get("scenario", "").lower()),
        thread=thread and f"windows:{app.lower()}/{thread}",
        place=about.get("title", ""),
        link=toast.get("launch", ""),
    )


def _app_name(app: str, shown: str) -> str:
    """From an id such as com.squirrel.slack.slack, Maker.App_hash!App or a program's path."""
    if shown and not shown.startswith(("@", "ms-resource:")):
        return shown
    if known := next((name for id_, name in _NAMES.items() if app.lower().startswith(id_)), None):
        return known
    if "\\" in app:
        return PureWindowsPath(app).stem
    package = app.partition("!")[0].partition("_")[0]
    words = [word for word in package.split(".") if word and not word.isdecimal()]
    # Chrome adds a profile's hash after its name.
    return "Chrome" if words[:1] == ["Chrome"] else words[-1] if words else "Windows"


DATABASE = SystemDatabase(
    name="Windows",
    locate=lambda: platformdirs.user_data_path() / _FILE,
    newest_keys="""SELECT Id || ':' || ifnull(ArrivalTime, 0) FROM Notification WHERE Type = 'toast'
                   ORDER BY ArrivalTime DESC, Id DESC LIMIT ?""",
    row=_row,
    own_ids=own_app_ids(),
    remedy=E_("It needs Windows 10 (1607) or later, and trayagg must run as the logged-in user."),
    setup_steps=(
        SetupStep(
            E_(
                "In Settings, System, Notifications, open each app and clear “Show "
                "notification banners”. Leave the app's notifications and the notification "
                "centre on, or nothing reaches trayagg."
            ),
            "ms-settings:notifications",
        ),
        SetupStep(E_("Leave the banners on for trayagg.")),
    ),
)
