"""What can be done to the selected groups, for the toolbar, the context menu and the keys."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from trayagg.core.language import _, ngettext
from trayagg.core.policy.rules import can_mute, rule_for_sender, rule_for_thread
from trayagg.core.settings.tables import Rule
from trayagg.core.settings.times import HOUR, MINUTE
from trayagg.history.rows import Group
from trayagg.ipc.protocol import (
    Act,
    DeleteGroups,
    MarkRead,
    MarkUnread,
    PinGroups,
    ReadWithUndo,
    SnoozeGroups,
    UndoRead,
)
from trayagg.ui.history import people
from trayagg.ui.history.corrections import CorrectionMenu
from trayagg.ui.history.groups import GroupList
from trayagg.ui.history.key_list import with_key
from trayagg.ui.history.muting import MuteMenu
from trayagg.ui.style import words
from trayagg.ui.style.icons import glyph
from trayagg.ui.style.words import literal
from trayagg.ui.widgets.activation import activation_token
from trayagg.ui.widgets.controls import tip
from trayagg.ui.widgets.menus import add_any_time, add_entry
from trayagg.ui.widgets.window import UNDO_MS, Window

_VIEWED_AFTER_MS = 400  # a group that the arrow keys merely pass has not been read


class GroupActions(QObject):
    copy_wanted = Signal()
    rule_wanted = Signal(object)
    unfold_wanted = Signal(object)

    def __init__(self, window: Window, groups: GroupList) -> None:
        super().__init__(window)
        self._window, self._link, self._groups = window, window.link, groups
        self._to_delete: list[Group] = []
        self._undo_timer = QTimer(self, singleShot=True, interval=UNDO_MS + 500)
        self._undo_timer.timeout.connect(self.finish_deleting)
        self._view_timer = QTimer(self, singleShot=True, interval=_VIEWED_AFTER_MS)
        self._view_timer.timeout.connect(self._viewed)
        self.snoozes, self.mutes = QMenu(_("Snooze"), window), MuteMenu(window, groups)
        self.open = self._action("open", _("Open"), "Ctrl+O", self._open)
        self.read = self._action("check", _("Mark read"), "U", self.toggle_read)
        self.pin = self._action("pinned", _("Pin"), "P", self.toggle_pin)
        self.copy = self._action("copy", _("Copy"), "Ctrl+C", lambda _all: self.copy_wanted.emit())
        self.rule = self._action("rule", _("Make a rule from this…"), "Ctrl+R", self._make_rule)
        self.delete = self._action("delete", _("Delete"), "Del", self.delete_groups)
        window.bind("E", self._read_and_go_on)
        self.menu = QMenu(window)
        self.menu.addActions([self.open, self.copy, self.read, self.pin])
        for menu, icon in ((self.snoozes, "snoozed"), (self.mutes, "mute")):
            menu.setIcon(glyph(icon))
            self.menu.addMenu(menu)
        self.menu.addAction(self.rule)
        self.corrections = CorrectionMenu(window, groups)
        self.menu.addMenu(self.corrections).setIcon(glyph("edit"))
        self.menu.addSeparator()
        self.menu.addAction(self.delete)
        self.snoozes.aboutToShow.connect(lambda: self.fill_snoozes(self.snoozes, groups.selected))
        self._people: list[QAction] = []
        self.menu.aboutToShow.connect(self._list_people)
        groups.entered_on.connect(self.open.trigger)
        groups.picked.connect(self._view_timer.start)
        for change in (groups.picked, groups.updated):
            change.connect(self._update)
        self._update()

    def toggle_read(self, groups: list[Group]) -> None:
        self._stop_viewing(groups)
        if all(group.read_at for group in groups):
            self._link.ask(MarkUnread(_ids(groups)))
        elif len(ids := _ids(groups)) > 1:
            self.read_with_undo(ReadWithUndo(ids))
        else:
            self._link.ask(MarkRead(ids))

    def read_with_undo(self, command: ReadWithUndo) -> None:
        def offer_undo(at: float) -> None:
            self._window.message_bar.say(_("Marked read"), partial(self._link.ask, UndoRead(at)))

        self._link.ask(command, offer_undo)

    def toggle_pin(self, groups: list[Group]) -> None:
        self._link.ask(PinGroups(_ids(groups), not all(group.pinned for group in groups)))

    def fill_snoozes(self, menu: QMenu, groups: list[Group]) -> None:
        menu.clear()
        snooze = partial(self._snooze, groups)
        spans = {
            _("For 15 minutes"): 15 * MINUTE,
            _("For 1 hour"): HOUR,
            _("For 3 hours"): 3 * HOUR,
            _("Until tomorrow"): words.until_morning(time.time()),
        }
        for text, seconds in spans.items():
            add_entry(menu, text, partial(snooze, seconds))
        add_any_time(menu, _("Snooze"), snooze)
        if any(group.snoozed_until for group in groups):
            add_entry(menu, _("Bring back now"), partial(snooze, 0))

    def delete_groups(self, groups: list[Group]) -> None:
        """The service's deleting is final, so until the undo has passed they are only hidden."""
        self.finish_deleting()
        self._stop_viewing(groups)
        self._to_delete = groups
        self._groups.hide_groups({group.id for group in groups})
        self._undo_timer.start()
        count = sum(group.count for group in groups)
        text = ngettext("Deleted {count:,} notification", "Deleted {count:,} notifications", count)
        self._window.message_bar.say(text.format(count=count), self._undo_deleting)

    def finish_deleting(self) -> None:
        self._undo_timer.stop()
        if groups := self._to_delete:
            self._to_delete = []

            def over(_result: object) -> None:
                self._groups.unhide_groups([group.id for group in groups])

            def failed(text: str) -> None:
                over(text)
                self._window.complain(text)

            self._link.ask(DeleteGroups(_ids(groups)), over, failed)

    def _action(
        self, icon: str, text: str, keys: str, act: Callable[[list[Group]], object]
    ) -> QAction:
        action = QAction(glyph(icon), text, self)
        action.setShortcut(QKeySequence(keys))
        _name(action, text)
        action.triggered.connect(lambda: act(self._groups.selected))
        self._window.addAction(action)
        return action

    def _update(self) -> None:
        selected = self._groups.selected
        for action in (self.read, self.pin, self.copy, self.delete, self.snoozes.menuAction()):
            action.setEnabled(bool(selected))
        for action in (self.open, self.rule, self.corrections.menuAction()):
            action.setEnabled(len(selected) == 1)
        self.mutes.menuAction().setEnabled(
            len(selected) == 1 and can_mute(selected[0].newest.meaning)
        )
        read = all(group.read_at for group in selected)
        _name(self.read, _("Mark unread") if read else _("Mark read"))
        self.read.setIcon(glyph("unread" if read else "check"))
        _name(self.pin, _("Unpin") if all(group.pinned for group in selected) else _("Pin"))

    def _stop_viewing(self, groups: list[Group]) -> None:
        """What the user has decided for a group is not undone by its having been selected."""
        if {group.id for group in groups} & {group.id for group in self._groups.selected}:
            self._view_timer.stop()

    def _viewed(self) -> None:
        """A fold holds more than a look can take in."""
        match self._groups.selected:
            case [group] if self._groups.isVisible() and not (
                group.read_at or group.snoozed_until or group.folded
            ):
                self._link.ask(MarkRead([group.id], in_view=True))

    def _read_and_go_on(self) -> None:
        if not (selected := self._groups.selected):
            self._groups.step(1)
            return
        if len(ids := _ids([group for group in selected if not group.read_at])) > 1:
            self.read_with_undo(ReadWithUndo(ids))
        elif ids:
            self._link.ask(MarkRead(ids, in_view=True))
        self._groups.go_on()

    def _open(self, groups: list[Group]) -> None:
        if groups[0].folded:
            self.unfold_wanted.emit(groups[0])
        else:
            self._link.ask(Act(groups[0].newest.id, token=activation_token()))

    def _snooze(self, groups: list[Group], seconds: float) -> None:
        self._stop_viewing(groups)
        self._link.ask(SnoozeGroups(_ids(groups), seconds))
        if seconds:
            now = time.time()
            text = _("Snoozed until {moment}").format(moment=words.moment(now + seconds, now))
            self._window.message_bar.say(text)

    def _list_people(self) -> None:
        for old in self._people:
            self.menu.removeAction(old)
            old.deleteLater()
        selected = self._groups.selected
        offers = people.offers(self._window, selected[0]) if len(selected) == 1 else []
        self._people = [add_entry(self.menu, literal(text), act) for text, act in offers]
        self.menu.insertActions(self.rule, self._people)

    def _make_rule(self, groups: list[Group]) -> None:
        item = groups[0].newest
        if groups[0].folded:
            self.rule_wanted.emit(rule_for_sender(item))
        elif can_mute(item.meaning):
            self.rule_wanted.emit(rule_for_thread(item))
        else:
            self.rule_wanted.emit(Rule(app=item.meaning.app, kind=item.meaning.kind))

    def _undo_deleting(self) -> None:
        self._undo_timer.stop()
        if spared := self._to_delete:
            self._to_delete = []
            self._groups.unhide_groups([group.id for group in spared])
            self._groups.bring_back(spared[0].id)


def _ids(groups: list[Group]) -> list[int]:
    return list(dict.fromkeys(each for group in groups for each in group.ids))


def _name(action: QAction, text: str) -> None:
    action.setText(text)
    action.setToolTip(tip(with_key(text, action.shortcut().toString())))
