"""Takes on the desktop's look where Qt would not: on GNOME, and under bare window managers.

Left to itself, Qt loads GTK on GNOME, at a cost of 20 MB, and still misses the dark style. Its
lighter "gnome" theme hears of the style, but leaves the palette, the font and the icons to us.
"""

import os
import re
import sys
from functools import cache

from PySide6.QtCore import QProcess, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from trayagg.ui.style.contrast import readable

_KNOWN_TO_QT = {"kde", "lxqt", "xfce", "mate", "x-cinnamon", "cinnamon", "lxde"}
_BUNDLED_THEMES = ("gtk3", "xdgdesktopportal", "kde")
_SETTING = re.compile(r"^\S+ (\S+) '(.*)'$", re.MULTILINE)
_FONT = re.compile(r"(.+?),? ([0-9]{1,2}(?:\.[0-9]+)?)")
_PATIENCE_MS = 500
# GNOME 47 and later let the user choose one of these by name.
_ACCENTS = {
    "blue": "#3584e4",
    "teal": "#2190a4",
    "green": "#3a944a",
    "yellow": "#c88800",
    "orange": "#ed5b00",
    "red": "#e62d42",
    "pink": "#d56199",
    "purple": "#9141ac",
    "slate": "#6f8396",
}


def qt_arguments() -> list[str]:
    return ["-platformtheme", "gnome"] if _is_ours_to_do() else []


@cache
def adopt() -> None:
    """Before the first window, so that a tray without one does not pay for it."""
    if not _is_ours_to_do() or QGuiApplication.platformName() == "offscreen":
        return
    chosen = _interface_settings()
    if found := _FONT.fullmatch(chosen.get("font-name", "")):
        font = QApplication.font()
        font.setFamilies([found[1], *font.families()])
        font.setPointSizeF(float(found[2]) or font.pointSizeF())
        QApplication.setFont(font)
    if icons := chosen.get("icon-theme"):
        QIcon.setThemeName(icons)
    hints = QGuiApplication.styleHints()
    dark_theme = "dark" in chosen.get("gtk-theme", "").lower()
    # The portal may be missing, or may not have answered yet.
    dark = dark_theme or chosen.get("color-scheme") == "prefer-dark"
    accent = QColor(_ACCENTS.get(chosen.get("accent-color", ""), _ACCENTS["blue"]))
    _set_palette(dark or hints.colorScheme() is Qt.ColorScheme.Dark, accent)
    hints.colorSchemeChanged.connect(lambda new: _set_palette(new is Qt.ColorScheme.Dark, accent))


def _is_ours_to_do() -> bool:
    desktops = os.environ.get("XDG_CURRENT_DESKTOP", "").lower().split(":")
    by_choice = os.environ.get("QT_QPA_PLATFORMTHEME") in _BUNDLED_THEMES
    return sys.platform == "linux" and _KNOWN_TO_QT.isdisjoint(desktops) and not by_choice


def _interface_settings() -> dict[str, str]:
    process = QProcess()
    process.start("gsettings", ["list-recursively", "org.gnome.desktop.interface"])
    process.waitForFinished(_PATIENCE_MS)
    printed = bytes(process.readAllStandardOutput().data()).decode(errors="replace")
    return dict(_SETTING.findall(printed))


def _set_palette(dark: bool, accent: QColor) -> None:
    palette = QPalette(QColor("#303034" if dark else "#f2f2f3"))
    palette.setColor(QPalette.ColorRole.Base, QColor("#1e1e21" if dark else "white"))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor("#9a9aa0" if dark else "#6e6e73"))
    for role in (QPalette.ColorRole.Highlight, QPalette.ColorRole.Accent):
        palette.setColor(role, readable(accent, QColor("white")))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor("white"))
    QApplication.setPalette(palette)
