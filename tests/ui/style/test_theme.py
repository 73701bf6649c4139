from PySide6.QtGui import QColor, QPalette

from trayagg.ui.style import theme
from trayagg.ui.style.theme import Themed


def test_a_window_follows_the_palette_from_light_to_dark(qapp):
    window, light = Themed(), qapp.palette()
    before = window.styleSheet()
    qapp.setPalette(QPalette(QColor("#303030")))
    qapp.processEvents()
    try:
        assert theme.colors().text.lightness() > 200 and window.styleSheet() != before
    finally:
        qapp.setPalette(light)
