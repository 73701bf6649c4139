"""What desktops and accounts see of the service: a `Host` and an `AccountSink`."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from trayagg.core.engine.engine import Engine
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Closed, Hold
from trayagg.desktops.base import Screen, Sender
from trayagg.service.actions.groups import GroupChanges
from trayagg.service.actions.toasts import ToastActions
from trayagg.service.intake import Intake
from trayagg.service.recovery import Recovery
from trayagg.service.troubles import Troubles


@dataclass(kw_only=True)
class ServiceHost:
    engine: Engine
    intake: Intake
    groups: GroupChanges
    toasts: ToastActions
    troubles: Troubles
    recovery: Recovery
    fallback: Screen
    desktop_changed: Callable[[], None]
    desktop_ended: Callable[[], None]
    accounts_changed: Callable[[], None]

    def receive(
        self,
        notification: Notification,
        sender: Sender | None = None,
        *,
        toast: bool = True,
        answer: Callable[[], object] | None = None,
    ) -> None:
        self.intake.receive(notification, sender, answer, toast=toast)

    def deliver(
        self, source: str, notifications: Sequence[Notification], cursor: str, *, toast: bool = True
    ) -> bool:
        return self.intake.deliver(source, notifications, cursor, toast=toast)

    def cursor(self, source: str) -> str | None:
        return self.intake.cursor(source)

    def withdraw(self, sender: Sender) -> None:
        with self.recovery.guarded():
            self.groups.withdrawn(sender)

    def toast_acted(self, toast_id: int, key: str, token: str | None = None) -> None:
        with self.recovery.guarded():
            self.toasts.acted(toast_id, key, token)

    def toast_replied(self, toast_id: int, text: str) -> None:
        with self.recovery.guarded():
            self.toasts.replied(toast_id, text)

    def toast_closed(self, toast_id: int, reason: Closed) -> None:
        with self.recovery.guarded():
            self.toasts.closed(toast_id, reason)

    def hold(self, reason: Hold, active: bool) -> None:
        with self.recovery.guarded():
            self.engine.hold(reason, active, time.time())

    def trouble(self, topic: str, text: str | None) -> None:
        self.troubles.report(topic, text)
