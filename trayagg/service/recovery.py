"""Takes back what the history says is still to come, after a restart or an error."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from trayagg.core.engine.engine import Engine
from trayagg.core.language import E_
from trayagg.core.model.effects import Cause, Reason, State
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import Item
from trayagg.core.model.toast import Closed
from trayagg.core.toasts.concealing import concealed
from trayagg.service.actions.quiet import QuietActions
from trayagg.service.display.own_toasts import OwnToasts
from trayagg.service.display.presenter import Presenter
from trayagg.service.live_senders import LiveSenders
from trayagg.service.storage.writer import HistoryWriter
from trayagg.service.troubles import Troubles

log = logging.getLogger(__name__)

_MOST_SHOWN_AFTER_FAULT = 5


@dataclass
class Recovery:
    _engine: Engine
    _history: HistoryWriter
    _presenter: Presenter
    _senders: LiveSenders
    _troubles: Troubles
    _own: OwnToasts
    _quiet: QuietActions
    _history_was_away = False

    def restore(self) -> None:
        self._presenter.tick()  # so that the history knows all that the engine does
        missing = self._missing()
        self._history_was_away = missing is None
        self._engine.restore(missing or (), time.time())

    def history_is_back(self) -> None:
        if self._history_was_away:
            self._quiet.restore()
            self.restore()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Whatever goes wrong, the caller goes on."""
        try:
            yield
        except TrayaggError as error:
            self._own.warn(str(error))
        except Exception:
            self.fault()

    def fault(self) -> None:
        """After an unforeseen error. What the engine may have lost is shown as it came."""
        log.exception("An event could not be handled")
        text = E_(
            "After an error in trayagg, some notifications were shown as they came."
            " Please report it, with the log that `trayagg doctor` names."
        )
        self._troubles.mention("fault", text)
        if lost := [item for item, _until in self._missing() or ()]:
            for item in lost[-_MOST_SHOWN_AFTER_FAULT:]:
                (shown,) = concealed([item.without_actions()], lambda it: it.meaning.hidden)
                self._own.draw(shown.notification, recorded=[item.id])
            ids = [item.id for item in lost]
            rest, drawn = ids[:-_MOST_SHOWN_AFTER_FAULT], ids[-_MOST_SHOWN_AFTER_FAULT:]
            self._history.write(lambda it: it.move(rest, State.SILENT, Cause(Reason.FAULT), None))
            self._history.write(lambda it: it.move(drawn, State.SHOWN, Cause(Reason.FAULT), None))
            self._senders.gone(ids, Closed.EXPIRED)

    def _missing(self) -> list[tuple[Item, float | None]] | None:
        """What the history says is still to come, but the engine does not have."""
        find = self._engine.find
        return self._history.ask(lambda store: [it for it in store.pending() if not find(it[0].id)])
