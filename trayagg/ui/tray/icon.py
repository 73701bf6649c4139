"""The icon in the panel, with its tooltip and its menu."""

import sys
import time
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from trayagg.core.language import _, ngettext, translated
from trayagg.core.model.text import cut
from trayagg.core.policy.codes import Code
from trayagg.history.folding import fold_of
from trayagg.history.reader import History
from trayagg.history.rows import Group
from trayagg.ipc import protocol
from trayagg.ipc.protocol import PageName
from trayagg.ui.client.link import Link
from trayagg.ui.history.captions import title_of, who_of
from trayagg.ui.style import words
from trayagg.ui.style.words import literal
from trayagg.ui.tray.badge import MOST_COUNTED, Look, tray_icon
from trayagg.ui.widgets.menus import add_entry, add_pauses, add_skipping

_GROUPS, _CODES = 5, 3
_MOST_READ = 4 * _GROUPS  # since snoozed ones are left out
_ENTRY_LENGTH = 56
_GATHER_MS = 300  # each change costs the panel several calls
_UNDO_MS = 60_000


class _Unread(NamedTuple):
    for_me: list[Group]
    others: list[Group]


def _unread(history: History) -> _Unread:
    def awake(*, for_me: bool) -> list[Group]:
        groups = history.unmuted(_MOST_READ, for_me=for_me)
        return [group for group in groups if not group.snoozed_until]

    mine = awake(for_me=True)
    ids = {group.id for group in mine}
    others: dict[int, Group] = {}  # a sender's mails take one entry
    for group in awake(for_me=False):
        if group.id not in ids:
            others.setdefault(fold_of(group.newest) or group.id, group)
    return _Unread(mine[:_GROUPS], list(others.values())[: max(_GROUPS - len(mine), 0)])


class Tray(QObject):
    copy_wanted = Signal(str)
    message_clicked = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._link = link
        self._lookup = link.lookup(self)
        self._groups = _Unread([], [])
        self._codes: list[Code] = []
        self._new = 0
        self._drawn: object = None
        self._listed: object = None
        self.menu = QMenu()
        self._pauses = QMenu(_("Pause"), self.menu)
        add_pauses(self._pauses, link)
        self._soon = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._soon.timeout.connect(lambda: self._lookup.when_free(self._look_up))
        self._just_clicked = QTimer(self, singleShot=True)
        self._read_at: float | None = None  # of Mark all read, while it can be undone
        self._undo_ends = QTimer(self, singleShot=True, interval=_UNDO_MS)
        self._undo_ends.timeout.connect(partial(self._offer_undo, None))
        self._lookup.failed.connect(self._update)
        for news in (link.status_changed, link.history_changed, link.looked):
            news.connect(self._changed)
        link.status_changed.connect(self.find_panel)  # it may have come before the service
        self._make_icon()

    @property
    def look(self) -> Look:
        status = self._link.status
        if not status:
            return Look.TROUBLE if self._link.down else Look.IDLE
        states = {
            Look.TROUBLE: status.troubles,
            Look.PAUSED: status.quiet,
            Look.NEW: self._new,
            Look.WAITING: status.waiting,
        }
        return next((look for look, on in states.items() if on), Look.IDLE)

    @property
    def words(self) -> str:
        if not (status := self._link.status):
            return _("Stopped") if self._link.down else _("Starting")
        new, unread = min(self._new, MOST_COUNTED), status.unmuted
        parts = [_("Needs your attention")] if status.troubles else []
        parts.append(words.holding(status, time.time()))
        if self._new > MOST_COUNTED:
            new_words = ngettext("over {count:,} new", "over {count:,} new", new)
        else:
            new_words = ngettext("{count:,} new", "{count:,} new", new)
        waiting, snoozed = status.waiting, status.snoozed
        counts = (
            (new_words, new),
            (
                ngettext("{count:,} unread", "{count:,} unread", unread),
                unread > self._new and unread,
            ),
            (ngettext("{count:,} waiting", "{count:,} waiting", waiting), waiting),
            (ngettext("{count:,} snoozed", "{count:,} snoozed", snoozed), snoozed),
        )
        parts += [text.format(count=count) for text, count in counts if count]
        return " · ".join(filter(None, parts)) or _("Nothing new")

    def find_panel(self) -> None:
        """On X11, Qt settles for the older kind of tray if it finds no panel at first.

        The service tells of a new panel. A QtDBus object of ours would make Qt's bus thread wait
        for Python's lock, which is never let go when Xlib ends the process at logout.
        """
        if self._lacks_panel and QSystemTrayIcon.isSystemTrayAvailable():
            self.icon.hide()
            self.icon.deleteLater()
            self._make_icon()  # from now on, Qt follows restarts by itself

    def _make_icon(self) -> None:
        self._lacks_panel = sys.platform == "linux" and not QSystemTrayIcon.isSystemTrayAvailable()
        self.icon = QSystemTrayIcon(self)
        self.icon.activated.connect(self._activated)
        self.icon.messageClicked.connect(self.message_clicked)
        self._drawn = self._listed = None
        self._update()
        self.icon.setContextMenu(self.menu)
        # On Wayland without a panel, Qt would only print an error.
        self.icon.setVisible(not self._lacks_panel or QGuiApplication.platformName() != "wayland")

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS each click opens the menu. GNOME's extension passes on only a double click.
        if reason in (reason.Trigger, reason.DoubleClick) and sys.platform != "darwin":
            if not self._just_clicked.isActive():  # or a double click would close it again
                self._link.toggle_wanted.emit()
            self._just_clicked.start(QGuiApplication.styleHints().mouseDoubleClickInterval())

    def _changed(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _look_up(self) -> None:
        looked = self._link.memory.looked

        def question(history: History) -> tuple[_Unread, int]:
            # A history that was replaced counts from 1 again.
            since = looked if looked <= history.last_filed() else 0
            return _unread(history), history.count_unread_after(since, MOST_COUNTED + 1)

        self._lookup.ask(question, self._found)
        self._link.ask_codes(self._found_codes)

    def _found(self, answer: tuple[_Unread, int]) -> None:
        self._groups, self._new = answer
        self._update()

    def _found_codes(self, codes: list[Code]) -> None:
        if codes[:_CODES] != self._codes:
            self._codes = codes[:_CODES]
            self._update()

    def _update(self) -> None:
        if (drawn := (self.look, self._new)) != self._drawn:
            self._drawn = drawn
            self.icon.setIcon(tray_icon(*drawn))
        if (tip := f"trayagg: {self.words}") != self.icon.toolTip():
            self.icon.setToolTip(tip)
        if (listed := (self._link.status, tip, self._groups, self._codes)) != self._listed:
            self._listed = listed
            self._fill_menu()

    def _fill_menu(self) -> None:
        menu, link, status = self.menu, self._link, self._link.status
        history = partial(link.show_page, PageName.HISTORY)
        menu.clear()
        add_entry(menu, self.words)
        if link.down:
            add_entry(menu, _("Start again"), link.start_wanted.emit)
        for trouble in status.troubles.values() if status else ():
            add_entry(menu, self._label(f"⚠ {translated(trouble)}"), history)
        menu.addSeparator()
        for code in self._codes:
            text = self._label(_("Copy {code} from {app}").format(code=code.code, app=code.source))
            add_entry(menu, text, partial(self.copy_wanted.emit, code.code))
        if self._groups.for_me:
            add_entry(menu, _("For you"))
            self._add_groups(self._groups.for_me)
            menu.addSeparator()
        self._add_groups(self._groups.others)
        if any(self._groups) and status:
            add_entry(menu, _("Mark all read"), self._read_all)
        if self._read_at:
            add_entry(menu, _("Undo marking all read"), partial(self._undo_read, self._read_at))
        menu.addSeparator()
        if status:
            flush = partial(link.ask, protocol.Flush()) if status.waiting else None
            add_entry(menu, _("Show waiting now"), flush)
            if status.paused:
                add_entry(menu, _("Resume"), partial(link.ask, protocol.Pause(0)))
            menu.addMenu(self._pauses)
            add_skipping(menu, link)
            if status.mode == "watch":
                add_entry(menu, _("Resume combining"), partial(link.ask, protocol.ResumeDesktop()))
            menu.addSeparator()
        add_entry(menu, _("History"), history)
        add_entry(menu, _("Settings"), partial(link.show_page, PageName.SETTINGS))
        add_entry(menu, _("Quit"), link.quit_wanted.emit)

    def _read_all(self) -> None:
        self._link.ask(protocol.ReadWithUndo(), self._offer_undo)

    def _undo_read(self, at: float) -> None:
        self._link.ask(protocol.UndoRead(at), self._offer_undo)

    def _offer_undo(self, at: float | None) -> None:
        self._read_at = at
        if at:
            self._undo_ends.start()
        self._fill_menu()

    def _add_groups(self, groups: list[Group]) -> None:
        for group in groups:
            app, title = group.newest.meaning.app_name, title_of(group)
            named = title if app == title else _("{name}: {text}").format(name=app, text=title)
            text = self._label(" · ".join(filter(None, (named, who_of(group)))))
            add_entry(self.menu, text, partial(self._link.group_wanted.emit, group.id))

    def _label(self, text: str) -> str:
        short = " ".join(cut(text, _ENTRY_LENGTH).split())
        if sys.platform == "linux" and self.icon.geometry().isEmpty():
            # The panel draws it. There _ marks the shortcut, and Qt turns only the first & into _.
            return short.replace("_", "__").replace("&", "&&", 1)
        return literal(short)
