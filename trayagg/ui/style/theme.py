"""Colours, type and the style sheet, all derived from the desktop's palette and font."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QGuiApplication, QPalette
from PySide6.QtWidgets import QWidget

from trayagg.ui.style import appearance
from trayagg.ui.style.contrast import FOR_SHAPES, mix, opposite, readable

# Only our own surfaces, their scroll bars and emphasis. Controls are drawn by the desktop's style.
_SHEET = """
QLabel, QTextBrowser {{ color: {text}; }}
QLabel:disabled {{ color: {faint}; }}
QDialog, QWidget[role=window], QWidget[role=page] {{ background: {page}; }}
QWidget[role=paper] {{ background: {paper}; }}
QWidget[role=side] {{ background: {side}; }}
QWidget[role=line], QSplitter::handle {{ background: {line}; }}
QFrame[role=card] {{ background: {card}; border: 1px solid {line}; border-radius: 10px; }}
QFrame[role=note] {{ background: {tint}; border-radius: 8px; }}
QFrame[role=alert] {{ background: {alert}; border-radius: 8px; }}
QFrame[role=snack] {{ background: {card}; border: 1px solid {edge}; border-radius: 10px; }}
QLabel[role=muted] {{ color: {muted}; }}
QLabel[role=link] {{ color: {link}; }}
QLabel[role=bad] {{ color: {bad}; }}
QLabel[role=good] {{ color: {good}; }}
QScrollArea, GroupList, QListWidget, QTextBrowser {{
    background: transparent; border: 0; outline: 0;
}}
GroupList {{ selection-background-color: transparent; }}
QTextBrowser {{ selection-background-color: {accent}; selection-color: {on_accent}; }}
QLineEdit {{ padding: 3px 4px; }}
QLineEdit[role=bad] {{ border: 2px solid {bad}; border-radius: 3px; }}
QPushButton[role=primary]:enabled, QPushButton:checked {{
    background: {accent}; color: {on_accent}; border: 2px solid {accent}; border-radius: 3px;
}}
QPushButton[role=primary]:enabled {{ padding: 2px 12px; }}
QPushButton:checked {{ padding: 2px; }}
QPushButton[role=primary]:enabled:focus, QPushButton:checked:focus {{ border-color: {text}; }}
QPushButton[role=danger] {{ color: {bad}; }}
QPushButton[role=link] {{ color: {link}; background: transparent; border: 0; padding: 2px 0; }}
QPushButton[role=link]:hover, QPushButton[role=link]:focus {{ text-decoration: underline; }}
QToolButton::menu-indicator {{ image: none; }}
QScrollBar {{ background: transparent; width: 10px; height: 10px; }}
QScrollBar::handle {{ background: {edge}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 32px; }}
QScrollBar::handle:hover {{ background: {faint}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
"""


# Qt's own style outlines them in a still darker colour.
_FIELDS_IN_THE_DARK = """
QLineEdit {{ background: {paper}; border: 1px solid {faint}; border-radius: 3px; }}
QLineEdit:focus {{ border-color: {link}; }}
"""
_ORDINARY_FONT = 14  # pixels


class Colors(NamedTuple):
    text: QColor
    muted: QColor
    faint: QColor  # for shapes and what is disabled, not for text
    paper: QColor  # under lists and messages
    page: QColor  # under cards
    card: QColor
    side: QColor
    line: QColor
    edge: QColor
    hover: QColor
    accent: QColor
    on_accent: QColor
    link: QColor  # the accent, where it has to be read
    selected: QColor
    tint: QColor
    alert: QColor
    mark: QColor
    good: QColor
    warning: QColor
    bad: QColor


def colors() -> Colors:
    return _colors_of_palette(QGuiApplication.palette().cacheKey())


@lru_cache(maxsize=1)
def _colors_of_palette(_key: int) -> Colors:
    """Each painted row asks several times, and reading a palette is slow."""
    palette = QGuiApplication.palette()
    roles = QPalette.ColorRole.Base, QPalette.ColorRole.Text, QPalette.ColorRole.Highlight
    return _colors(*(palette.color(QPalette.ColorGroup.Active, role).rgb() for role in roles))


def style_sheet() -> str:
    named = {
        name: each.name(QColor.NameFormat.HexArgb) for name, each in colors()._asdict().items()
    }
    dark = colors().paper.lightness() < colors().text.lightness()
    return (_SHEET + _FIELDS_IN_THE_DARK if dark else _SHEET).format(**named)


def font(scale: float = 1, *, bold: bool = False) -> QFont:
    """It is shared, so change only a copy."""
    return _font(QGuiApplication.font(), scale, bold)


@lru_cache(maxsize=32)
def _font(usual: QFont, scale: float, bold: bool) -> QFont:
    chosen = QFont(usual)
    chosen.setPointSizeF(chosen.pointSizeF() * scale)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def scaled(pixels: int) -> int:
    """A width that suits a font of ordinary size, for the font that the user has."""
    return round(pixels * max(QFontInfo(QGuiApplication.font()).pixelSize() / _ORDINARY_FONT, 1))


def _colors(*roles: int) -> Colors:
    paper, ink, accent = map(QColor, roles)
    dark = paper.lightness() < ink.lightness()
    hover = QColor(ink)
    hover.setAlpha(16)
    card = mix(paper, ink, 0.05) if dark else paper
    side = mix(paper, ink, 0.045)
    line = mix(paper, ink, 0.12 if dark else 0.1)
    selected = mix(paper, accent, 0.24 if dark else 0.17)
    alert = mix(paper, QColor("#ffb81f"), 0.16)
    mark = mix(paper, QColor("#ffd21f"), 0.3 if dark else 0.5)
    grounds = paper, card, side, line, selected, alert
    accent = readable(accent, paper, card, side, least=FOR_SHAPES)
    on_accent = opposite(accent)
    if not dark or accent.lightness() < 140:  # white is usual there, and takes a darker accent
        darker = readable(accent, QColor("white"))
        if readable(darker, paper, card, side, least=FOR_SHAPES) == darker:
            accent, on_accent = darker, QColor("white")
    return Colors(
        text=readable(mix(paper, ink, 0.9), *grounds, mark),
        muted=readable(mix(paper, ink, 0.7), *grounds),
        faint=readable(mix(paper, ink, 0.45), *grounds, least=FOR_SHAPES),
        paper=paper,
        page=paper if dark else mix(paper, ink, 0.02),
        card=card,
        side=side,
        line=line,
        edge=mix(paper, ink, 0.2),
        hover=hover,
        accent=accent,
        on_accent=on_accent,
        link=readable(mix(accent, ink, 0.35 if dark else 0.15), *grounds),
        selected=selected,
        tint=mix(paper, accent, 0.16 if dark else 0.09),
        alert=alert,
        mark=mark,
        good=readable(QColor("#5fd08a" if dark else "#187a41"), *grounds),
        warning=readable(QColor("#f5b83d" if dark else "#9a6200"), *grounds),
        bad=readable(QColor("#ff8a80" if dark else "#c4291f"), *grounds),
    )


class Themed(QWidget):
    """A window that follows the desktop from light to dark."""

    def __init__(self, flags: Qt.WindowType = Qt.WindowType.Window) -> None:
        appearance.adopt()
        super().__init__(None, flags)
        self.setStyleSheet(style_sheet())

    def event(self, event: QEvent) -> bool:
        changed = event.type() == QEvent.Type.ApplicationPaletteChange
        if changed and (sheet := style_sheet()) != self.styleSheet():
            self.setStyleSheet(sheet)
        return super().event(event)
