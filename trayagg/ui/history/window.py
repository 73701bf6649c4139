"""The history window: a sidebar, the list of groups, and the selected one."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QSplitter, QStackedWidget, QWidget

from trayagg.core.language import _, ngettext
from trayagg.core.model.text import cut
from trayagg.history.rows import Query, View
from trayagg.ipc.protocol import Flush, MarkAllRead, MarkRead, PageName
from trayagg.ui.client.link import Link
from trayagg.ui.client.preferences import Preferences
from trayagg.ui.history.actions import GroupActions
from trayagg.ui.history.banners import Banners
from trayagg.ui.history.detail import Detail
from trayagg.ui.history.exporting import Export
from trayagg.ui.history.groups import GroupList
from trayagg.ui.history.side_panel import APP, INSIGHTS, SidePanel
from trayagg.ui.style.painting import glyph
from trayagg.ui.widgets.controls import Empty, button, label, tool
from trayagg.ui.widgets.layout import STRETCH, column, frame, row
from trayagg.ui.widgets.window import Window

if TYPE_CHECKING:
    from trayagg.ui.history.insights import Insights

_EMPTY = {
    View.ALL: ("No notifications yet", "They gather here as they arrive. Leave trayagg running."),
    View.UNREAD: ("All caught up", "Whatever you have read is under All."),
    View.WAITING: ("Nothing is waiting", "Notifications are here until their toast is shown."),
    View.SNOOZED: ("Nothing is snoozed", "Snooze a group, and its toast comes back later."),
}


class HistoryWindow(Window):
    rule_wanted = Signal(object)

    def __init__(self, link: Link, preferences: Preferences) -> None:
        super().__init__(link, preferences, "trayagg", QSize(1080, 700))
        self._lookup = link.lookup(self)
        self._items: tuple[int, ...] = ()  # the list keeps to these notifications' groups
        self.side = SidePanel(link)
        self.search = SearchField()
        self.groups, self.empty = GroupList(link), Empty()
        self.commands = GroupActions(self, self.groups)
        self.detail = Detail(self, self.groups, self.commands)
        self.banners, self.export = Banners(self), Export(self)
        self._build()
        self._connect()

    @cached_property
    def insights(self) -> "Insights":
        from trayagg.ui.history.insights import Insights

        self._pages.addWidget(page := Insights(self))
        return page

    def show_page(self, page: PageName, items: Sequence[int] = ()) -> None:
        """With `items`, it lists just their groups, whatever it was showing."""
        if items:
            self.groups.clearSelection()
            self.search.clear()
            self.side.places.choose(View.ALL)
            self.groups.setFocus()
        self._keep_to(items)
        if page == INSIGHTS or self.side.places.key == INSIGHTS:
            self.side.places.choose(page)
        if not self.isVisible():
            self.groups.clearSelection()  # whatever has joined it since has not been seen
            self.groups.scrollToTop()
            self.groups.setFocus()
        self.present()

    def show_group(self, group_id: int) -> None:
        self.search.clear()
        self.side.places.choose(View.UNREAD)
        self.show_page(PageName.HISTORY)
        self.groups.set_query(Query(View.UNREAD), select=group_id)

    def finish(self) -> None:
        """The process is about to end."""
        self.close()
        self.export.abandon()

    def hideEvent(self, event: QHideEvent) -> None:
        self.commands.finish_deleting()
        for name, splitter in self._splitters.items():
            self.link.memory.layouts[name] = bytes(splitter.saveState().data())
        super().hideEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.link.note_looked(self.side.newest)

    def _keep_to(self, items: Sequence[int]) -> None:
        if tuple(items) != self._items:
            self._items, count = tuple(items), len(items)
            text = ngettext(
                "Only the toast's {count:,} notification",
                "Only the toast's {count:,} notifications",
                count,
            )
            self._scope.setText(text.format(count=count))
            self._scope_bar.setVisible(bool(items))
            self._query_changed()

    def _show_all(self) -> None:
        self._keep_to(())

    def _build(self) -> None:
        self._scope, back = label(), button(_("Show all"), self._show_all)
        note = frame(row(self._scope, back, margins=(12, 6, 6, 6)), "note")
        self._scope_bar = frame(row(note, margins=(14, 4, 10, 2)))
        self._scope_bar.hide()
        self.read_all = tool("checks", "Mark all read (Ctrl+Shift+A)", self._read_all)
        self.flush = button("Show waiting now", partial(self.link.ask, Flush()), icon="bell")
        self._flush_bar = frame(row(self.flush, STRETCH, margins=(14, 2, 10, 4)))
        self._flush_bar.hide()
        self.empty.hide()
        self.groups.viewport().setLayout(column(self.empty))
        top = row(self.search, self.read_all, gap=6, margins=(14, 10, 10, 4))
        middle = frame(column(top, self._scope_bar, self._flush_bar, self.groups, gap=0), "paper")
        middle.setMinimumWidth(260)
        self._splitters: dict[str, QSplitter] = {}
        self._pages = QStackedWidget()
        self._pages.addWidget(self._split("list", middle, self.detail, 380))
        main = frame(column(self.banners, self._pages, self.export, gap=0), "paper")
        self.setLayout(column(self._split("side", self.side, main, 210)))

    def _split(self, name: str, left: QWidget, right: QWidget, width: int) -> QSplitter:
        splitter = self._splitters[name] = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(left)
        splitter.addWidget(right)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([width, 1])
        splitter.restoreState(self.link.memory.layouts.get(name, b""))
        return splitter

    def _connect(self) -> None:
        places, groups = self.side.places, self.groups
        for leaving in (places.chosen, places.clicked):
            leaving.connect(self._show_all)
        places.chosen.connect(self._query_changed)
        self.search.textChanged.connect(self._query_changed)
        self.search.done.connect(self._enter_list)
        groups.updated.connect(self._list_updated)
        groups.lookup.failed.connect(self._list_failed)
        groups.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        groups.customContextMenuRequested.connect(self._show_group_menu)
        self.preferences.changed.connect(self.detail.describe)
        self.commands.rule_wanted.connect(self.rule_wanted)
        self.side.export_wanted.connect(self._export)
        for keys in ("Ctrl+F", "/"):
            self.bind(keys, self._enter_search)
        for number, key in enumerate((*_EMPTY, INSIGHTS), 1):
            self.bind(f"Ctrl+{number}", partial(places.choose, key))
        self.bind("Esc", self._escape)
        self.bind("Ctrl+Shift+A", self._read_all)
        self.bind("Ctrl+E", self._export)
        self.bind("Ctrl+P", self.side.pause.click)
        self.bind("Ctrl+,", partial(self.link.show_page, PageName.SETTINGS))
        self.bind("F10", self.side.open_menu)

    def _query_changed(self) -> None:
        key = self.side.places.key
        if key == INSIGHTS:
            self.groups.clearSelection()  # or the keys would act on what is out of sight
            self._pages.setCurrentWidget(self.insights)
            return
        self._pages.setCurrentIndex(0)
        view, app = (View.ALL, key.removeprefix(APP)) if key.startswith(APP) else (View(key), None)
        self.groups.set_query(Query(view, app, self.search.text(), items=self._items))

    def _list_updated(self) -> None:
        query, listed = self.groups.query, bool(self.groups.rows.groups)
        self.empty.setVisible(not listed)
        self._flush_bar.setVisible(listed and query.view is View.WAITING)
        if search := query.search.strip():
            wider = query.app or query.items or query.view is not View.ALL
            advice = "Try it under All, or with fewer words." if wider else "Try fewer words."
            self.empty.say("search", f"Nothing has “{cut(search, 24)}”", advice)
        elif query.items:
            self.empty.say(View.ALL, _("Not in the history"), _("They were deleted, or not kept."))
        else:
            self.empty.say(query.view, *_EMPTY[query.view])

    def _list_failed(self, text: str) -> None:
        self.empty.say("warning", "The history cannot be shown", text)
        self.empty.setVisible(not self.groups.rows.groups)

    def _show_group_menu(self, at: QPoint) -> None:
        if self.groups.selected:
            self.commands.menu.popup(self.groups.viewport().mapToGlobal(at))

    def _enter_search(self) -> None:
        if self.side.places.key == INSIGHTS:
            self.side.places.choose(View.ALL)
        self.search.setFocus()
        self.search.selectAll()

    def _enter_list(self) -> None:
        self.groups.setFocus()
        if self.groups.rows.groups and not self.groups.selected:
            self.groups.select(0)

    def _escape(self) -> None:
        if self.detail.reply.hasFocus():
            self.groups.setFocus()
        elif self.search.text():
            self.search.clear()
        elif self._items:
            self._show_all()
        else:
            self.close()

    def _read_all(self) -> None:
        """Of the view, the app, the toast or the search that the list is showing."""
        query = self.groups.query
        if query.search.strip() or query.items or query.view in (View.WAITING, View.SNOOZED):
            unread = replace(query, view=View.UNREAD) if query.view is View.ALL else query
            self._lookup.ask(
                lambda history: [group.id for group in history.groups(unread)],
                lambda ids: self.link.ask(MarkRead(ids)),
            )
        else:
            self.link.ask(MarkAllRead(query.app))

    def _export(self) -> None:
        if self.export.isHidden():
            self.export.choose_file(self.groups.query)


class SearchField(QLineEdit):
    done = Signal()  # the user goes on to the results

    def __init__(self) -> None:
        super().__init__(clearButtonEnabled=True, placeholderText="Search", maxLength=500)
        self.setAccessibleName("Search")
        self.addAction(glyph("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.returnPressed.connect(self.done)
        down = QShortcut("Down", self, context=Qt.ShortcutContext.WidgetShortcut)
        down.activated.connect(self.done)

    def event(self, event: QEvent) -> bool:
        # On Linux a field claims Ctrl+E for the end of its line, just when one wants to export.
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and (event.modifiers(), event.key())
            == (Qt.KeyboardModifier.ControlModifier, Qt.Key.Key_E)
        ):
            return False
        return super().event(event)
