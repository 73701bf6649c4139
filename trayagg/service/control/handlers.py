"""The commands that the tray, the windows and the command line share."""

import inspect
import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import msgspec

from trayagg.core.model.errors import Check, TrayaggError
from trayagg.core.model.notification import DEFAULT_ACTION, Item
from trayagg.core.model.parse import recorded
from trayagg.core.model.toast import Closed, Traits
from trayagg.core.policy.codes import Code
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
from trayagg.ipc.client import Status
from trayagg.service.app import Service

_GROUPS_PER_STEP = 200


class Handlers:
    """Each public method is a command, and its parameters are the command's arguments."""

    def __init__(self, service: Service) -> None:
        self._service = service

    async def __call__(self, command: str, arguments: dict[str, Any]) -> object:
        if command.startswith("_") or not (handler := getattr(self, command, None)):
            raise TrayaggError(f"the running trayagg has no command {command}; restart it")
        self._service.live_settings.refresh()
        result = handler(**arguments)
        if inspect.isawaitable(result):
            result = await result
        self._service.presenter.tick()
        return result

    def ping(self) -> None:
        """Answers at once."""

    async def status(self) -> Status:
        await self.settle()
        self._service.presenter.tick()
        return self._service.status()

    async def settle(self) -> None:
        """Returns once the history shows all that has arrived."""
        await self._service.history.jobs.settle()

    def quit(self) -> None:
        self._service.end(replicas_too=True)

    def show(self, page: str, token: str | None = None) -> bool:
        """False if there is no display."""
        return self._service.show(page, token)

    def send(self, notification: dict[str, Any]) -> None:
        """Takes one line of a recording."""
        self._service.receive(recorded(notification))

    async def flush(self) -> None:
        self._service.engine.pending.flush(time.time())
        self._service.presenter.tick()
        await self._service.presenter.drain(1)

    def pause(self, seconds: float | None = None) -> None:
        """Until resumed, if no time is given."""
        until = math.inf if seconds is None else time.time() + seconds
        self._service.engine.pause(until, time.time())
        self._service.history.write(lambda store: store.set_note("paused", until))

    def resume(self) -> None:
        self.pause(0)

    async def resume_desktop(self) -> None:
        """Leave `watch` mode, if the desktop allows it now."""
        await self._service.desktop.resume()

    async def read(self, groups: list[int]) -> None:
        await self._for_groups(groups, self._service.actions.read)

    async def view(self, group: int) -> None:
        """Like `read`, but the newest one's buttons go on working: the user has them in view."""
        await self._for_groups([group], self._service.actions.view)

    async def read_all(self, app: str | None = None) -> None:
        up_to = self._service.history.last_id

        def steps(store: Store) -> Iterator[None]:
            while groups := store.unread_groups(_GROUPS_PER_STEP, up_to, app):
                self._service.actions.read(store, groups)
                yield

        await self._service.history.jobs.run(steps)

    async def unread(self, groups: list[int]) -> None:
        await self._for_groups(groups, lambda store, some: store.mark_read(some, None))

    async def snooze(self, groups: list[int], seconds: float) -> None:
        """0 brings them back now."""
        await self._for_groups(groups, partial(self._service.actions.snooze, seconds=seconds))

    async def delete(self, groups: list[int]) -> None:
        await self._for_groups(groups, self._erase)
        self._service.retention.tidy()

    async def delete_app(self, app: str) -> None:
        await self.settle()
        groups = self._service.history.ask(lambda store: erasing.groups_of_app(store, app))
        await self.delete(groups or [])
        self._service.history.write(lambda store: erasing.forget_app(store, app))

    def mute(self, item: int, whole_app: bool = False) -> dict[str, Any]:
        """Returns the rule that it put first."""
        rule = muting_rule(self._item(item), whole_app=whole_app)
        self._service.live_settings.add_rule(rule)
        return schema.dump(rule)

    def live(self, items: list[int]) -> list[int]:
        """Those whose senders' buttons still work."""
        return [item for item in items if self._service.senders.get(item)]

    def act(self, item: int, key: str = DEFAULT_ACTION, token: str | None = None) -> None:
        found = self._item(item)
        if not self._service.actions.act(found, key, token):
            raise TrayaggError(f"{found.meaning.app_name} left no way to open this")
        self._service.senders.gone([item], Closed.DISMISSED)

    def reply(self, item: int, text: str) -> None:
        if not self._service.actions.reply(item, text):
            raise TrayaggError("its app can no longer take a reply")

    def codes(self) -> list[Code]:
        return self._service.codes.current(time.time())

    def answer_offer(self, habit: dict[str, Any], accepted: bool) -> None:
        self._service.learner.answer(msgspec.convert(habit, Habit), accepted=accepted)

    def settings(self) -> dict[str, Any]:
        """As `schema.dump` gives them."""
        return schema.dump(self._service.live_settings.settings)

    def configure(self, changes: dict[str, Any]) -> None:
        """Replace some top-level tables of config.toml."""
        self._service.live_settings.save(schema.load(Settings, self.settings() | changes))

    def autostart(self, on: bool | None = None) -> bool:
        """Switch it, or only ask. Returns whether trayagg starts at login."""
        from trayagg.system import autostart

        if on is not None:
            autostart.switch(on)
        return autostart.is_on()

    def welcome(self) -> bool:
        """On the first start ever, explains the wait in a toast and returns true."""
        service = self._service
        if service.history.ask(lambda store: store.note("welcomed") is None):
            service.history.write(lambda store: store.set_note("welcomed", time.time()))
            window = service.live_settings.settings.timing.resolved.window
            opening = {DEFAULT_ACTION: lambda: service.show("history")}
            service.presenter.notice("trayagg is on", explain_wait(window), opening)
            return True
        return False

    def sample(self) -> None:
        """Show what a busy channel's toast looks like. Nothing is stored."""
        service, now = self._service, time.time()
        items = [Item(0, now, *service.reader.read(each)) for each in busy_channel()]
        toast = compose(service.engine.visible.new_id(), items, now, Traits())
        service.presenter.draw(toast)

    async def test_account(self, account: dict[str, Any], secret: str | None = None) -> Check:
        from trayagg.accounts.fetcher import try_account

        return await try_account(schema.load(Account, account), secret)

    async def set_secret(self, account: dict[str, Any], secret: str | None) -> None:
        """None removes it from the keyring."""
        from trayagg.accounts.call_thread import CallThread
        from trayagg.accounts.secrets import delete_secret, store_secret

        found = schema.load(Account, account)
        with CallThread() as worker:
            await worker.run(
                lambda: delete_secret(found) if secret is None else store_secret(found, secret)
            )
        self.refresh_account(found.name)

    def toast_acted(self, id: int, key: str, token: str | None = None) -> None:
        self._service.toast_acted(id, key, token)

    def toast_replied(self, id: int, text: str) -> None:
        self._service.toast_replied(id, text)

    def toast_closed(self, id: int, reason: int) -> None:
        self._service.toast_closed(id, Closed(reason))

    def accounts(self) -> Sequence[object]:
        """Each account's health."""
        return self._service.poller.health() if self._service.poller else []

    def refresh_account(self, name: str) -> None:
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
