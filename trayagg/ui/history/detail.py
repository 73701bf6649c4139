"""The selected group: its notifications, what became of each, and what can be done with it."""

import time
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedLayout, QToolButton, QWidget

from trayagg.core.language import _, ngettext
from trayagg.core.model.text import cut, strip_isolates
from trayagg.core.toasts.summaries import counted
from trayagg.history.reader import History
from trayagg.history.rows import Group, Record
from trayagg.ui.history import people
from trayagg.ui.history.actions import GroupActions
from trayagg.ui.history.captions import line_of, state_of, title_of, who_of
from trayagg.ui.history.groups import GroupList
from trayagg.ui.history.key_list import with_key
from trayagg.ui.history.sender_bar import SenderBar
from trayagg.ui.history.transcript import Transcript, parts_of
from trayagg.ui.style.pictures import app_face
from trayagg.ui.style.words import literal
from trayagg.ui.widgets.controls import Empty, OneLine, Portrait, button, label, tool
from trayagg.ui.widgets.layout import STRETCH, column, divider, frame, row, with_role
from trayagg.ui.widgets.window import Window

_STEP, _MOST_RECORDS = 30, 1000


class _Excerpt(NamedTuple):
    records: list[Record]  # newest first
    elsewhere: int  # notifications in the other groups of its conversation


class Detail(QWidget):
    def __init__(self, window: Window, groups: GroupList, actions: GroupActions) -> None:
        super().__init__()
        self._window, self._groups, self._actions = window, groups, actions
        self._lookup = window.link.lookup(self)
        self._group: Group | None = None
        self._records: list[Record] = []
        self._limit, self._filtered, self._whole = _STEP, True, False
        self._has_earlier = False
        self._people: list[people.Offer] = []
        self._portrait = Portrait(38)
        self.title, self.facts = label("", "", 1.25, bold=True), OneLine("", "muted")
        self.transcript, self.empty = Transcript(), Empty()
        self._sender = SenderBar(window)
        self.reply = self._sender.reply
        self._build()
        self.transcript.more_wanted.connect(self._show_more)
        actions.copy_wanted.connect(self._copy)
        for change in (groups.picked, groups.updated):
            change.connect(self._update)
        window.bind("R", self._sender.start_reply)
        window.bind("W", self._show_conversation)
        window.bind("S", self._snooze.click)
        window.bind("M", self._mute.click)
        self._update()

    def _build(self) -> None:
        actions = self._actions
        self._open = button(_("Open"), actions.open.trigger, icon="open")
        self._snooze = tool("snoozed", with_key(_("Snooze"), "S"), actions.snoozes)
        self._mute = tool("mute", with_key(_("Mute"), "M"), actions.mutes)
        marks = map(_action_tool, (actions.read, actions.pin))
        others = map(_action_tool, (actions.rule, actions.copy, actions.delete))
        tools = (*marks, self._snooze, self._mute, *others)
        self._toolbar = frame(row(self._open, STRETCH, *tools, gap=2, margins=(18, 10, 12, 0)))
        self.let_through = button("", lambda: self._people[0].act(), "link")
        about = column(self.title, self.facts, row(self.let_through, STRETCH), gap=2)
        heading = row(self._portrait, about, gap=12)
        heading.setContentsMargins(18, 14, 18, 14)
        self._pages = QStackedLayout()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(
            frame(column(heading, divider(), self.transcript, self._sender, gap=0))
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
        elif count := len(selected):
            title = ngettext("{count:,} group selected", "{count:,} groups selected", count)
            advice = _("The buttons above act on all of them.")
            self.empty.say("checks", title.format(count=count), advice)
        elif self._groups.rows.groups:
            advice = _("Choose a group to read it. Press E to go through them, or ? for all keys.")
            self.empty.say("all", _("Nothing selected"), advice)
        self.empty.setVisible(not self._group and bool(self._groups.rows.groups))

    def describe(self) -> None:
        if not (group := self._group):
            return
        app = group.newest.meaning.app_name
        self._portrait.set_face(app_face(group.newest))
        opens = _("List these mails") if group.folded else _("Open in {app}")
        self._open.setText(literal(opens.format(app=cut(app, 18))))
        self.title.setText(cut(" ".join(title_of(group).split()), 120))
        facts = (
            who_of(group),
            app,
            _("Pinned") if group.pinned else "",
            state_of(group, time.time()),
            self._actions.mutes.state_of(group),
            "" if group.folded else counted(group.count, "notification"),
        )
        self.facts.setText(" · ".join(filter(None, facts)))
        self._people = people.offers(self._window, group)
        self.let_through.setText(literal(self._people[0].text) if self._people else "")
        self.let_through.setVisible(bool(self._people))

    @property
    def _search(self) -> str:
        """What the notifications on show are narrowed to."""
        return self._groups.query.search.strip() if self._filtered else ""

    def _switch_to(self, group: Group | None) -> None:
        earlier, self._group = self._group, group
        self._sender.set_group(group)
        if (earlier and earlier.id) != (group and group.id):
            self._lookup.cancel()
            self._limit, self._filtered, self._whole, self._records = _STEP, True, False, []

    def _fetch(self) -> None:
        if group := self._group:
            question = partial(_read_page, group, self._limit, self._search, self._whole)
            self._lookup.ask(question, partial(self._fetched, group))

    def _fetched(self, group: Group, page: _Excerpt) -> None:
        self._records = page.records[::-1]
        count = group.count + (page.elsewhere if self._whole else 0) - len(page.records)
        self._has_earlier = count > 0
        if count <= 0:
            count = 0 if self._whole else page.elsewhere
            more = ngettext(
                "Show the whole conversation ({count:,} more)",
                "Show the whole conversation ({count:,} more)",
                count,
            )
        elif self._search:
            more = ngettext("Also show {count:,} other", "Also show the {count:,} others", count)
        elif self._limit < _MOST_RECORDS:
            more = ngettext("Show earlier ({count:,})", "Show earlier ({count:,})", count)
        else:
            more = ngettext(
                "Search or export to see {count:,} earlier one",
                "Search or export to see the {count:,} earlier ones",
                count,
            )
        more, search = more.format(count=count) if count else "", self._groups.query.search.strip()
        self.transcript.set_records(self._records, more, search, group.lead.id)

    def _show_more(self) -> None:
        if not self._has_earlier:
            self._whole, self._filtered = True, False
        if self._search:
            self._filtered = False
        else:
            self._limit = min(max(self._limit, len(self._records)) + 3 * _STEP, _MOST_RECORDS)
        self._fetch()

    def _show_conversation(self) -> None:
        self._whole, self._filtered = True, False
        self._show_more()

    def _copy(self) -> None:
        if self.transcript.textCursor().hasSelection() and self._group:
            self.transcript.copy()
            return
        lines = [parts_of(record.item) for record in self._records] or [
            (title_of(group), line_of(group, named=True)) for group in self._groups.selected
        ]
        text = "\n".join(": ".join(filter(None, each)) for each in lines)
        self._window.copy(strip_isolates(text))


def _read_page(group: Group, limit: int, search: str, whole: bool, history: History) -> _Excerpt:
    if group.folded:
        return _Excerpt(history.records_among(group.folded, limit), 0)
    counts = history.conversation(group)
    elsewhere = sum(counts.values()) - group.count
    if search:
        return _Excerpt(history.records_matching(group.id, search, limit), elsewhere)
    if whole:
        return _Excerpt(history.records_among(counts, limit), elsewhere)
    if group.important:  # the line that its row shows has to be there
        limit = max(limit, min(history.count_from(group.id, group.important.id), _MOST_RECORDS))
    return _Excerpt(history.records_of(group.id, limit), elsewhere)


def _action_tool(action: QAction) -> QToolButton:
    made = tool("check", "")  # its action gives it the icon and the name
    made.setDefaultAction(action)
    return made
