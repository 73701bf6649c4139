"""The first start: why notifications now wait, and the few choices that matter at once."""

from PySide6.QtCore import QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSystemTrayIcon, QWidget

from trayagg.core.sample import busy_channel
from trayagg.core.settings import Treatment
from trayagg.core.wording import span
from trayagg.ui import theme
from trayagg.ui.app_rules import whole_app, with_app_rule
from trayagg.ui.autostart import Autostart
from trayagg.ui.badge import ICON
from trayagg.ui.desktop_card import DesktopCard
from trayagg.ui.fields import LONG, Field, Several, Switch
from trayagg.ui.glyphs import paint_glyph
from trayagg.ui.link import Link
from trayagg.ui.painting import paint_box, paint_line, paint_ring
from trayagg.ui.pictures import Face, gallery, paint_face
from trayagg.ui.preferences import Preferences
from trayagg.ui.shown import WhileShown
from trayagg.ui.widgets import (
    STRETCH,
    Portrait,
    button,
    card,
    column,
    frame,
    label,
    row,
    rule,
    scrolled,
)
from trayagg.ui.window import Window

_STEP_MS, _WIDTH = 170, 560
_NO_TRAY = " This desktop shows no tray icon, so open trayagg from its launcher."


class Burst(QWidget):
    """A busy channel's messages on the left, and the one toast that they become on the right."""

    over = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(104)
        self._lines = [notification.body for notification in busy_channel()]
        self._arrived = len(self._lines)
        self.setAccessibleName(f"{len(self._lines)} notifications become one toast")
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._step)
        gallery().loaded.connect(self.update)

    def play(self) -> None:
        self._arrived = 0
        self._timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, half = theme.colors(), (self.width() - 52) // 2
        with QPainter(self) as painter:
            for age, line in enumerate(self._lines[: self._arrived][::-1][:3]):
                box = QRect(0, 72 - 36 * age, half, 31)
                painter.setOpacity(1 - 0.3 * age)
                self._paint_card(painter, box, Face(line, person=True), 19)
                paint_line(painter, box.adjusted(34, 0, -8, 0), line, theme.font(0.9), colors.text)
            painter.setOpacity(1)
            paint_glyph(painter, "right", QRect(half + 15, 41, 22, 22), colors.faint)
            box = QRect(half + 52, 20, half, 64)
            self._paint_card(painter, box, Face("trayagg", (str(ICON),)), 40)
            playing, text = self._timer.isActive(), box.adjusted(64, 0, -8, 0)
            title = f"{self._arrived} waiting…" if playing else "One toast"
            paint_line(
                painter, text.adjusted(0, 0, 0, -19), title, theme.font(bold=True), colors.text
            )
            rest = "Nothing pops up yet" if playing else f"for all {self._arrived} messages"
            paint_line(painter, text.adjusted(0, 19, 0, 0), rest, theme.font(), colors.muted)

    def _paint_card(self, painter: QPainter, box: QRect, face: Face, side: int) -> None:
        paint_box(painter, box, theme.colors().card, 8)
        paint_ring(painter, box, theme.colors().edge, 8)
        inset = (box.height() - side) // 2
        paint_face(painter, QRect(box.x() + inset, box.y() + inset, side, side), face)

    def _step(self) -> None:
        if self._arrived < len(self._lines):
            self._arrived += 1
        else:
            self._timer.stop()
            self.over.emit()
        self.update()


class Welcome(Window):
    def __init__(self, link: Link, preferences: Preferences) -> None:
        super().__init__(link, "Welcome to trayagg", QSize(_WIDTH, 600))
        self.setFixedSize(_WIDTH, self.height())  # which tiling window managers let float
        self._preferences, self._fitted = preferences, 0
        self.explanation, self.burst = label(), Burst()
        self.burst.over.connect(lambda: link.ask("sample"))
        self.autostart = Autostart(link)
        help = "What follows a quiet spell is not delayed. The rest still waits."
        self.quick = Field("Show first messages at once", help, Switch())
        self.quick.editor.edited.connect(self._switch_preset)
        help = "Their names, with commas between them."
        self.at_once = Field(
            "Apps that are never delayed", help, Several("Signal, Calendar", LONG - 30)
        )
        self.at_once.editor.edited.connect(self._set_apps)
        self.desktop = DesktopCard(link, preferences)
        heading = column(
            label("trayagg is on", "", 1.6, bold=True),
            label("Fewer interruptions, and nothing is lost.", "muted"),
            gap=0,
        )
        self._content = frame(
            column(
                row(Portrait(52, Face("trayagg", (str(ICON),))), heading, gap=14),
                self.explanation,
                self.burst,
                self.desktop,
                card(self.autostart, self.quick, self.at_once),
                STRETCH,
                gap=16,
                margins=(24, 22, 24, 18),
            )
        )
        self.sample = button("Play a sample burst", self.burst.play, icon="play")
        self.done = button("Done", self.close, "primary")
        buttons = row(self.sample, STRETCH, self.done, margins=(24, 12, 24, 12))
        self.setLayout(column(scrolled(self._content), rule(), buttons, gap=0))
        self.bind("Esc", self.close)
        self._buttons = buttons
        self._show()
        self.done.setFocus(Qt.FocusReason.OtherFocusReason)
        WhileShown(self, self._show, preferences.changed, link.status_changed)

    @property
    def _apps(self) -> list[str]:
        rules = self._preferences.settings.rules
        return [app for each in rules if each.action is Treatment.NOW and (app := whole_app(each))]

    def _show(self) -> None:
        timing, status = self._preferences.settings.timing, self.link.status
        self.explanation.setText(
            f"Notifications now wait about {span(timing.resolved.window)}, so that a"
            " burst becomes one toast. An app's own sound may come before its toast. Calls, codes"
            " and alarms never wait." + _NO_TRAY * (not QSystemTrayIcon.isSystemTrayAvailable())
        )
        self.quick.editor.set_value(timing.preset == "quick")
        self.at_once.editor.set_value(self._apps)
        self.desktop.setVisible(bool(status and status.mode in ("inhibit", "watch", "poll")))
        QTimer.singleShot(0, self, self._fit)  # once the layout has heard of these changes

    def _fit(self) -> None:
        height = self._content.heightForWidth(_WIDTH) + self._buttons.sizeHint().height() + 4
        height = min(height, self.screen().availableSize().height() - 60)
        if height != self._fitted:
            self._fitted = height
            self.setFixedSize(_WIDTH, height)
            box = QRect(0, 0, _WIDTH, height)
            box.moveCenter(self.screen().availableGeometry().center())
            self.setGeometry(box)

    def _switch_preset(self) -> None:
        self._preferences.adjust("timing", preset="quick" if self.quick.editor.value() else None)

    def _set_apps(self) -> None:
        wanted, rules = self.at_once.editor.value(), list(self._preferences.settings.rules)
        for app in self._apps:
            if app not in wanted:
                rules = with_app_rule(rules, [app], action=None)
        for app in wanted:
            rules = with_app_rule(rules, [app], action=Treatment.NOW)
        self._preferences.set_rules(rules)
