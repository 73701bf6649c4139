"""Labels, buttons and pictures. None of them reads text as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QSizePolicy, QToolButton, QWidget

from trayagg.ui.style import theme
from trayagg.ui.style.icons import glyph, paint_glyph
from trayagg.ui.style.painting import leading, paint_line
from trayagg.ui.style.pictures import Face, paint_face, picture_cache
from trayagg.ui.style.words import literal
from trayagg.ui.widgets.layout import STRETCH, column, row, with_role


class Portrait(QWidget):
    def __init__(self, side: int, face: Face | None = None) -> None:
        super().__init__()
        self.setFixedSize(side, side)
        self._face = face
        picture_cache().loaded.connect(self.update)

    def set_face(self, face: Face) -> None:
        self._face = face
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._face:
            with QPainter(self) as painter:
                paint_face(painter, self.rect(), self._face)


class Glyph(QWidget):
    def __init__(self, name: str, side: int = 18, color: str = "muted") -> None:
        super().__init__()
        self.setFixedSize(side, side)
        self.name, self._color = name, color

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_glyph(painter, self.name, self.rect(), getattr(theme.colors(), self._color))


class OneLine(QLabel):
    """Text that ends in an ellipsis where it does not fit."""

    def __init__(self, text: str = "", role: str = "", scale: float = 1, *, bold: bool = False):
        super().__init__()
        _set_up_label(self, text, role, scale, bold)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_line(painter, self.rect(), self.text(), self.font(), painter.pen().color())


def label(
    text: str = "", role: str = "", scale: float = 1, *, bold: bool = False, wrap: bool = True
) -> QLabel:
    """It is never wider than it is given room for."""
    made = QLabel(wordWrap=wrap)
    _set_up_label(made, text, role, scale, bold)
    made.setMinimumWidth(1)
    return made


def caption(text: str) -> QLabel:
    """The heading above a card."""
    made = label(text, bold=True)
    made.setContentsMargins(2, 10, 0, 0)
    return made


def tell(where: QLabel, text: str) -> None:
    """An empty label takes no room."""
    where.setText(text)
    where.setVisible(bool(text))


def button(text: str, act: Callable[[], object], role: str = "", icon: str = "") -> QPushButton:
    made = with_role(QPushButton(literal(text), autoDefault=False), role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    if icon:
        made.setIcon(glyph(icon, "on_accent" if role == "primary" else "text"))
        made.setIconSize(QSize(20, 16))  # the rest is a gap before the text
    made.clicked.connect(lambda: act())
    return made


def tool(icon: str, name: str, act: Callable[[], object] | QMenu | None = None) -> QToolButton:
    """Without `act`, give it an action."""
    made = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setAutoRaise(True)
    made.setIcon(glyph(icon))
    made.setIconSize(QSize(18, 18))
    made.setAccessibleName(name)
    made.setToolTip(tip(name))
    if isinstance(act, QMenu):
        made.setMenu(act)
    elif act:
        made.clicked.connect(lambda: act())
    return made


def tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so it is given markup that says just this."""
    return f"<qt><span style='white-space: pre'>{html.escape(text)}</span></qt>"


def _set_up_label(made: QLabel, text: str, role: str, scale: float, bold: bool) -> None:
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setAlignment(leading())
    made.setFont(theme.font(scale, bold=bold))
    made.setProperty("role", role)


class Empty(QWidget):
    """Stands in for a list that has nothing in it, and says what to do."""

    def __init__(self, icon: str = "all", title: str = "", advice: str = "") -> None:
        super().__init__()
        self._icon = Glyph(icon, 44, "faint")
        self.title, self.advice = label(title, "", 1.2, bold=True), label(advice, "muted")
        for each in (self.title, self.advice):
            each.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        icon_row = row(STRETCH, self._icon, STRETCH)
        self.setLayout(column(STRETCH, icon_row, 4, self.title, self.advice, STRETCH, margins=32))

    def say(self, icon: str, title: str, advice: str) -> None:
        self._icon.name = icon
        self._icon.update()
        self.title.setText(title)
        self.advice.setText(advice)
