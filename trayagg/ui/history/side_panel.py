"""The history window's sidebar: its views and apps, and below them the tray's own controls."""

import time
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from trayagg.core.language import N_, _, ngettext
from trayagg.core.model.text import cut
from trayagg.history.reader import History
from trayagg.history.rows import App, View
from trayagg.ipc.protocol import DeleteApp, Flush, PageName, ReadWithUndo
from trayagg.ui.client.link import Link
from trayagg.ui.history.key_list import show_keys, spelled, with_key
from trayagg.ui.style import words
from trayagg.ui.style.pictures import listed_face
from trayagg.ui.widgets.controls import button, label, tool
from trayagg.ui.widgets.layout import STRETCH, column, divider, row, with_role
from trayagg.ui.widgets.menus import add_entry, add_pauses, add_skipping
from trayagg.ui.widgets.sidebar import Place, Sidebar
from trayagg.ui.widgets.while_shown import WhileShown
from trayagg.ui.widgets.window import confirm

INSIGHTS, APP = PageName.INSIGHTS, "app:"
_VIEWS = {  # each with its name and its icon
    View.ALL: (N_("All"), "all"),
    View.UNREAD: (N_("Unread"), "unread"),
    View.FOR_ME: (N_("For me"), "me"),
    View.PINNED: (N_("Pinned"), "pinned"),
    View.WAITING: (N_("Waiting"), "waiting"),
    View.SNOOZED: (N_("Snoozed"), "snoozed"),
}
_MOST_APPS = 300
_Counts = tuple[dict[View, int], list[App], int, int]


class SidePanel(QWidget):
    export_wanted = Signal()
    read_wanted = Signal(object)

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._lookup = link, link.lookup(self)
        self.places = Sidebar(_("Views and apps"))
        self.places.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.places.customContextMenuRequested.connect(self._show_app_menu)
        self._set_places((dict.fromkeys(View, 0), [], 0, link.memory.looked))
        self.state = label("", "muted", 0.9)
        self.pause = button(_("Pause"), lambda: self.pauses.popup(self._above_pause), icon="pause")
        self.pauses, self.menu = QMenu(self), QMenu(self)
        add_pauses(self.pauses, link)
        self._skipping: QAction | None = None
        settings = partial(link.show_page, PageName.SETTINGS)
        self._flush = add_entry(self.menu, _("Show waiting now"), partial(link.ask, Flush()))
        self.compact = self.menu.addAction(_with_keys(_("Compact rows"), "Ctrl+D"))
        self.compact.setCheckable(True)
        self.compact.setChecked(link.memory.compact)
        add_entry(self.menu, _with_keys(_("Export…"), "Ctrl+E"), self.export_wanted.emit)
        add_entry(self.menu, _with_keys(_("Keyboard shortcuts"), "?"), partial(show_keys, self))
        add_entry(self.menu, _with_keys(_("Settings"), "Ctrl+,"), settings)
        self.menu.addSeparator()
        add_entry(self.menu, _with_keys(_("Quit trayagg"), "Ctrl+Q"), link.quit_wanted.emit)
        more = tool("menu", with_key(_("Menu"), "F10"), self.menu)
        self.open_menu = more.click
        controls = row(self.pause, STRETCH, tool("settings", _("Settings"), settings), more, gap=2)
        footer = column(self.state, controls, margins=(12, 9, 8, 10))
        with_role(self, "side").setLayout(column(9, self.places, divider(), footer, gap=0))
        refresh = partial(self._lookup.when_free, self._count)
        WhileShown(self, refresh, link.history_changed, every=200)
        WhileShown(self, self._show_status, link.status_changed)

    @property
    def _above_pause(self) -> QPoint:
        return self.pause.mapToGlobal(QPoint(0, -self.pauses.sizeHint().height() - 4))

    def _count(self) -> None:
        def question(history: History) -> _Counts:
            counts = {view: history.count(view) for view in View}
            return counts, history.apps(), len(history.offers()), history.last_filed()

        self._lookup.ask(question, self._set_places)

    def _set_places(self, answer: _Counts) -> None:
        counts, apps, offers, newest = answer
        places = [
            Place(view, _(name), icon, counts[view], strong=view in (View.UNREAD, View.FOR_ME))
            for view, (name, icon) in _VIEWS.items()
        ]
        places.append(Place(INSIGHTS, _("Insights"), "insights", offers))
        busiest = sorted((app for app in apps if app.groups), key=lambda app: -app.groups)
        listed = sorted(busiest[:_MOST_APPS], key=lambda app: app.name.casefold())
        if listed:
            places.append(Place("", _("Apps")))
        for app in listed:
            places.append(Place(APP + app.id, app.name, listed_face(app), app.unread, strong=True))
        self.places.set_places(places)
        self.newest = newest
        if self.isActiveWindow():
            self._link.note_looked(newest)

    def _show_status(self) -> None:
        status = self._link.status
        self.pause.setEnabled(status is not None)
        self._flush.setEnabled(bool(status and status.waiting))
        if not self.pauses.isVisible():
            if self._skipping:
                self._skipping.deleteLater()
            self._skipping = add_skipping(self.pauses, self._link)
        if not status:
            self.state.setText(_("Stopped") if self._link.down else _("Starting…"))
        else:
            count = status.waiting
            text = ngettext(
                "{count:,} notification waiting", "{count:,} notifications waiting", count
            )
            waiting = text.format(count=count) if count else ""
            parts = filter(None, (words.holding(status, time.time()), waiting))
            self.state.setText("\n".join(parts) or _("Nothing is waiting"))

    def _show_app_menu(self, at: QPoint) -> None:
        index = self.places.indexAt(at)
        if index.isValid() and (place := self.places.places[index.row()]).key.startswith(APP):
            app, menu = place.key.removeprefix(APP), QMenu(self)
            add_entry(
                menu, _("Mark all read"), partial(self.read_wanted.emit, ReadWithUndo(app=app))
            )
            add_entry(menu, _("Settings for apps"), partial(self._link.show_page, PageName.APPS))
            add_entry(
                menu, _("Delete its history…"), partial(self.confirm_deleting, app, place.name)
            )
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(self.places.mapToGlobal(at))

    def confirm_deleting(self, app: str, name: str) -> None:
        delete = partial(self._link.ask, DeleteApp(app), timeout=600)
        question = _("Delete everything from {app}?").format(app=cut(name, 60))
        confirm(self, question, _("This cannot be undone."), verb=_("Delete"), act=delete)


def _with_keys(text: str, keys: str) -> str:
    return f"{text}\t{spelled(keys)}"
