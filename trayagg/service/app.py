"""Wires the parts together, and is what desktops and accounts see of the service."""

import asyncio
import logging
import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from trayagg.core.engine.engine import Engine
from trayagg.core.model.effects import State
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import DEFAULT_ACTION, Item, Notification
from trayagg.core.model.toast import Closed, Hold, Toast
from trayagg.core.policy.codes import RecentCodes
from trayagg.desktops.base import POLLED_SOURCE, Desktop, Mode, Sender
from trayagg.history.rows import View
from trayagg.ipc.protocol import AccountsChanged, OpenPage, PageName, SettingsChanged, Status
from trayagg.service.actions import UserActions
from trayagg.service.control.subscribers import Subscribers
from trayagg.service.fallback import Fallback
from trayagg.service.intake import FAULT_CAUSE, Intake
from trayagg.service.learning import Learner
from trayagg.service.live_senders import LiveSenders
from trayagg.service.live_settings import LiveSettings
from trayagg.service.presenter import Presenter
from trayagg.service.storage.retention import Retention
from trayagg.service.storage.writer import HistoryWriter
from trayagg.service.troubles import Troubles
from trayagg.system.app_profiles import load_reader
from trayagg.system.paths import Paths

if TYPE_CHECKING:
    from trayagg.accounts.poller import Poller

log = logging.getLogger(__name__)
_FAULT = (
    "After an error in trayagg, some notifications were shown as they came."
    " Please report it, with the log that `trayagg doctor` names."
)
_MOST_FALLEN = 5
_LAST_TOAST = 3.0  # seconds that quitting waits for it to be drawn


class Service:
    def __init__(
        self, paths: Paths, desktop: Callable[["Service"], Desktop], *, tray_expected: bool = False
    ) -> None:
        self.paths = paths
        self.ended = asyncio.Event()
        self.replicas_end = False
        self.subscribers = Subscribers(self.status, self.desktop_changed)
        self.troubles = Troubles(self._tell, self.subscribers.changed)
        self.live_settings = LiveSettings(paths.config, self.troubles, self._configure)
        self.engine = Engine(self.live_settings.settings, time.time())
        self.history = HistoryWriter(
            paths, self.troubles, self.subscribers.history_changed, self._show_clusters
        )
        self.retention = Retention(paths, self.history)
        self.senders, self.codes = LiveSenders(), RecentCodes()
        self.fallback = Fallback(self.subscribers, self.toast_closed, tray_expected=tray_expected)
        self.desktop = desktop(self)
        self.presenter = Presenter(
            self.engine,
            self.desktop,
            self.history,
            self.senders,
            self.subscribers.changed,
            self.fault,
        )
        self.reader, problems = load_reader(paths.config_folder)
        self.troubles.report("profiles", " ".join(problems) or None)
        self.intake, self.actions, self.learner = Intake(self), UserActions(self), Learner(self)
        self.poller: Poller | None = None
        self._restore_later = False

    async def start(self) -> None:
        self._restore_pause()
        await self.desktop.start()
        # Only the desktop knows how a toast must look, and whether the screen is locked.
        self.desktop_changed()
        self._restore()
        self.presenter.begin()
        self._poll_accounts()

    async def stop(self) -> None:
        if self.poller:
            await self.poller.stop()
        self._show_clusters()
        await self.presenter.drain(_LAST_TOAST)
        self.senders.close_all()
        await self.desktop.stop()
        self.history.close()

    def beat(self) -> None:
        """The one wake-up of an idle service. It also notices a suspend or a new clock."""
        now = time.time()
        self.subscribers.beat()
        self.live_settings.refresh()
        self.history.follow_file()
        if self.history.available():
            if self._restore_later:
                self._restore_pause()
                self._restore()
            self.retention.run_due(self.live_settings.settings.privacy.keep_read, now)
        self.presenter.tick()
        self.senders.expire(now)
        self.codes.current(now)
        self.troubles.expire()

    def fault(self) -> None:
        """After an unforeseen error. What the engine may have let fall is shown as it came."""
        log.exception("An event could not be handled")
        self.troubles.mention("fault", _FAULT)
        if fallen := [item for item, _ in self._strays() or ()]:
            for item in fallen[-_MOST_FALLEN:]:
                content = item.without_actions().notification
                self.presenter.draw(Toast(self.engine.visible.new_id(), content))
            ids = [item.id for item in fallen]
            self.history.write(lambda store: store.move(ids, State.SHOWN, FAULT_CAUSE, None))
            self.senders.gone(ids, Closed.EXPIRED)

    def end(self, *, replicas_too: bool = False) -> None:
        self.replicas_end |= replicas_too
        self.ended.set()

    def show(self, page: PageName, token: str | None = None) -> bool:
        return self.subscribers.summon_tray(OpenPage(page, token))

    def status(self) -> Status:
        holds = self.engine.holds
        return Status(
            pid=os.getpid(),
            mode=self.desktop.mode,
            waiting=len(self.engine.pending),
            unread=self.history.ask(lambda store: store.count(View.UNREAD)) or 0,
            quiet=bool(holds.active),
            held_by=[reason for reason in Hold if reason in holds.active],
            paused=Hold.PAUSE in holds.active,
            paused_until=holds.paused_until if 0 < holds.paused_until < math.inf else None,
            snoozed=len(self.engine.pending.snoozed),
            codes=len(self.codes.current(time.time())),
            desktop=self.desktop.description,
            troubles=self.troubles.current,
            tray=self.subscribers.tray is not None,
        )

    # What a desktop calls.

    def receive(
        self,
        notification: Notification,
        sender: Sender | None = None,
        *,
        toast: bool = True,
        answer: Callable[[], object] | None = None,
    ) -> None:
        self.intake.receive(notification, sender, answer, toast=toast)

    def withdraw(self, sender: Sender) -> None:
        with self._reacting():
            self.actions.withdrawn(sender)

    def toast_acted(self, toast_id: int, key: str, token: str | None = None) -> None:
        with self._reacting():
            self.actions.toast_acted(toast_id, key, token)

    def toast_replied(self, toast_id: int, text: str) -> None:
        with self._reacting():
            self.actions.toast_replied(toast_id, text)

    def toast_closed(self, toast_id: int, reason: Closed) -> None:
        with self._reacting():
            self.actions.toast_closed(toast_id, reason)

    def hold(self, reason: Hold, active: bool) -> None:
        with self._reacting():
            self.engine.hold(reason, active, time.time())
            self.presenter.tick()

    def trouble(self, topic: str, text: str | None) -> None:
        self.troubles.report(topic, text)

    def desktop_changed(self) -> None:
        self.engine.visible.traits = self.desktop.traits
        self.subscribers.changed()

    def desktop_ended(self) -> None:
        self.end(replicas_too=True)

    # What a poller calls.

    def cursor(self, source: str) -> str | None:
        return self.history.ask(lambda store: store.cursor(source))

    def deliver(
        self, source: str, notifications: Sequence[Notification], cursor: str, *, toast: bool = True
    ) -> bool:
        banners = not self.live_settings.settings.general.banners_silenced
        doubled = banners and source.startswith(POLLED_SOURCE) and self.desktop.mode is Mode.POLL
        return self.intake.deliver(source, notifications, cursor, toast=toast and not doubled)

    def accounts_changed(self) -> None:
        self.subscribers.tell_tray(AccountsChanged())

    @contextmanager
    def _reacting(self) -> Iterator[None]:
        """Whatever goes wrong, the caller goes on and the effects are carried out."""
        try:
            yield
        except TrayaggError as error:
            self._tell(str(error))
        except Exception:
            self.fault()
        self.presenter.rearm()

    def _strays(self) -> list[tuple[Item, float | None]] | None:
        """What the history says is still to come, but the engine does not have."""
        find = self.engine.find
        return self.history.ask(lambda store: [it for it in store.pending() if not find(it[0].id)])

    def _restore_pause(self) -> None:
        paused = self.history.ask(lambda store: store.note("paused"))
        self.engine.pause(float(paused or 0), time.time())

    def _restore(self) -> None:
        self.presenter.tick()  # so that the history knows all that the engine does
        strays = self._strays()
        self._restore_later = strays is None
        self.engine.restore(strays or (), time.time())

    def _show_clusters(self) -> None:
        with self._reacting():
            self.engine.pending.send_clusters(time.time())
            self.presenter.tick()

    def _configure(self) -> None:
        self.engine.configure(self.live_settings.settings, time.time())
        self.retention.settings_changed()
        self.presenter.rearm()
        self._poll_accounts()
        self.subscribers.tell_tray(SettingsChanged())

    def _poll_accounts(self) -> None:
        accounts = self.live_settings.settings.accounts
        if accounts and not self.poller:
            from trayagg.accounts.poller import Poller  # only those with accounts pay for it

            self.poller = Poller(self)
        if self.poller:
            self.poller.configure(accounts)

    def _tell(self, text: str) -> None:
        opening = {DEFAULT_ACTION: lambda: self.show(PageName.HISTORY)}
        self.presenter.notice("trayagg needs your attention", text, opening)
