"""The selected group: its notifications, what became of each, and what can be done with it."""

import time
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QMenu, QSizePolicy, QStackedLayout, QToolButton, QWidget

from trayagg.core.model.grouping import total_of
from trayagg.core.model.notification import DEFAULT_ACTION, REPLY_ACTION, Action
from trayagg.core.model.text import cut, strip_isolates
from trayagg.core.toasts.summaries import counted
from trayagg.history.reader import History
from trayagg.history.rows import Group, Record
from trayagg.ipc.protocol import Act, IsLive, SendReply
from trayagg.ui.client.background import ignore
from trayagg.ui.history import people
from trayagg.ui.history.actions import GroupActions
from trayagg.ui.history.groups import GroupList
from trayagg.ui.history.rows import state_of
from trayagg.ui.history.transcript import Transcript, parts_of
from trayagg.ui.style.pictures import app_face
from trayagg.ui.widgets.activation import activation_token
from trayagg.ui.widgets.controls import Empty, OneLine, Portrait, button, tool
from trayagg.ui.widgets.layout import STRETCH, column, divider, frame, refill, row, with_role
from trayagg.ui.widgets.menus import add_entry, literal
from trayagg.ui.widgets.window import Window

_STEP, _MOST_RECORDS = 30, 1000
_MOST_BUTTONS = 3


class Detail(QWidget):
    def __init__(self, window: Window, groups: GroupList, actions: GroupActions) -> None:
        super().__init__()
        self._window, self._link, self._groups, self._actions = window, window.link, groups, actions
        self._lookup = window.link.lookup(self)
        self._group: Group | None = None
        self._records: list[Record] = []
        self._limit, self._filtered = _STEP, True
        self._offered: tuple[int, tuple[Action, ...]] = 0, ()
        self._drafts: dict[int, str] = {}
        self._people: list[people.Offer] = []
        self._portrait = Portrait(38)
        self.title, self.facts = OneLine("", "", 1.25, bold=True), OneLine("", "muted")
        self.transcript, self.empty = Transcript(), Empty()
        self._build()
        self.transcript.more_wanted.connect(self._show_more)
        actions.copy_wanted.connect(self._copy)
        for change in (groups.picked, groups.updated):
            change.connect(self._update)
        window.bind("R", self.reply.setFocus)
        window.bind("S", self._snooze.click)
        window.bind("M", self._mute.click)
        self._update()

    def _build(self) -> None:
        actions = self._actions
        self._open = button("Open", actions.open.trigger, icon="open")
        self._snooze = tool("snoozed", "Snooze (S)", actions.snoozes)
        self._mute = tool("mute", "Mute (M)", actions.mutes)
        others = map(_action_tool, (actions.rule, actions.copy, actions.delete))
        tools = (_action_tool(actions.read), self._snooze, self._mute, *others)
        self._toolbar = frame(row(self._open, STRETCH, *tools, gap=4, margins=(18, 10, 12, 0)))
        self.reply = QLineEdit(placeholderText="Write a reply")
        self.reply.setAccessibleName("Reply")
        self.reply.returnPressed.connect(self._send_reply)
        self._reply_bar = frame(row(self.reply, button("Send", self._send_reply, "primary")))
        self.reply.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._buttons = row()
        self.button_bar = frame(row(frame(self._buttons), STRETCH))
        controls = column(self.button_bar, self._reply_bar, margins=(18, 12, 18, 12))
        self._footer = frame(column(divider(), controls, gap=0))
        self.let_through = button("", lambda: self._people[0].act(), "link")
        about = column(self.title, self.facts, row(self.let_through, STRETCH), gap=2)
        heading = row(self._portrait, about, gap=12)
        heading.setContentsMargins(18, 14, 18, 14)
        self._pages = QStackedLayout()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(
            frame(column(heading, divider(), self.transcript, self._footer, gap=0))
        )
        with_role(self, "paper").setLayout(column(self._toolbar, self._pages, gap=0))

    def _update(self) -> None:
        selected = self._groups.selected
        self._toolbar.setVisible(bool(selected))
        self._open.setEnabled(len(selected) == 1)
        self._mute.setEnabled(self._actions.mutes.menuAction().isEnabled())
        self._pages.setCurrentIndex(int(len(selected) == 1))
        self._switch_to(selected[0] if len(selected) == 1 else None)
        if self._group:
            self.describe()
            self._lookup.when_free(self._fetch)
        elif selected:
            advice = "The buttons above act on all of them."
            self.empty.say("checks", f"{len(selected):,} groups selected", advice)
        elif self._groups.rows.groups:
            advice = "Choose a group to read it, and to see why it was shown or held."
            self.empty.say("all", "Nothing selected", advice)
        self.empty.setVisible(not self._group and bool(self._groups.rows.groups))

    def describe(self) -> None:
        if not (group := self._group):
            return
        app = group.newest.meaning.app_name
        self._portrait.set_face(app_face(group.newest))
        self._open.setText(literal(f"Open in {cut(app, 18)}"))
        self.title.setText(group.summary)
        crowd = f"{group.people:,} people" if group.people > 1 else ""
        state = state_of(group, time.time()), self._actions.mutes.state_of(group.newest)
        facts = app, *state, counted(group.count, "notification"), crowd
        self.facts.setText(" · ".join(filter(None, facts)))
        self._people = people.offers(self._window, group)
        self.let_through.setText(literal(self._people[0].text) if self._people else "")
        self.let_through.setVisible(bool(self._people))

    def _switch_to(self, group: Group | None) -> None:
        earlier, self._group = self._group, group
        if (earlier and earlier.id) != (group and group.id):
            if earlier:
                self._drafts[earlier.id] = self.reply.text()
            self.reply.setText(self._drafts.pop(group.id, "") if group else "")
            self._lookup.cancel()
            self._limit, self._filtered, self._records = _STEP, True, []
            self._offer(0, ())

    def _fetch(self) -> None:
        if not (group := self._group):
            return
        limit, search = self._limit, self._groups.query.search if self._filtered else ""

        def question(history: History) -> list[Record]:
            if search.strip():
                return history.records_matching(group.id, search, limit)
            return history.records_of(group.id, limit)

        self._lookup.ask(question, partial(self._fetched, group))
        self._link.ask(IsLive(group.newest.id), partial(self._found_live, group), ignore)

    def _fetched(self, group: Group, records: list[Record]) -> None:
        self._records, search = records[::-1], self._groups.query.search.strip()
        left_out, more = group.count - total_of(each.item for each in records), ""
        if left_out > 0 and search and self._filtered:
            more = f"Also show the {left_out:,} others"
        elif left_out > 0 and self._limit < _MOST_RECORDS:
            more = f"Show earlier ({left_out:,})"
        elif left_out > 0:
            more = f"Search or export to see the {left_out:,} earlier ones"
        self.transcript.set_records(self._records, more, search)

    def _show_more(self) -> None:
        if self._filtered and self._groups.query.search.strip():
            self._filtered = False
        else:
            self._limit = min(self._limit + 3 * _STEP, _MOST_RECORDS)
        self._fetch()

    def _found_live(self, group: Group, live: bool) -> None:
        if self._group and self._group.id == group.id:
            self._offer(group.newest.id, group.newest.notification.actions if live else ())

    def _offer(self, item: int, actions: tuple[Action, ...]) -> None:
        """The sender's own buttons, while it can still take them."""
        theirs = {key: text for key, text in actions if key != DEFAULT_ACTION}
        # A reply that is being written stays, even if it can no longer be sent.
        replies = theirs.pop(REPLY_ACTION, None) is not None or bool(self.reply.text())
        self._reply_bar.setVisible(replies)
        self.button_bar.setVisible(bool(theirs))
        self._footer.setVisible(replies or bool(theirs))
        earlier, self._offered = self._offered[1], (item, actions)
        if actions != earlier:
            refill(self._buttons, *self._make_buttons(list(theirs.items())))

    def _make_buttons(self, actions: list[Action]) -> list[QWidget]:
        first, rest = actions[:_MOST_BUTTONS], actions[_MOST_BUTTONS:]
        made: list[QWidget] = [
            button(cut(text, 20), partial(self._act, key)) for key, text in first
        ]
        if rest:
            made.append(more := tool("menu", "More of its buttons"))
            more.setMenu(menu := QMenu(more))
            for key, text in rest:
                add_entry(menu, literal(cut(text, 60)), partial(self._act, key))
        return made

    def _act(self, key: str) -> None:
        self._link.ask(Act(self._offered[0], key, activation_token()), lambda _: self._update())

    def _send_reply(self) -> None:
        if not (self._group and (text := self.reply.text().strip())):
            return
        group = self._group

        def failed(problem: str) -> None:
            if self._group and self._group.id == group.id:
                self.reply.setText(text)
            else:
                self._drafts[group.id] = text
            self._window.complain(problem)

        self.reply.clear()
        say = self._window.message_bar.say
        self._link.ask(SendReply(group.newest.id, text), lambda _: say("Reply sent"), failed)

    def _copy(self) -> None:
        if self.transcript.textCursor().hasSelection() and self._group:
            self.transcript.copy()
            return
        lines = [parts_of(record.item) for record in self._records] or [
            (group.summary, group.latest_line) for group in self._groups.selected
        ]
        text = "\n".join(": ".join(filter(None, each)) for each in lines)
        self._window.copy(strip_isolates(text))


def _action_tool(action: QAction) -> QToolButton:
    made = tool("check", "")  # its action gives it the icon and the name
    made.setDefaultAction(action)
    return made
