"""A made-up language that has every marked word, a third longer and without an ASCII letter."""

import io
import json
import re
import sys
from contextlib import ExitStack, contextmanager
from functools import cache
from gettext import NullTranslations
from unittest import mock

from babel.messages.pofile import write_po
from PySide6.QtGui import QFontMetrics, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QStyle,
    QStyleOptionComboBox,
    QTextBrowser,
    QWidget,
)

from scripts.translations import files
from trayagg.core import language
from trayagg.core.catalogue import Catalogue
from trayagg.ui.style import painting
from trayagg.ui.style.qt_language import follow_language
from trayagg.ui.widgets.controls import OneLine

_LETTERS = "abcdefghijklmnopqrstuvwxyz", "áƀçðéƒĝĥíĵķĺɱñóþǫŕšţúṽŵẋýž"
_ACCENTS = str.maketrans(*(each + each.upper() for each in _LETTERS))
_DATE_PATTERN = re.compile(r"[dMyHhmAP:, ]+")


def disguised(english):
    if _DATE_PATTERN.fullmatch(english):
        return english
    parts = re.split(r"(\{[^{}]*\})", english)
    own = sum(map(len, parts[::2]))
    parts[::2] = (each.translate(_ACCENTS) for each in parts[::2])
    return f"‹{''.join(parts)}{'ı' * (own // 3)}›"


@cache
def _text():
    template = files.extract()
    for message in filter(lambda each: each.id, template):
        plural = message.pluralizable
        message.string = tuple(map(disguised, message.id)) if plural else disguised(message.id)
    write_po(file := io.BytesIO(), template)
    header = json.dumps("Plural-Forms: nplurals=2; plural=n != 1;")
    return f'{file.getvalue().decode()}\nmsgid ""\nmsgstr {header}\n'


@contextmanager
def speaking(catalogue):
    """A language's code stands for the made-up language, with that one's dates and direction."""
    language.install(Catalogue(catalogue, _text()) if isinstance(catalogue, str) else catalogue)
    follow_language(application := QApplication.instance())
    try:
        yield
    finally:
        language.install(NullTranslations())
        follow_language(application)


def painted(window):
    """The lines that it paints itself, each with whether it fits."""
    lines, real = [], painting.paint_line

    def noting(painter, box, text, font, *more, **options):
        lines.append((text, QFontMetrics(font).horizontalAdvance(text) <= box.width()))
        real(painter, box, text, font, *more, **options)

    with ExitStack() as patches:
        for name, module in list(sys.modules.items()):
            if name.startswith("trayagg.") and getattr(module, "paint_line", None) is real:
                patches.enter_context(mock.patch.object(module, "paint_line", noting))
        window.grab()
    return lines


def words_of(window):
    """All that is shown, or read out by a screen reader."""
    yield window.windowTitle()
    yield from (text for text, _ in painted(window))
    for each in [window, *window.findChildren(QWidget)]:
        if isinstance(each, QMenu):
            each.aboutToShow.emit()
            yield from (action.text() for action in each.actions())
        elif each.isVisible():
            tip = QTextDocumentFragment.fromHtml(each.toolTip()).toPlainText()
            yield from (tip, each.accessibleName(), each.accessibleDescription(), *_shown(each))


def cut_in(window):
    """Our words that lack the room to be read whole. Others' text may end in an ellipsis."""
    for text, fits in painted(window):
        if not fits and language_only(text):
            yield text
    for each in filter(QWidget.isVisible, window.findChildren(QWidget)):
        if any(_shown(each)) and (_too_small(each) or _sticks_out(each)):
            yield next(filter(None, _shown(each)))


def language_only(text):
    """The tests' notifications are in Greek. A row of several parts is as long as they are."""
    return not re.search("[Α-ω]| · ", text)


def _shown(widget):
    if isinstance(widget, QComboBox):
        return [widget.itemText(number) for number in range(widget.count())]
    if isinstance(widget, QLineEdit):
        return [widget.placeholderText()]
    if isinstance(widget, QTextBrowser):
        return [widget.toPlainText()]
    if isinstance(widget, QLabel) or widget.inherits("QPushButton"):
        return [widget.text()]
    return [widget.text()] if isinstance(widget, QAbstractButton) and not widget.icon() else []


def _too_small(widget):
    measure = widget.fontMetrics().horizontalAdvance
    if isinstance(widget, OneLine | QTextBrowser):
        return False
    if isinstance(widget, QLabel) and widget.wordWrap():
        longest = max(map(measure, widget.text().replace("/", " ").split() or [""]))
        return widget.heightForWidth(widget.width()) > widget.height() or longest > widget.width()
    inset = 16 if isinstance(widget, QLineEdit) else 0
    if isinstance(widget, QComboBox):
        widget.initStyleOption(option := QStyleOptionComboBox())
        part = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        inset = widget.width() - widget.style().subControlRect(*part, widget).width()
    if isinstance(widget, QAbstractButton) and widget.minimumWidth() != widget.maximumWidth():
        return widget.sizeHint().width() > widget.width()
    return max(map(measure, _shown(widget))) + inset > widget.width()


def _sticks_out(widget):
    """Of any widget around it. A page scrolls only up and down."""
    outer = widget
    while not outer.isWindow():
        outer = outer.parentWidget()
        left = widget.mapTo(outer, widget.rect().topLeft()).x()
        if left < 0 or left + widget.width() > outer.width():
            return True
    return False
