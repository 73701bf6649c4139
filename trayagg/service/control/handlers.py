"""What the service does for each command of `ipc/protocol.py`."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import assert_never

import msgspec

from trayagg.core.engine.engine import Engine
from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import DEFAULT_ACTION
from trayagg.core.model.parse import recorded
from trayagg.core.policy.codes import RecentCodes
from trayagg.core.policy.habits import Habit
from trayagg.core.settings import schema
from trayagg.core.settings.account import Account
from trayagg.core.settings.tables import Settings
from trayagg.desktops import platforms
from trayagg.desktops.base import Desktop, Host
from trayagg.ipc import protocol
from trayagg.service.accounts import Accounts
from trayagg.service.actions.corrections import Corrector
from trayagg.service.actions.groups import GroupChanges
from trayagg.service.actions.items import ItemActions
from trayagg.service.actions.learning import Learner
from trayagg.service.actions.quiet import QuietActions
from trayagg.service.display.presenter import Presenter
from trayagg.service.first_start import FirstStart
from trayagg.service.live_settings import LiveSettings
from trayagg.service.storage.background_jobs import BackgroundJobs
from trayagg.service.storage.writer import HistoryWriter
from trayagg.system.display import live_displays


@dataclass(kw_only=True)
class Handlers:
    engine: Engine
    presenter: Presenter
    history: HistoryWriter
    jobs: BackgroundJobs
    settings: LiveSettings
    host: Host
    desktop: Desktop
    groups: GroupChanges
    items: ItemActions
    quiet: QuietActions
    learner: Learner
    corrector: Corrector
    codes: RecentCodes
    accounts: Accounts
    first_start: FirstStart
    status: Callable[[], protocol.Status]
    tell_tray: Callable[[protocol.OpenPage], bool]
    toast_drawn: Callable[[int], None]
    quit: Callable[[bool], None]

    async def __call__(self, command: protocol.AnyCommand) -> protocol.Response:
        self.settings.refresh()
        response = await self._run(command)
        self.presenter.tick()  # whoever asked may look at the history next
        return response

    async def _run(self, command: protocol.AnyCommand) -> protocol.Response:
        now, settings = time.time(), self.settings.current
        match command:
            case protocol.Ping():
                pass
            case protocol.Quit(keep_waiting):
                self.quit(keep_waiting)
            case protocol.GetDisplays():
                return command.answer(live_displays())
            case protocol.GetStatus():
                await self.jobs.settle()
                self.presenter.tick()
                return command.answer(self.status())
            case protocol.ShowPage(page, token):
                return command.answer(self.tell_tray(protocol.OpenPage(page, token)))
            case protocol.Send(notification):
                self.host.receive(recorded(notification))
            case protocol.Flush() if self.engine.traits.lowest_urgency:
                raise TrayaggError(E_("your desktop's Do Not Disturb would hide the toasts"))
            case protocol.Flush():
                self.engine.flush(now)
                await self.presenter.drain(1)
            case protocol.Pause(seconds, silent):
                self.quiet.pause(seconds, silent=silent)
            case protocol.SkipQuietHours(skip):
                self.quiet.skip_quiet_hours(skip=skip)
            case protocol.ResumeDesktop():
                await self.desktop.resume()
            case protocol.MarkRead(groups, in_view):
                await (self.groups.view(groups) if in_view else self.groups.read(groups))
            case protocol.MarkAllRead(app):
                await self.groups.read_all(app)
            case protocol.ReadWithUndo(some, app):
                return command.answer(await self.groups.read_with_undo(some, app))
            case protocol.UndoRead(at):
                await self.groups.undo_read(at)
            case protocol.PinGroups(groups, pinned):
                await self.groups.pin(groups, pinned=pinned)
            case protocol.MarkUnread(groups):
                await self.groups.unread(groups)
            case protocol.SnoozeGroups(groups, span):
                await self.groups.snooze(groups, span)
            case protocol.DeleteGroups(groups):
                await self.groups.delete(groups)
            case protocol.DeleteApp(app):
                await self.groups.delete_app(app)
            case protocol.OpenGroup(group, token):
                found = await self.groups.find(group)
                self.items.open_stored(found.newest.id, DEFAULT_ACTION, token)
                await self.groups.read([found.id])
            case protocol.IsLive(item):
                return command.answer(self.items.is_live(item))
            case protocol.Correct(item, correction, on):
                self.corrector.correct(self.items.stored(item), correction, on=on)
            case protocol.GetCorrections(item):
                return command.answer(self.corrector.made(self.items.stored(item)))
            case protocol.GetCase(item):
                return command.answer(self.corrector.case(self.items.stored(item)))
            case protocol.Act(item, action, token):
                self.items.open_stored(item, action, token)
            case protocol.SendReply(item, text):
                if not self.items.reply(item, text):
                    raise TrayaggError(E_("its app can no longer take a reply"))
            case protocol.GetCodes():
                return command.answer(self.codes.current(now))
            case protocol.AnswerOffer(habit, accepted):
                self.learner.answer(msgspec.convert(habit, Habit), accepted=accepted)
            case protocol.GetSettings():
                return command.answer(schema.dump(settings))
            case protocol.Configure(tables):
                self.settings.save(schema.load(Settings, schema.dump(settings) | tables))
            case protocol.StartAtLogin(on):
                from trayagg.system import autostart

                if on is not None:
                    autostart.switch(on)
                return command.answer(autostart.is_on())
            case protocol.GetSetup():
                return command.answer(await asyncio.to_thread(platforms.setup))
            case protocol.Greet():
                return command.answer(self.first_start.greet(settings, self.desktop.mode))
            case protocol.ShowSample():
                self.first_start.show_sample()
            case protocol.GetHealth():
                return command.answer(self.accounts.health())
            case protocol.TryAccount(account, secret):
                from trayagg.accounts.fetcher import try_account

                return command.answer(await try_account(schema.load(Account, account), secret))
            case protocol.SetSecret(account, secret):
                await self.accounts.set_secret(schema.load(Account, account), secret)
            case protocol.RefreshAccount(name):
                self.accounts.refresh(name)
            case protocol.ToastDrawn(toast_id):
                self.toast_drawn(toast_id)
            case protocol.ToastActed(toast_id, action):
                self.host.toast_acted(toast_id, action)
            case protocol.ToastReplied(toast_id, text):
                self.host.toast_replied(toast_id, text)
            case protocol.ToastClosed(toast_id, reason):
                self.host.toast_closed(toast_id, reason)
            case _:
                assert_never(command)
        return protocol.Response()
