"""Wires the service's parts together, starts them and stops them."""

import asyncio
import math
import os
import time
from collections.abc import Callable

from trayagg.core.engine.engine import Engine
from trayagg.core.model.toast import Hold
from trayagg.core.policy.codes import RecentCodes
from trayagg.desktops.base import Desktop
from trayagg.history.rows import View
from trayagg.ipc.protocol import AccountsChanged, PanelCame, SettingsChanged, Status
from trayagg.service.accounts import Accounts
from trayagg.service.actions.corrections import Corrector
from trayagg.service.actions.groups import GroupChanges
from trayagg.service.actions.items import ItemActions
from trayagg.service.actions.learning import Learner
from trayagg.service.actions.muting import MutedGroups
from trayagg.service.actions.quiet import QuietActions
from trayagg.service.actions.toasts import ToastActions
from trayagg.service.control.handlers import Handlers
from trayagg.service.control.subscribers import Subscribers
from trayagg.service.display.fallback import Fallback
from trayagg.service.display.own_toasts import OwnToasts
from trayagg.service.display.presenter import Presenter
from trayagg.service.first_start import FirstStart
from trayagg.service.host import ServiceHost
from trayagg.service.intake import Intake
from trayagg.service.live_senders import LiveSenders
from trayagg.service.live_settings import LiveSettings
from trayagg.service.programs.commands import RuleCommands
from trayagg.service.programs.sounds import RuleSounds
from trayagg.service.recovery import Recovery
from trayagg.service.storage.background_jobs import BackgroundJobs
from trayagg.service.storage.last_call import LastCall
from trayagg.service.storage.pictures import Pictures
from trayagg.service.storage.repairs import Repairs
from trayagg.service.storage.retention import Retention
from trayagg.service.storage.writer import HistoryWriter
from trayagg.service.troubles import Troubles
from trayagg.service.unrecorded import Unrecorded
from trayagg.system.app_profiles import load_reader
from trayagg.system.paths import Paths
from trayagg.system.user_names import with_names

_LAST_TOAST = 3.0  # seconds that quitting waits for it to be drawn


class Service:
    """A part that must call one that is built after it is given a function for that."""

    def __init__(
        self,
        paths: Paths,
        desktop: Callable[[ServiceHost], Desktop],
        *,
        tray_expected: bool = False,
    ) -> None:
        self.ended, self.replicas_end = asyncio.Event(), False
        self._keep_waiting = False
        subscribers = self.subscribers = Subscribers(self.status, self._desktop_changed)
        troubles = self._troubles = Troubles(lambda text: own.warn(text), subscribers.changed)
        settings = self._settings = LiveSettings(paths, troubles, self._configure)
        engine = self.engine = Engine(with_names(settings.current), time.time())
        history = self.history = HistoryWriter(
            paths,
            troubles,
            subscribers.history_changed,
            lost=self._show_clusters,
            back=lambda: self._repairs.salvage(),
            give_up=engine.discard,
        )
        jobs = self.jobs = BackgroundJobs(history, subscribers.history_changed)
        self.retention = Retention(paths, history, jobs, settings)
        pictures = self._pictures = Pictures(paths, engine.find)
        self._muted = MutedGroups(engine, jobs, settings.current)
        senders = self._senders = LiveSenders()
        codes = self._codes = RecentCodes()
        self._sounds, self._commands = RuleSounds(troubles), RuleCommands(troubles)
        unrecorded = self._unrecorded = Unrecorded(engine.is_pending, history, troubles)
        presenter = self.presenter = Presenter(
            engine, history, senders, self._sounds, self._engine_changed, lambda: recovery.fault()
        )
        own: OwnToasts = OwnToasts(engine, presenter, subscribers.summon_tray)
        quiet = self._quiet = QuietActions(engine, history, settings)
        recovery: Recovery = Recovery(engine, history, presenter, senders, troubles, own, quiet)
        self._recovery = recovery
        self._repairs: Repairs = Repairs(paths, history, jobs, troubles, recovery.restore)
        reader, problems = load_reader(paths.config_folder)
        troubles.report("profiles", " ".join(problems) or None)
        self._last_call = LastCall(paths)
        intake = Intake(
            engine,
            history,
            senders,
            codes,
            self._commands,
            reader,
            settings,
            pictures,
            unrecorded,
            self._last_call,
            recovery.fault,
        )
        learner = Learner(engine, history, settings, own)
        items = ItemActions(engine, history, senders)
        groups = GroupChanges(engine, history, jobs, senders, self.retention, items)
        toasts = ToastActions(engine, history, groups, items, settings, subscribers, own, learner)
        fallback = Fallback(paths, subscribers, toasts.closed, tray_expected=tray_expected)
        presenter.may_print = fallback.prints
        host = self.host = ServiceHost(
            engine,
            intake,
            groups,
            toasts,
            troubles,
            recovery,
            fallback=fallback,
            desktop_changed=self._desktop_changed,
            desktop_ended=lambda: self.quit(keep_waiting=True),
            panel_came=self._panel_came,
            accounts_changed=self._accounts_changed,
        )
        self.desktop = desktop(host)
        self._accounts = Accounts(host)
        self.handle = Handlers(
            engine=engine,
            presenter=presenter,
            history=history,
            jobs=jobs,
            settings=settings,
            host=host,
            desktop=self.desktop,
            groups=groups,
            items=items,
            quiet=quiet,
            learner=learner,
            codes=codes,
            accounts=self._accounts,
            corrector=Corrector(reader, paths.config_folder),
            first_start=FirstStart(history, reader, own),
            status=self.status,
            tell_tray=subscribers.summon_tray,
            toast_drawn=fallback.drawn,
            quit=self.quit,
        )

    async def start(self) -> None:
        self.history.follow_file()
        self._quiet.restore()
        self.desktop.configure(self._settings.current.holds)
        await self.desktop.start()
        # Only the desktop knows how a toast must look, and whether the screen is locked.
        self._desktop_changed()
        self._recovery.restore()
        self.presenter.begin(self.desktop)
        self._unrecorded.tell_of_earlier()
        self._repairs.start()
        self._accounts.configure(self._settings.current.accounts)

    async def stop(self) -> None:
        self._repairs.stop()
        self.retention.stop()
        await self._accounts.stop()
        await self.desktop.stop_receiving(for_good=self.replicas_end)
        unstored = set(filter(self.engine.is_pending, self.history.unstored()))
        if unstored:  # the next start may be after a logout, and not find them
            self.engine.flush(time.time())
        elif self._keep_waiting:
            self.presenter.show_what_cannot_wait()
        else:
            self._show_clusters()
        await self.presenter.drain(_LAST_TOAST)
        self._senders.close_all()
        await self.desktop.stop()
        self.jobs.finish()
        unseen = filter(lambda it: self._keep_waiting or self.engine.is_pending(it), unstored)
        self.history.close(waiting=set(unseen))
        self._pictures.close()
        self._last_call.close()
        if self.replicas_end or not self._keep_waiting:  # or a replica's service needs the copy
            self._settings.close()
        await asyncio.gather(self._commands.stop(), self._sounds.stop())

    def end(self, keep_waiting: bool) -> None:
        """`keep_waiting` is for a possible logout, at which nobody would see a toast."""
        self._keep_waiting |= keep_waiting
        self.ended.set()

    def quit(self, keep_waiting: bool = False) -> None:
        """Unlike a signal, this ends the replicas too."""
        self.replicas_end = True
        self.end(keep_waiting)

    def beat(self) -> None:
        """The one wake-up of an idle service. It also notices a suspend or a new clock."""
        now = time.time()
        self.subscribers.beat()
        self._settings.refresh()
        self.history.follow_file()
        if self.history.available():
            self._recovery.history_is_back()
            self._repairs.salvage()
            self.retention.run_due()
        self._repairs.inspect_if_due()
        self.presenter.tick()
        self._pictures.remove_unused()
        self._senders.expire(now)
        self._codes.current(now)
        self._troubles.expire()

    def status(self) -> Status:
        engine, stretch = self.engine.summary(), self._quiet.next_quiet_hours()
        start, end = stretch or (None, math.inf)
        return Status(
            pid=os.getpid(),
            mode=self.desktop.mode,
            waiting=engine.waiting,
            unread=self.history.ask(lambda store: store.count(View.UNREAD)) or 0,
            muted=self.history.ask(lambda store: store.count_muted()) or 0,
            quiet=bool(engine.holds),
            held_by=engine.holds,
            paused=Hold.PAUSE in engine.holds,
            paused_until=engine.paused_until if 0 < engine.paused_until < math.inf else None,
            silent=engine.silent,
            quiet_hours_near=stretch is not None,
            quiet_hours_end=end if end < math.inf else None,
            quiet_hours_skipped=start is not None and start < engine.skipped_until,
            snoozed=engine.snoozed,
            codes=len(self._codes.current(time.time())),
            desktop=self.desktop.description,
            troubles=self._troubles.current,
            tray=self.subscribers.tray is not None,
        )

    def _desktop_changed(self) -> None:
        self.engine.set_traits(self.desktop.traits)
        self.subscribers.changed()

    def _engine_changed(self) -> None:
        self._unrecorded.update()
        self.subscribers.changed()

    def _panel_came(self) -> None:
        self.subscribers.tell_tray(PanelCame())

    def _accounts_changed(self) -> None:
        self.subscribers.tell_tray(AccountsChanged())

    def _show_clusters(self) -> None:
        with self._recovery.guarded():
            self.engine.send_clusters(time.time())

    def _configure(self) -> None:
        settings = self._settings.current
        self.engine.configure(with_names(settings), time.time())
        self._muted.configure(settings)
        self.desktop.configure(settings.holds)
        self._accounts.configure(settings.accounts)
        self.subscribers.tell_tray(SettingsChanged())
