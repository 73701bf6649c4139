"""Has Qt speak the language of our own words, and lay out in its direction."""

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtWidgets import QApplication

from trayagg.core.language import in_english
from trayagg.ui.style import words


def follow_language(application: QApplication) -> None:
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    stock = application.findChild(QTranslator) or QTranslator(application)
    application.removeTranslator(stock)
    if not in_english() and stock.load(words.locale(), "qtbase", "_", folder):
        application.installTranslator(stock)
    application.setLayoutDirection(words.locale().textDirection())
