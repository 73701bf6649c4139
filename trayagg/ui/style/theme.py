"""Colours, type and the style sheet, all derived from the desktop's palette and font."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QWidget

from trayagg.system.paths import RESOURCES
from trayagg.ui.style import appearance

_SHEET = """
QWidget {{ color: {text}; }}
QWidget:disabled {{ color: {faint}; }}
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
QTextBrowser, QLineEdit {{ selection-background-color: {accent}; selection-color: {on_accent}; }}
QPushButton, QLineEdit, QComboBox {{
    background: {card}; border: 1px solid {edge}; border-radius: 6px; padding: 5px 8px; outline: 0;
}}
QLineEdit {{ background: {paper}; placeholder-text-color: {faint}; }}
QPushButton {{ padding: 5px 13px; }}
QPushButton:hover, QComboBox:hover {{ background: {raised}; }}
QPushButton:pressed {{ background: {line}; }}
QPushButton:focus, QLineEdit:focus, QComboBox:focus {{ border-color: {accent}; }}
QLineEdit[role=bad] {{ border-color: {bad}; }}
QPushButton:checked, QPushButton[role=primary]:enabled {{
    background: {accent}; border-color: {accent}; color: {on_accent};
}}
QPushButton[role=primary]:hover {{ background: {deep}; }}
QPushButton:checked:focus, QPushButton[role=primary]:enabled:focus {{ border-color: {text}; }}
QPushButton[role=danger] {{ color: {bad}; }}
QPushButton[role=link] {{ color: {link}; background: transparent; border: 0; padding: 2px 0; }}
QPushButton[role=link]:hover, QPushButton[role=link]:focus {{ text-decoration: underline; }}
QPushButton[role=day] {{ padding: 5px 0; }}
QToolButton {{ border: 1px solid transparent; border-radius: 6px; padding: 4px; }}
QToolButton:hover {{ background: {hover}; }}
QToolButton:pressed {{ background: {line}; }}
QToolButton:focus {{ border-color: {accent}; }}
QLineEdit QToolButton {{ padding: 0; }}
QToolButton::menu-indicator {{ image: none; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox::drop-down {{ border: 0; width: 24px; }}
QComboBox::down-arrow {{ image: url("{chevron}"); width: 12px; height: 12px; }}
QComboBox QAbstractItemView, QMenu {{ background: {card}; border: 1px solid {edge}; padding: 4px; }}
QComboBox QAbstractItemView::item {{ padding: 5px; border-radius: 4px; }}
QMenu::item {{ padding: 6px 14px; border-radius: 4px; }}
QMenu::icon {{ left: 8px; }}
QMenu::item:selected, QComboBox QAbstractItemView::item:selected {{
    background: {selected}; color: {text};
}}
QMenu::separator {{ background: {line}; height: 1px; margin: 4px 6px; }}
QToolTip {{ background: {card}; color: {text}; border: 1px solid {edge}; padding: 4px; }}
QProgressBar {{ background: {line}; border: 0; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QScrollBar {{ background: transparent; width: 10px; height: 10px; }}
QScrollBar::handle {{ background: {edge}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 32px; }}
QScrollBar::handle:hover {{ background: {faint}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
"""


class Colors(NamedTuple):
    text: QColor
    muted: QColor
    faint: QColor
    paper: QColor  # under lists and messages
    page: QColor  # under cards
    card: QColor
    raised: QColor
    side: QColor
    line: QColor
    edge: QColor
    hover: QColor
    accent: QColor
    deep: QColor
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
    return _SHEET.format(chevron=(RESOURCES / "icons" / "chevron.svg").as_posix(), **named)


def font(scale: float = 1, *, bold: bool = False) -> QFont:
    chosen = QGuiApplication.font()
    chosen.setPointSizeF(chosen.pointSizeF() * scale)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def mix(ground: QColor, over: QColor, share: float) -> QColor:
    def blend(under: int, above: int) -> int:
        return round(under + (above - under) * share)

    return QColor(
        blend(ground.red(), over.red()),
        blend(ground.green(), over.green()),
        blend(ground.blue(), over.blue()),
    )


def _colors(*roles: int) -> Colors:
    paper, ink, accent = map(QColor, roles)
    dark = paper.lightness() < ink.lightness()
    text, hover = mix(paper, ink, 0.9), QColor(ink)
    hover.setAlpha(16)
    card = mix(paper, ink, 0.05) if dark else paper
    warning = QColor("#f5b83d" if dark else "#9a6200")
    return Colors(
        text=text,
        muted=mix(paper, ink, 0.7),
        faint=mix(paper, ink, 0.45),
        paper=paper,
        page=paper if dark else mix(paper, ink, 0.02),
        card=card,
        raised=mix(card, ink, 0.05),
        side=mix(paper, ink, 0.045),
        line=mix(paper, ink, 0.12 if dark else 0.1),
        edge=mix(paper, ink, 0.2),
        hover=hover,
        accent=accent,
        deep=accent.darker(112),
        on_accent=QColor("black" if accent.lightness() > 175 else "white"),
        link=mix(accent, ink, 0.35 if dark else 0.15),
        selected=mix(paper, accent, 0.3 if dark else 0.17),
        tint=mix(paper, accent, 0.16 if dark else 0.09),
        alert=mix(paper, QColor("#ffb81f"), 0.16),
        mark=mix(paper, QColor("#ffd21f"), 0.35 if dark else 0.5),
        good=QColor("#5fd08a" if dark else "#187a41"),
        warning=warning,
        bad=QColor("#ff8a80" if dark else "#c4291f"),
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
