"""Which apps are still on the bus, known without asking at the moment of a click."""

from trayagg.desktops.linux.bus import Bus


class Presence:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._names: set[str] = set()

    def follow(self, name: str) -> None:
        if name not in self._names:
            self._names.add(name)
            self._bus.when_gone(name, lambda: self._names.discard(name))

    def __contains__(self, name: str) -> bool:
        return name in self._names and not self._bus.closed.is_set()
