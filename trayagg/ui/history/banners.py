"""What the user should know before reading on: troubles, a pause, codes to copy."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from trayagg.core.language import _, translated
from trayagg.core.model.text import cut
from trayagg.core.policy.codes import Code
from trayagg.ipc.protocol import GetStatus, PageName, Pause, ResumeDesktop, Status
from trayagg.ui.style import words
from trayagg.ui.widgets.controls import Glyph, button, label
from trayagg.ui.widgets.layout import column, frame, refill, row
from trayagg.ui.widgets.while_shown import WhileShown
from trayagg.ui.widgets.window import Window

_MOST_CODES, _MOST_TROUBLES = 2, 3


class Banner(NamedTuple):
    icon: str
    text: str
    label: str = ""
    act: Callable[[], object] | None = None


class Banners(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._link, self._preferences = window, window.link, window.preferences
        self.texts: list[str] = []
        self._column = column(gap=6, margins=(10, 10, 10, 4))
        self.setLayout(self._column)
        self.hide()
        refresh = partial(self._link.ask_codes, self._found_codes)
        WhileShown(
            window, refresh, self._link.status_changed, window.preferences.changed, every=200
        )

    def _found_codes(self, codes: list[Code]) -> None:
        banners = self._banners(codes[:_MOST_CODES])
        if (texts := [banner.text for banner in banners]) != self.texts:
            self.texts = texts
            refill(self._column, *map(_widget, banners))
            self.setVisible(bool(banners))

    def _banners(self, codes: list[Code]) -> list[Banner]:
        link, status = self._link, self._link.status
        if not status:
            down = Banner(
                "warning", translated(link.down), _("Start again"), link.start_wanted.emit
            )
            return [down] if link.down else []
        troubles = list(status.troubles.values())[:_MOST_TROUBLES]
        banners = [Banner("warning", words.sentence(text)) for text in troubles]
        if status.mode == "watch":
            desktop = translated(status.desktop)
            banners = [each for each in banners if not each.text.startswith(desktop)]
            banners.append(Banner("warning", desktop, _("Resume"), self._resume_desktop))
        if status.mode == "poll" and not self._preferences.settings.general.banners_silenced:
            text = _("trayagg only keeps the history until the system's own banners are off.")
            banners.append(
                Banner("info", text, _("Set up…"), partial(link.show_page, PageName.GENERAL))
            )
        if status.paused:
            allowed = () if status.silent else self._preferences.settings.pause.allow
            text = f"{words.holding(status, time.time())}. {words.passing(allowed)}"
            banners.append(Banner("pause", text, _("Resume"), partial(link.ask, Pause(0))))
        for code in codes:
            text = _("{code} is the code from {app}.").format(
                code=code.code, app=cut(code.source, 60)
            )
            banners.append(
                Banner("code", text, _("Copy code"), partial(self._window.copy, code.code))
            )
        return banners

    def _resume_desktop(self) -> None:
        def check(status: Status) -> None:
            if status.mode == "watch":
                self._window.message_bar.say(
                    _("This desktop still does not let trayagg hold them back.")
                )

        self._link.ask(ResumeDesktop(), lambda _done: self._link.ask(GetStatus(), check))


def _widget(banner: Banner) -> QWidget:
    alarming = banner.icon == "warning"
    icon = Glyph(banner.icon, 18, "warning" if alarming else "link")
    buttons = [button(banner.label, banner.act)] if banner.act else []
    line = row(icon, label(cut(banner.text, 500)), *buttons, gap=10, margins=(12, 7, 8, 7))
    return frame(line, "alert" if alarming else "note")
