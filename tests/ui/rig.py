"""The tray's program in this process, against a real service in another."""

import threading
from contextlib import suppress

import msgspec
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

from tests.support.waiting import wait_for
from tests.ui.made_up import Writer
from trayagg.ipc import client
from trayagg.ipc.protocol import GetSettings, PageName, Quitting, Role, Send
from trayagg.ui.client.events import EventQueue
from trayagg.ui.program import Program


def until(condition, what="a condition"):
    """Returns its first true value, while Qt goes on working."""

    def check():
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return condition()

    return wait_for(check, what)


def press(parent, name):
    """Click the button with this text or accessible name, once it can be clicked."""

    def find():
        for each in parent.findChildren(QAbstractButton):
            names = each.text(), each.accessibleName()
            if name in names and each.isVisible() and each.isEnabled():
                return each
        return None

    QTest.mouseClick(until(find, f"the button {name}"), Qt.MouseButton.LeftButton)


def choose(menu, text, *deeper):
    """Trigger the entry whose text starts so, or go on into its submenu."""

    def find():
        menu.aboutToShow.emit()
        usable = (each for each in menu.actions() if each.isEnabled())
        return next((each for each in usable if each.text().startswith(text)), None)

    entry = until(find, f"the entry {text}")
    choose(entry.menu(), *deeper) if deeper else entry.trigger()


def pick(combo, text):
    assert combo.findText(text) >= 0
    combo.setCurrentText(text)
    combo.activated.emit(combo.currentIndex())


def enter(editor, text):
    editor.setFocus()
    editor.clear()
    QTest.keyClicks(editor, text)
    editor.editingFinished.emit()


def keys(sequence):
    """To the widget that has the focus, through the shortcuts as a real key goes."""
    QTest.keySequence(until(QApplication.focusWidget, "the focus"), sequence)


def texts(parent):
    return "\n".join(each.text() for each in parent.findChildren(QLabel) if each.isVisible())


def dialog(window):
    return until(lambda: next(filter(QDialog.isVisible, window.findChildren(QDialog)), None))


def pretend(rig, **changes):
    """For desktops that cannot be had here."""
    status = msgspec.structs.replace(rig.link.status, **changes)
    rig.link.set_status(status)


class Rig:
    def __init__(self, app):
        self.app, self.program = app, None
        self._over = threading.Event()

    def start(self, settings="", first=False):
        if not first:
            Writer(self.app.paths).close()
        if settings:
            self.app.configure(settings)
        self.app.start()
        self.feed = EventQueue(self._events)
        self.program = Program(self.app.paths, self.feed, standby=False)
        self.link, self.tray, self.windows = (
            self.program.link,
            self.program.tray,
            self.program.windows,
        )
        self.feed.start(start_service=False)
        until(lambda: self.link.status and self.windows.preferences.known, "the service")
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._over.set()
        if self.program:
            self.windows.close()
            self.program.deleteLater()
        for window in QApplication.topLevelWidgets():
            if not window.inherits("QListView"):  # a completer deletes its own popup
                window.deleteLater()
        until(lambda: True)

    def send(self, summary, body="", app="Chat", **hints):
        named = {f"x-trayagg-{key}": value for key, value in hints.items()}
        told = {"app_name": app, "summary": summary, "body": body, "hints": named}
        self.app.ask(Send(told))

    def history(self, rows=0):
        self.program.show(PageName.HISTORY)
        window = self.windows.history
        until(lambda: window.isActiveWindow() and len(window.groups.rows.groups) >= rows)
        return window

    def page(self, key):
        self.program.show(PageName(key))
        until(self.windows.settings.isActiveWindow)
        return self.windows.settings.pages[key]

    def saved(self, table):
        """As the service has it."""
        return self.app.ask(GetSettings()).get(table)

    def _events(self, start):
        with suppress(client.NotRunning):
            for event in client.follow(self.app.paths, Role.TRAY):
                if isinstance(event, Quitting) or self._over.is_set():
                    return
                yield event
