"""The history window: a sidebar, the list of groups, and the selected one."""

import time
from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QSplitter, QStackedWidget, QWidget

from trayagg.core.language import N_, _, ngettext
from trayagg.core.model.text import cut
from trayagg.history.rows import Group, Query, View
from trayagg.history.terms import parse
from trayagg.ipc.protocol import Flush, PageName, ReadWithUndo
from trayagg.ui.client.link import Link
from trayagg.ui.client.preferences import Preferences
from trayagg.ui.history.actions import GroupActions
from trayagg.ui.history.banners import Banners
from trayagg.ui.history.captions import title_of
from trayagg.ui.history.detail import Detail
from trayagg.ui.history.exporting import Export
from trayagg.ui.history.groups import GroupList
from trayagg.ui.history.hover import HoverButtons
from trayagg.ui.history.key_list import show_keys, with_key
from trayagg.ui.history.side_panel import APP, INSIGHTS, SidePanel
from trayagg.ui.style.icons import glyph
from trayagg.ui.widgets.controls import Empty, button, label, tip, tool
from trayagg.ui.widgets.layout import STRETCH, column, frame, row
from trayagg.ui.widgets.window import Window

if TYPE_CHECKING:
    from trayagg.ui.history.insights import Insights

_OPERATORS = 'from:ana  in:general  app:slack  is:unread  after:2027-01-31  "a phrase"'
_EMPTY = {
    View.ALL: (
        N_("No notifications yet"),
        N_("They gather here as they arrive. Leave trayagg running."),
    ),
    View.UNREAD: (N_("All caught up"), N_("Whatever you have read is under All.")),
    View.FOR_ME: (
        N_("Nothing for you"),
        N_("Mentions, your words and your people gather here. Name them in the settings."),
    ),
    View.PINNED: (N_("Nothing is pinned"), N_("Pin a group, and it is kept until you unpin it.")),
    View.WAITING: (
        N_("Nothing is waiting"),
        N_("Notifications are here until their toast is shown."),
    ),
    View.SNOOZED: (N_("Nothing is snoozed"), N_("Snooze a group, and its toast comes back later.")),
}
_PLACE_KEYS = {
    "Ctrl+1": View.ALL,
    "Ctrl+2": View.UNREAD,
    "F": View.FOR_ME,
    "Shift+P": View.PINNED,
    "Ctrl+3": View.WAITING,
    "Ctrl+4": View.SNOOZED,
    "Ctrl+5": INSIGHTS,
}
_FOCUS_GRACE = 0.5  # seconds; a click on a panel may take the focus before it arrives here


class HistoryWindow(Window):
    rule_wanted = Signal(object)

    def __init__(self, link: Link, preferences: Preferences) -> None:
        super().__init__(link, preferences, "trayagg", QSize(1080, 700))
        self._lookup = link.lookup(self)
        self._items: tuple[int, ...] = ()  # the list keeps to these notifications' groups
        self._fold: Group | None = None  # or to those of this fold
        self._last_active = -_FOCUS_GRACE
        self.side = SidePanel(link)
        self.search = SearchField()
        self.groups, self.empty = GroupList(link), Empty()
        self.commands = GroupActions(self, self.groups)
        self.hover = HoverButtons(self.groups, self.commands)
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
        if not self.isVisible() or self.isMinimized():
            self.search.clear()
            self.groups.clearSelection()  # whatever has joined it since has not been seen
            self.groups.scrollToTop()
            self.groups.setFocus()
        self.present()

    def toggle(self) -> None:
        """One that is behind other windows comes to the front."""
        in_front = self.isActiveWindow() or time.monotonic() - self._last_active < _FOCUS_GRACE
        if in_front and self.isVisible() and not self.isMinimized():
            self.close()
        else:
            self.show_page(PageName.HISTORY)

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
        if event.type() == QEvent.Type.ActivationChange:
            self._last_active = time.monotonic()
            if self.isActiveWindow():
                self.link.note_looked(self.side.newest)

    def _keep_to(self, items: Sequence[int] = (), fold: Group | None = None) -> None:
        if (tuple(items), fold) == (self._items, self._fold):
            return
        self._items, self._fold = tuple(items), fold
        if fold:
            text = _("Only the mails from {name}").format(name=cut(title_of(fold), 60))
        else:
            text = ngettext(
                "Only the toast's {count:,} notification",
                "Only the toast's {count:,} notifications",
                len(items),
            ).format(count=len(items))
        self._scope.setText(text)
        self._scope_bar.setVisible(bool(items or fold))
        self._query_changed()

    def _show_all(self) -> None:
        self._keep_to()

    def _go_back(self) -> None:
        fold = self._fold
        self._keep_to()
        if fold:
            self.groups.bring_back(fold.id)

    def _set_compact(self, compact: bool) -> None:
        self.link.memory.compact = compact
        self.groups.set_compact(compact)

    def _build(self) -> None:
        self._scope, back = label(), button(_("Show all"), self._go_back)
        note = frame(row(self._scope, back, margins=(12, 6, 6, 6)), "note")
        self._scope_bar = frame(row(note, margins=(14, 4, 10, 2)))
        self._scope_bar.hide()
        self.only_unread = button(_("Unread"), self._query_changed)
        self.only_unread.setCheckable(True)
        self.only_unread.setToolTip(tip(with_key(_("Show only unread groups"), "Shift+U")))
        self.read_all = tool("checks", with_key(_("Mark all read"), "Ctrl+Shift+A"), self._read_all)
        self.flush = button(_("Show waiting now"), partial(self.link.ask, Flush()), icon="bell")
        self._flush_bar = frame(row(self.flush, STRETCH, margins=(14, 2, 10, 4)))
        self._flush_bar.hide()
        self.empty.hide()
        self.groups.viewport().setLayout(column(self.empty))
        top = row(self.search, self.only_unread, self.read_all, gap=6, margins=(14, 10, 10, 4))
        middle = frame(column(top, self._scope_bar, self._flush_bar, self.groups, gap=0), "paper")
        middle.setMinimumWidth(260)
        self._splitters: dict[str, QSplitter] = {}
        self._pages = QStackedWidget()
        self._pages.addWidget(self._split("list", middle, self.detail, 420))
        main = frame(column(self.banners, self._pages, self.export, gap=0), "paper")
        self.setLayout(column(self._split("side", self.side, main, 190)))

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
        self.commands.unfold_wanted.connect(partial(self._keep_to, ()))
        self.side.read_wanted.connect(self.commands.read_with_undo)
        self.side.compact.toggled.connect(self._set_compact)
        self.side.export_wanted.connect(self._export)
        for keys in ("Ctrl+F", "/"):
            self.bind(keys, self._enter_search)
        for keys, place in _PLACE_KEYS.items():
            self.bind(keys, partial(places.choose, place))
        for keys in ("?", "F1"):
            self.bind(keys, partial(show_keys, self))
        self.bind("J", partial(groups.step, 1))
        self.bind("K", partial(groups.step, -1))
        self.bind("Shift+U", self.only_unread.click)
        self.bind("Ctrl+D", self.side.compact.toggle)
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
        self.only_unread.setVisible(view is not View.UNREAD)
        self.only_unread.setEnabled(view is not View.UNREAD)  # for its key
        unread, fold = self.only_unread.isChecked(), self._fold.id if self._fold else None
        query = Query(view, app, self.search.text(), items=self._items, unread=unread, fold=fold)
        self.groups.set_query(query)

    def _list_updated(self) -> None:
        query, listed = self.groups.query, bool(self.groups.rows.groups)
        self.empty.setVisible(not listed)
        self._flush_bar.setVisible(listed and query.view is View.WAITING)
        if search := query.search.strip():
            narrow = query != Query(search=query.search)
            advice = (
                _("Try it under All, or with fewer words.") if narrow else _("Try fewer words.")
            )
            self.empty.say(
                "search",
                _("Nothing has “{text}”").format(text=cut(search, 24)),
                parse(search).problem or advice,
            )
        elif query.unread or query.view is View.UNREAD:
            self.empty.say(View.UNREAD, *map(_, _EMPTY[View.UNREAD]))
        elif query.items or query.fold:
            self.empty.say(View.ALL, _("Not in the history"), _("They were deleted, or not kept."))
        else:
            icon = "me" if query.view is View.FOR_ME else query.view
            self.empty.say(icon, *map(_, _EMPTY[query.view]))

    def _list_failed(self, text: str) -> None:
        self.empty.say("warning", _("The history cannot be shown"), text)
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
        elif self._items or self._fold:
            self._go_back()
        else:
            self.close()

    def _read_all(self) -> None:
        """Of the view, the app, the toast, the fold or the search that the list is showing."""
        query, read = replace(self.groups.query, unread=True), self.commands.read_with_undo
        if query in (Query(view, query.app, unread=True) for view in (View.ALL, View.UNREAD)):
            read(ReadWithUndo(app=query.app))
        else:
            self._lookup.ask(
                lambda history: [group.id for group in history.groups(query)],
                lambda ids: read(ReadWithUndo(ids)),
            )

    def _export(self) -> None:
        if self.export.isHidden():
            self.export.choose_file(self.groups.query)


class SearchField(QLineEdit):
    done = Signal()  # the user goes on to the results

    def __init__(self) -> None:
        super().__init__(clearButtonEnabled=True, placeholderText=_("Search"), maxLength=500)
        self.setAccessibleName(_("Search"))
        self.setToolTip(_("Try {examples}").format(examples=_OPERATORS))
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
