"""What the service does for each command of `ipc/protocol.py`."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import assert_never

import msgspec

from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import DEFAULT_ACTION, Item
from trayagg.core.model.parse import recorded
from trayagg.core.model.toast import Closed, Traits
from trayagg.core.policy.habits import Habit
from trayagg.core.policy.rules import muting_rule
from trayagg.core.settings import schema
from trayagg.core.settings.account import Account
from trayagg.core.settings.tables import Settings
from trayagg.core.toasts.compose import compose
from trayagg.core.toasts.sample import busy_channel
from trayagg.core.toasts.summaries import explain_wait
from trayagg.history import erasing
from trayagg.history.store import Store
from trayagg.ipc import protocol
from trayagg.service.app import Service

_GROUPS_PER_STEP = 200


class Handlers:
    def __init__(self, service: Service) -> None:
        self._service = service

    async def __call__(self, command: protocol.AnyCommand) -> protocol.Response:
        self._service.live_settings.refresh()
        response = await self._run(command)
        self._service.presenter.tick()
        return response

    async def _run(self, command: protocol.AnyCommand) -> protocol.Response:
        service, now = self._service, time.time()
        match command:
            case protocol.Ping():
                pass
            case protocol.Quit():
                service.end(replicas_too=True)
            case protocol.GetStatus():
                await service.history.jobs.settle()
                service.presenter.tick()
                return command.answer(service.status())
            case protocol.ShowPage(page, token):
                return command.answer(service.show(page, token))
            case protocol.Send(notification):
                service.receive(recorded(notification))
            case protocol.Flush():
                service.engine.pending.flush(now)
                service.presenter.tick()
                await service.presenter.drain(1)
            case protocol.Pause(seconds):
                until = math.inf if seconds is None else now + seconds
                service.engine.pause(until, now)
                service.history.write(lambda store: store.set_note("paused", until))
            case protocol.ResumeDesktop():
                await service.desktop.resume()
            case protocol.MarkRead(groups, in_view):
                mark = service.actions.view if in_view else service.actions.read
                await self._for_groups(groups, mark)
            case protocol.MarkAllRead(app):
                await self._read_all(app)
            case protocol.MarkUnread(groups):
                await self._for_groups(groups, lambda store, some: store.mark_read(some, None))
            case protocol.SnoozeGroups(groups, span):
                await self._for_groups(groups, partial(service.actions.snooze, seconds=span))
            case protocol.DeleteGroups(groups):
                await self._delete(groups)
            case protocol.DeleteApp(app):
                await self._delete_app(app)
            case protocol.Mute(item, whole_app):
                rule = muting_rule(self._item(item), whole_app=whole_app)
                service.live_settings.add_rule(rule)
                return command.answer(schema.dump(rule))
            case protocol.IsLive(item):
                return command.answer(bool(service.senders.get(item)))
            case protocol.Act(item, action, token):
                found = self._item(item)
                if not service.actions.act(found, action, token):
                    raise TrayaggError(f"{found.meaning.app_name} left no way to open this")
                service.senders.gone([item], Closed.DISMISSED)
            case protocol.SendReply(item, text):
                if not service.actions.reply(item, text):
                    raise TrayaggError("its app can no longer take a reply")
            case protocol.GetCodes():
                return command.answer(service.codes.current(now))
            case protocol.AnswerOffer(habit, accepted):
                service.learner.answer(msgspec.convert(habit, Habit), accepted=accepted)
            case protocol.GetSettings():
                return command.answer(schema.dump(service.live_settings.settings))
            case protocol.Configure(tables):
                changed = schema.dump(service.live_settings.settings) | tables
                service.live_settings.save(schema.load(Settings, changed))
            case protocol.StartAtLogin(on):
                from trayagg.system import autostart

                if on is not None:
                    autostart.switch(on)
                return command.answer(autostart.is_on())
            case protocol.Greet():
                return command.answer(self._greet())
            case protocol.ShowSample():
                items = [Item(0, now, *service.reader.read(each)) for each in busy_channel()]
                toast = compose(service.engine.visible.new_id(), items, now, Traits())
                service.presenter.draw(toast)
            case protocol.GetHealth():
                return command.answer(service.poller.health() if service.poller else [])
            case protocol.TryAccount(account, secret):
                from trayagg.accounts.fetcher import try_account

                return command.answer(await try_account(schema.load(Account, account), secret))
            case protocol.SetSecret(account, secret):
                await self._set_secret(schema.load(Account, account), secret)
            case protocol.RefreshAccount(name):
                self._refresh_account(name)
            case protocol.ToastActed(toast_id, action):
                service.toast_acted(toast_id, action)
            case protocol.ToastReplied(toast_id, text):
                service.toast_replied(toast_id, text)
            case protocol.ToastClosed(toast_id, reason):
                service.toast_closed(toast_id, reason)
            case _:
                assert_never(command)
        return protocol.Response()

    async def _read_all(self, app: str | None) -> None:
        up_to = self._service.history.last_id

        def steps(store: Store) -> Iterator[None]:
            while groups := store.unread_groups(_GROUPS_PER_STEP, up_to, app):
                self._service.actions.read(store, groups)
                yield

        await self._service.history.jobs.run(steps)

    async def _delete(self, groups: list[int]) -> None:
        await self._for_groups(groups, self._erase)
        self._service.retention.tidy()

    async def _delete_app(self, app: str) -> None:
        def steps(store: Store) -> Iterator[None]:
            for ids in erasing.erase_app(store, app):
                self._service.engine.read(ids, time.time())
                self._service.senders.gone(ids, Closed.DISMISSED)
                yield

        await self._service.history.jobs.run(steps)
        self._service.retention.tidy()

    def _greet(self) -> bool:
        service = self._service
        if service.history.ask(lambda store: store.note("welcomed") is None):
            service.history.write(lambda store: store.set_note("welcomed", time.time()))
            window = service.live_settings.settings.timing.resolved.window
            opening = {DEFAULT_ACTION: lambda: service.show(protocol.PageName.HISTORY)}
            service.presenter.notice("trayagg is on", explain_wait(window), opening)
            return True
        return False

    async def _set_secret(self, account: Account, secret: str | None) -> None:
        from trayagg.accounts.call_thread import CallThread
        from trayagg.accounts.secrets import delete_secret, store_secret

        with CallThread() as worker:
            await worker.run(
                lambda: delete_secret(account) if secret is None else store_secret(account, secret)
            )
        self._refresh_account(account.name)

    def _refresh_account(self, name: str) -> None:
        if self._service.poller:
            self._service.poller.refresh(name)

    def _item(self, item_id: int) -> Item:
        service = self._service
        if item := service.history.ask(lambda store: store.item(item_id)):
            return item
        raise TrayaggError(f"there is no notification {item_id}")

    async def _for_groups(
        self, groups: list[int], change: Callable[[Store, list[int]], object]
    ) -> None:
        def steps(store: Store) -> Iterator[object]:
            if missing := set(groups).difference(store.existing_groups(groups)):
                raise TrayaggError(
                    f"there is no group {min(missing)}; `trayagg history` has the ids"
                )
            for start in range(0, len(groups), _GROUPS_PER_STEP):
                yield change(store, groups[start : start + _GROUPS_PER_STEP])

        await self._service.history.jobs.run(steps)

    def _erase(self, store: Store, groups: list[int]) -> None:
        self._service.actions.read(store, groups, snoozed_too=True)
        erasing.forget_threads(store, groups)
        erasing.erase(store, groups)
