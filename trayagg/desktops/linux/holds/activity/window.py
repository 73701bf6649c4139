"""The window that has the focus."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from trayagg.core.model.toast import Hold
from trayagg.core.settings.tables import HoldSettings
from trayagg.system.desktop_entries import find_entry


class Focus(NamedTuple):
    window: object = None  # whatever tells it from the others
    names: tuple[str, ...] = ()  # of its app
    full_screen: bool = False


class FocusedWindow:
    """Hears the display and, on Plasma, KWin. Each starts with the present state."""

    def __init__(
        self, hold: Callable[[Hold, bool], None], focused: Callable[[Sequence[str]], None]
    ) -> None:
        self._hold, self._focused = hold, focused
        self._settings = HoldSettings()
        self._reports: dict[str, Focus] = {}
        self._holding = False

    def configure(self, settings: HoldSettings) -> None:
        self._settings = settings
        self._update_hold()

    def report(self, source: str, focus: Focus) -> None:
        before, self._reports[source] = self._reports.get(source, focus), focus
        # The focus comes first, so that the digest after full screen leaves this app out.
        if self._settings.focus and focus[:2] != before[:2] and (names := _all_names(focus)):
            self._focused(names)
        self._update_hold()

    def forget(self, source: str) -> None:
        self._reports.pop(source, None)
        self._update_hold()

    def _update_hold(self) -> None:
        full = any(focus.full_screen for focus in self._reports.values())
        if (holding := full and self._settings.full_screen) != self._holding:
            self._holding = holding
            self._hold(Hold.FULL_SCREEN, holding)


def _all_names(focus: Focus) -> list[str]:
    entries = (entry.path.stem for entry in map(find_entry, focus.names) if entry)
    return list(dict.fromkeys(filter(None, (*focus.names, *entries))))
