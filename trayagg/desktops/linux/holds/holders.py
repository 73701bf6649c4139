"""Who keeps up one hold. Each stops when it is released, or when its program leaves the bus."""

from collections.abc import Callable, Hashable

from trayagg.core.model.notification import LOW
from trayagg.core.model.toast import Hold
from trayagg.desktops.linux.dbus.bus import DRIVER, Bus
from trayagg.desktops.linux.display.toast_queue import ToastQueue


class Holders:
    def __init__(self, bus: Bus, toasts: ToastQueue, reason: Hold) -> None:
        self._bus, self._toasts, self._reason = bus, toasts, reason
        self._active: dict[Hashable, Callable[[], object]] = {}
        bus.at_close(self.clear)

    def add(self, key: Hashable, connection: str = DRIVER.name) -> None:
        """Without a `connection`, it lasts as long as the bus."""
        if key not in self._active:
            self._active[key] = self._bus.when_gone(connection, lambda: self.release(key)).cancel
            if len(self._active) == 1:
                self._toasts.hold(self._reason, True)

    def set(self, key: Hashable, active: bool, connection: str = DRIVER.name) -> None:
        if active:
            self.add(key, connection)
        else:
            self.release(key)

    def release(self, key: Hashable) -> None:
        if stop_waiting := self._active.pop(key, None):
            stop_waiting()
            if not self._active:
                self._toasts.hold(self._reason, False)

    def clear(self) -> None:
        for key in list(self._active):
            self.release(key)


class DoNotDisturb(Holders):
    def __init__(self, bus: Bus, toasts: ToastQueue) -> None:
        self._swallowing: dict[Hashable, int] = {}
        super().__init__(bus, toasts, Hold.DO_NOT_DISTURB)

    def swallow_below(self, key: Hashable, urgency: int) -> None:
        """The server's switch hides trayagg's toasts too, so not even an urgent one may go."""
        self._swallowing[key] = urgency
        self._tell_traits()
        self.set(key, urgency > LOW)

    def release(self, key: Hashable) -> None:
        self._swallowing.pop(key, None)
        self._tell_traits()
        super().release(key)

    def _tell_traits(self) -> None:
        if (lowest := max(self._swallowing.values(), default=LOW)) != self._toasts.lowest_urgency:
            self._toasts.lowest_urgency = lowest
            self._toasts.host.desktop_changed()
