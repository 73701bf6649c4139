"""Opens the windows, loading each one's code when it is first wanted."""

import gc
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from trayagg.ipc.protocol import AskReply, PageName
from trayagg.ui.client.link import Link
from trayagg.ui.client.preferences import Preferences

if TYPE_CHECKING:
    from trayagg.ui.history.window import HistoryWindow
    from trayagg.ui.popup.reply_box import ReplyBox
    from trayagg.ui.settings.window import SettingsWindow
    from trayagg.ui.welcome.window import Welcome


class Windows(QObject):
    _closing = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._link = link
        self.preferences = Preferences(link)
        self.reply_boxes: dict[int, ReplyBox] = {}  # by notification

    @cached_property
    def history(self) -> "HistoryWindow":
        from trayagg.ui.history.window import HistoryWindow

        window = HistoryWindow(self._link, self.preferences)
        window.rule_wanted.connect(lambda rule: self.settings.draft_rule(rule))
        self._closing.connect(window.finish)
        gc.freeze()  # all that is loaded by now stays, and visiting it would stall a scroll
        return window

    @cached_property
    def settings(self) -> "SettingsWindow":
        from trayagg.ui.settings.window import SettingsWindow

        window = SettingsWindow(self._link, self.preferences)
        self._closing.connect(window.close)
        return window

    @cached_property
    def welcome(self) -> "Welcome":
        from trayagg.ui.welcome.window import Welcome

        window = Welcome(self._link, self.preferences)
        self._closing.connect(window.close)
        return window

    def show(self, page: PageName, items: Sequence[int] = ()) -> None:
        if page is PageName.WELCOME:
            self.welcome.present()
        elif page in (PageName.HISTORY, PageName.INSIGHTS):
            self.history.show_page(page, items)
        else:
            self.settings.show_page(page)

    def ask_reply(self, asked: AskReply) -> None:
        from trayagg.ui.popup.reply_box import ReplyBox

        if not (box := self.reply_boxes.get(asked.item)):
            box = self.reply_boxes[asked.item] = ReplyBox(self._link, asked)
            box.finished.connect(lambda: self.reply_boxes.pop(asked.item).deleteLater())
            self._closing.connect(box.close)
        box.present()

    def close(self) -> None:
        self._closing.emit()
