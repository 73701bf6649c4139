"""What the windows share: their remembered size and place, their keys, and a line for news."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShortcut

from trayagg.ui import words
from trayagg.ui.link import Link
from trayagg.ui.snack import Snack
from trayagg.ui.themed import Themed
from trayagg.ui.widgets import with_role


class Window(Themed):
    def __init__(self, link: Link, title: str, size: QSize) -> None:
        super().__init__()
        self.link = link
        self.setWindowTitle(title)
        with_role(self, "window")
        self.resize(size.boundedTo(self.screen().availableSize() * 0.94))
        self.restoreGeometry(link.memory.layouts.get(title, b""))
        self.snack = Snack(self)
        link.refused.connect(self.complain)
        self.bind("Ctrl+W", self.close)
        self.bind("Ctrl+Z", self.snack.undo)
        self.bind("Ctrl+Q", link.quit_wanted.emit)

    def bind(self, keys: str, act: Callable[[], object]) -> None:
        QShortcut(keys, self).activated.connect(lambda: act())

    def present(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def complain(self, text: str) -> None:
        if self.isVisible():
            self.snack.say(words.sentence(text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.snack.place()

    def hideEvent(self, event: QHideEvent) -> None:
        self.snack.hide()
        self.link.memory.layouts[self.windowTitle()] = bytes(self.saveGeometry().data())
        self.link.memory.save()
