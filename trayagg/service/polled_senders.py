"""Stands in for the app behind an account's notification that its server may change or delete."""

from weakref import WeakValueDictionary

from trayagg.core.model.notification import Meaning, Notification
from trayagg.core.model.polling import KEY_HINT
from trayagg.core.model.toast import Closed
from trayagg.service.actions.items import open_source


class _PolledSender:
    def invoke(self, key: str, token: str | None) -> bool:
        """A button's key is the address that it opens."""
        return open_source(Meaning("", "", link=key), token)

    def reply(self, text: str) -> bool:
        return False

    def close(self, reason: Closed) -> None:
        """Nothing is changed on the server."""


class PolledSenders:
    def __init__(self) -> None:
        # Each lasts for as long as `LiveSenders` holds it.
        self._senders: WeakValueDictionary[tuple[str, object], _PolledSender]
        self._senders = WeakValueDictionary()

    def of(self, source: str, notification: Notification) -> _PolledSender | None:
        if not (key := notification.hints.get(KEY_HINT)):
            return None
        return self._senders.setdefault((source, key), _PolledSender())
