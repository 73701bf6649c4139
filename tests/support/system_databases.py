"""The notification databases of Windows and macOS, with their real tables, for tests to fill."""

import contextlib
import dataclasses
import plistlib
import sqlite3
import uuid
from xml.sax.saxutils import escape

from trayagg.desktops.polled import macos, windows


class System:
    def __init__(self, path):
        self.path = path
        self.source = dataclasses.replace(self.module.DATABASE, locate=lambda: path)
        self.create()

    def create(self):
        self.database = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        self.database.executescript(f"PRAGMA journal_mode=WAL; PRAGMA synchronous=0; {self.schema}")

    def destroy(self):
        self.database.close()
        for path in self.path.parent.iterdir():
            path.unlink()

    def clear(self):
        self.database.execute(f"DELETE FROM {self.table}")


class Windows(System):
    module, table, ours = windows, "Notification", "trayagg"
    schema = """
        CREATE TABLE IF NOT EXISTS NotificationHandler (
            RecordId INTEGER PRIMARY KEY, PrimaryId TEXT NOT NULL COLLATE NOCASE, WNSId TEXT,
            HandlerType TEXT, WNFEventName INT64, SystemDataPropertySet BLOB, CreatedTime DATETIME,
            ModifiedTime DATETIME, ParentId TEXT, ContainerSid TEXT);
        CREATE TABLE IF NOT EXISTS Notification (
            [Order] INTEGER NOT NULL PRIMARY KEY, Id INTEGER NOT NULL UNIQUE, HandlerId INTEGER,
            ActivityId GUID, Type TEXT NOT NULL, Payload BLOB, Tag TEXT, [Group] TEXT,
            ExpiryTime INT64, ArrivalTime INT64, DataVersion INT64, PayloadType TEXT NOT NULL,
            BootId INT64, ExpiresOnReboot BOOLEAN);
        CREATE TABLE IF NOT EXISTS NotificationData (
            NotificationId INTEGER, Key TEXT NOT NULL, Value TEXT);
        CREATE TABLE IF NOT EXISTS HandlerAssets (
            HandlerId INTEGER, AssetKey TEXT NOT NULL, AssetValue TEXT);
    """

    def add(self, title, app="com.squirrel.slack.slack", payload=None, group="", type="toast"):
        insert = self.database.execute
        handler = insert("INSERT INTO NotificationHandler (PrimaryId) VALUES (?)", (app,)).lastrowid
        insert(
            "INSERT INTO Notification (Id, HandlerId, Type, Payload, [Group], ArrivalTime,"
            " PayloadType) VALUES (?, ?, ?, ?, ?, ?, 'Xml')",
            (handler, handler, type, payload or xml(title).encode(), group, handler),
        )


def xml(title, attributes="", more="", body="Body"):
    texts = f"<text>{escape(title)}</text><text>{escape(body)}</text>"
    return f"<toast {attributes}>{more}<visual><binding>{texts}</binding></visual></toast>"


class Mac(System):
    module, table, ours = macos, "record", "org.python.python"
    schema = """
        CREATE TABLE IF NOT EXISTS app (app_id INTEGER PRIMARY KEY, identifier VARCHAR);
        CREATE TABLE IF NOT EXISTS record (
            rec_id INTEGER PRIMARY KEY, app_id INTEGER, uuid BLOB, data BLOB, request_date REAL,
            request_last_date REAL, delivered_date REAL, presented Bool, style INTEGER,
            snooze_fire_date REAL);
    """

    def add(self, title, app="com.tinyspeck.slackmacgap", payload=None, delivered=1, **request):
        record = {"app": app, "req": {"titl": title, "body": "Body", **request}}
        insert = self.database.execute
        number = insert("INSERT INTO app (identifier) VALUES (?)", (app.lower(),)).lastrowid
        data = payload or plistlib.dumps(record, fmt=plistlib.FMT_BINARY)
        insert(
            "INSERT INTO record (app_id, uuid, data, delivered_date) VALUES (?, ?, ?, ?)",
            (number, uuid.uuid4().bytes, data, delivered),
        )


def add_to_users(app, *texts):
    """For Wine alone, where Windows would keep it: a toast for each title and body."""
    path = windows.DATABASE.locate()
    path.parent.mkdir(parents=True, exist_ok=True)
    system = Windows(path)
    with contextlib.closing(system.database) as database:
        database.execute("BEGIN IMMEDIATE")
        for title, body in zip(texts[::2], texts[1::2], strict=True):
            system.add(title, app, xml(title, body=body).encode())
        database.execute("COMMIT")
