"""The toasts that show a new user what trayagg does."""

import time
from dataclasses import dataclass

from trayagg.core.classify.reader import Reader
from trayagg.core.language import _
from trayagg.core.model.notification import Item
from trayagg.core.model.toast import Traits
from trayagg.core.settings.tables import Settings
from trayagg.core.toasts.compose import compose
from trayagg.core.toasts.sample import busy_channel
from trayagg.core.toasts.summaries import explain_wait
from trayagg.desktops.base import Mode
from trayagg.service.display.own_toasts import OwnToasts
from trayagg.service.storage.writer import HistoryWriter


@dataclass
class FirstStart:
    _history: HistoryWriter
    _reader: Reader
    _own: OwnToasts

    def greet(self, settings: Settings, mode: Mode | None) -> bool:
        if first := bool(self._history.ask(lambda store: store.note("welcomed") is None)):
            self._history.write(lambda store: store.set_note("welcomed", time.time()))
            combines = mode is not Mode.POLL or settings.general.banners_silenced
            text = explain_wait(settings.timing.resolved.window) if combines else ""
            self._own.show(_("trayagg is on"), text)
        return first

    def show_sample(self) -> None:
        now = time.time()
        items = [Item(0, now, *self._reader.read(each)) for each in busy_channel()]
        self._own.draw(compose(0, items, now, Traits()).content)
