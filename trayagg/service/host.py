"""What desktops and accounts see of the service: a `Host` and an `AccountSink`."""

import time
from collections.abc import Callable

from trayagg.core.engine.engine import Engine
from trayagg.desktops.base import Screen
from trayagg.service.actions.groups import GroupChanges
from trayagg.service.actions.toasts import ToastActions
from trayagg.service.intake import Intake
from trayagg.service.recovery import Recovery
from trayagg.service.troubles import Troubles


class ServiceHost:
    def __init__(
        self,
        engine: Engine,
        intake: Intake,
        groups: GroupChanges,
        toasts: ToastActions,
        troubles: Troubles,
        recovery: Recovery,
        *,
        fallback: Screen,
        desktop_changed: Callable[[], None],
        desktop_ended: Callable[[], None],
        panel_came: Callable[[], None],
        accounts_changed: Callable[[], None],
    ) -> None:
        guarded = recovery.guarded()
        self.keep, self.receive = intake.keep, intake.receive
        self.deliver, self.cursor = intake.deliver, intake.cursor
        self.withdraw = guarded(groups.withdrawn)
        self.toast_acted = guarded(toasts.acted)
        self.toast_replied = guarded(toasts.replied)
        self.toast_closed = guarded(toasts.closed)
        self.hold = guarded(lambda reason, active: engine.hold(reason, active, time.time()))
        self.focused = guarded(lambda names: engine.focused(names, time.time()))
        self.trouble, self.fallback = troubles.report, fallback
        self.desktop_changed, self.desktop_ended = desktop_changed, desktop_ended
        self.panel_came, self.accounts_changed = panel_came, accounts_changed
