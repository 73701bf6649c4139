"""The call whose app has its reply, for the moment until it is read and in the inbox.

Nothing in it is masked yet, so it is kept in shared memory, which outlives a crash and is on no
disk. Reading it after the reply lets the app go on meanwhile.
"""

import contextlib
import os
import time
from operator import attrgetter
from typing import Any

import msgspec

from trayagg.core.engine.engine import Engine
from trayagg.core.model.effects import State
from trayagg.core.model.notification import TOAST_HINT, Item
from trayagg.core.model.parse import parse_notification
from trayagg.core.policy.privacy import without_quote
from trayagg.history import inbox
from trayagg.service.storage.pictures import Pictures
from trayagg.system.app_profiles import load_reader
from trayagg.system.config import load_settings
from trayagg.system.paths import Paths
from trayagg.system.user_names import with_names

_pack = msgspec.msgpack.Encoder(enc_hook=attrgetter("value")).encode  # hints are in variants


class LastCall:
    def __init__(self, paths: Paths) -> None:
        self._path = paths.last_call
        self._file: int | None = None
        self._kept = False

    def keep(self, item_id: int, arguments: list[Any]) -> bool:
        """False if a crash would lose it."""
        try:
            if self._file is None:
                # Others can write to that folder, so a file that is there already is not used.
                self._file = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
            record, self._kept = _pack((item_id, time.time(), arguments)), True
            return os.pwrite(self._file, record, 0) == len(record)
        except OSError:
            return False

    def forget(self) -> None:
        if self._kept and self._file is not None:
            os.ftruncate(self._file, 0)
            self._kept = False

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._path.unlink(missing_ok=True)
            self._file = None


def take_leftover(paths: Paths) -> None:
    """Move what a crash left to the inbox. Only while no service runs. Raises ConfigError."""
    if not paths.has_last_call():
        return
    good = paths.last_good_config
    settings = load_settings(good if good.exists() else paths.config)
    with contextlib.suppress(OSError, msgspec.DecodeError):  # empty, or cut off and not answered
        record = paths.last_call.read_bytes()
        paths.last_call.unlink()  # first, in case it was this call that ended the service
        item_id, at, (app, _, *rest) = msgspec.msgpack.decode(record)
        notification = parse_notification(app, *rest)
        known = (each.stored.id for each in inbox.left_in(paths.history) if each.stored)
        if item_id in known or TOAST_HINT in notification.hints:
            return
        notification, meaning = load_reader(paths.config_folder)[0].read(notification)
        item = Item(item_id, at, notification, without_quote(meaning))
        with contextlib.closing(Pictures(paths, lambda _: None)) as pictures:
            storable = Engine(with_names(settings), at).storable(pictures.for_toast(item))
            if stored := pictures.for_history(storable):
                with contextlib.closing(inbox.Inbox(paths.history)) as file:
                    file.write(stored, State.WAITING)
