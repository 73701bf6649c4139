"""Keeps a widget up to date, at no cost while it is hidden."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, SignalInstance
from PySide6.QtWidgets import QWidget


class WhileShown(QObject):
    """Refreshes when the widget appears, and on news, though at most once in `every` ms.

    With `aging` it also does so once a minute, for text such as "5 min".
    """

    def __init__(
        self,
        widget: QWidget,
        refresh: Callable[[], object],
        *news: SignalInstance,
        every: int = 0,
        aging: bool = False,
    ) -> None:
        super().__init__(widget)
        self._refresh, self._aging = refresh, aging
        self._shown = self._stale = False
        self._rest = QTimer(self, singleShot=True, interval=every)
        self._rest.timeout.connect(self._rested)
        self._minute = QTimer(self, interval=60_000)
        self._minute.timeout.connect(self.poke)
        for signal in news:
            signal.connect(self.poke)
        widget.installEventFilter(self)

    def poke(self) -> None:
        self._stale = self._rest.isActive()
        if self._shown and not self._stale:
            if self._rest.interval():
                self._rest.start()
            self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Events, since a minimized window still calls itself visible.
        if event.type() == QEvent.Type.Show:
            self._shown = True
            self.poke()
            if self._aging:
                self._minute.start()
        elif event.type() == QEvent.Type.Hide:
            self._shown = False
            self._rest.stop()
            self._minute.stop()
        return False

    def _rested(self) -> None:
        if self._stale:
            self.poke()
