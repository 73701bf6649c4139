"""What the user should know before reading on: troubles, a pause, codes to copy."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from trayagg.core.model.text import cut
from trayagg.core.policy.codes import Code
from trayagg.ipc.protocol import GetStatus, PageName, Pause, ResumeDesktop, Status
from trayagg.ui import clipboard, words
from trayagg.ui.preferences import Preferences
from trayagg.ui.shown import WhileShown
from trayagg.ui.widgets import Glyph, button, column, frame, label, refill, row
from trayagg.ui.window import Window

_MOST_CODES, _MOST_TROUBLES = 2, 3


class Notice(NamedTuple):
    icon: str
    text: str
    label: str = ""
    act: Callable[[], object] | None = None


class Notices(QWidget):
    def __init__(self, window: Window, preferences: Preferences) -> None:
        super().__init__()
        self._window, self._link, self._preferences = window, window.link, preferences
        self.texts: list[str] = []
        self._column = column(gap=6, margins=(10, 10, 10, 4))
        self.setLayout(self._column)
        self.hide()
        refresh = partial(self._link.ask_codes, self._found_codes)
        WhileShown(window, refresh, self._link.status_changed, preferences.changed, every=200)

    def _found_codes(self, codes: list[Code]) -> None:
        notices = self._notices(codes[:_MOST_CODES])
        if (texts := [notice.text for notice in notices]) != self.texts:
            self.texts = texts
            refill(self._column, *map(_banner, notices))
            self.setVisible(bool(notices))

    def _notices(self, codes: list[Code]) -> list[Notice]:
        link, status = self._link, self._link.status
        if not status:
            down = Notice("warning", link.down, "Start again", link.start_wanted.emit)
            return [down] if link.down else []
        troubles = list(status.troubles.values())[:_MOST_TROUBLES]
        notices = [Notice("warning", words.sentence(text)) for text in troubles]
        if status.mode == "watch":
            notices = [each for each in notices if not each.text.startswith(status.desktop)]
            notices.append(Notice("warning", status.desktop, "Resume", self._resume_desktop))
        if status.mode == "poll" and not self._preferences.settings.general.banners_silenced:
            text = "trayagg only keeps the history until the system's own banners are off."
            notices.append(
                Notice("info", text, "Set up…", partial(link.show_page, PageName.GENERAL))
            )
        if status.paused:
            text = f"{words.holding(status, time.time())}. Calls, codes and alarms still show."
            notices.append(Notice("pause", text, "Resume", partial(link.ask, Pause(0))))
        for code in codes:
            text = f"{code.code} is the code from {cut(code.source, 60)}."
            notices.append(Notice("code", text, "Copy code", partial(self._copy, code.code)))
        return notices

    def _resume_desktop(self) -> None:
        def check(status: Status) -> None:
            if status.mode == "watch":
                self._window.snack.say("This desktop still does not let trayagg hold them back.")

        self._link.ask(ResumeDesktop(), lambda _: self._link.ask(GetStatus(), check))

    def _copy(self, code: str) -> None:
        clipboard.copy(code)
        self._window.snack.say("Copied")


def _banner(notice: Notice) -> QWidget:
    alarming = notice.icon == "warning"
    icon = Glyph(notice.icon, 18, "warning" if alarming else "link")
    buttons = [button(notice.label, notice.act)] if notice.act else []
    line = row(icon, label(cut(notice.text, 500)), *buttons, gap=10, margins=(12, 7, 8, 7))
    return frame(line, "alert" if alarming else "note")
