"""A group's notifications, as text that can be selected. It is inserted, never parsed."""

import re
import time
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextBrowser

from trayagg.core.language import N_, _
from trayagg.core.model.effects import State
from trayagg.core.model.notification import REACTIONS, WRITTEN, Item, Kind
from trayagg.core.model.text import cut, isolate, safe_link
from trayagg.core.toasts.outcomes import cause_words, state_words
from trayagg.history.rows import Record
from trayagg.history.terms import matches, parse
from trayagg.ui.style import theme, words
from trayagg.ui.style.painting import RIGHT, leading, placed
from trayagg.ui.style.pictures import Face, face_of, paint_face, picture_cache

_FACE, _INDENT, _MARGIN = 30, 42, 18
_SHORT = 600  # characters of an earlier notification that show before "Read on"
_LINK = re.compile(r"(?:https?://|mailto:)[^\s<>\"]*[^\s<>\".,;:!?)\]'…]", re.IGNORECASE)
_MOST_MARKS = 50
_OUTCOMES = {
    State.WAITING: N_("Waiting for its toast"),
    State.SHOWN: N_("Shown in its own toast"),
    State.COMBINED: N_("Shown in a combined toast"),
    State.SILENT: N_("Not shown"),
    State.DUPLICATE: N_("Not shown: it came twice"),
}


def why(record: Record) -> str:
    known, plain = _OUTCOMES.get(record.state), state_words(record.state)
    outcome = _(known) if known else plain[:1].upper() + plain[1:]
    return " · ".join(filter(None, (outcome, cause_words(record.cause))))


def parts_of(item: Item) -> tuple[str, str]:
    """A notification's heading and its text, without saying the sender's name twice."""
    meaning, notification = item.meaning, item.notification
    if meaning.place and (meaning.kind is Kind.MAIL or meaning.guessed):  # or an alarming mail
        lines = [meaning.text] if meaning.place in meaning.text else [meaning.place, meaning.text]
        return meaning.actor or notification.summary, "\n".join(filter(None, lines))
    if meaning.actor and meaning.text and meaning.kind in WRITTEN:
        return meaning.actor, meaning.text
    return notification.summary or meaning.app_name, notification.shown_body


class Transcript(QTextBrowser):
    more_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(_("Notifications of the group"))
        self.setOpenLinks(False)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.anchorClicked.connect(self._follow)
        self._content: tuple[Sequence[Record], str, str] = (), "", ""
        self._faces: list[tuple[int, Face, bool]] = []  # its block, and whether text follows
        self._whole: set[int] = set()
        self._from_end = 0
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(lambda _start, end: bar.setValue(end - self._from_end))
        bar.actionTriggered.connect(self._scrolled)
        picture_cache().loaded.connect(self.viewport().update)

    def set_records(self, records: Sequence[Record], more: str, search: str, lead: int = 0) -> None:
        """Oldest first. `more` is the link to those that are left out. `lead` starts in view."""
        earlier, bar = self._content[0], self.verticalScrollBar()
        if (records, more, search) == self._content:
            return
        same = not {each.group for each in earlier}.isdisjoint(each.group for each in records)
        if same and self.textCursor().hasSelection() and records[0] == earlier[0]:
            return  # news can wait until the user has copied what they selected
        self._content, position = (records, more, search), bar.value()
        grew = same and records[-1].item.id != earlier[-1].item.id
        self._from_end = self._from_end if same else 0
        self._write()
        if (grew and self._from_end) or (len(records) == 1 and not same):
            bar.setValue(position if same else 0)
            self._scrolled()
        elif not same and lead in (ids := [each.item.id for each in records]):
            block = self.document().findBlockByNumber(self._faces[ids.index(lead)][0])
            top = self.document().documentLayout().blockBoundingRect(block).top()
            bar.setValue(min(bar.value(), int(top) - _MARGIN))
            self._scrolled()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and getattr(self, "_faces", None):
            self._write()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        document, scrolled = self.document(), self.verticalScrollBar().value()
        with QPainter(self.viewport()) as painter:
            for number, face, has_text in self._faces:
                block = document.findBlockByNumber(number)
                top = int(document.documentLayout().blockBoundingRect(block).top()) - scrolled
                top += 1 if has_text else (self.fontMetrics().height() - _FACE) // 2
                box = QRect(_MARGIN, top, _FACE, _FACE)
                if placed(painter, box).intersects(event.rect()):
                    paint_face(painter, box, face)

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._from_end = bar.maximum() - bar.sliderPosition()

    def _follow(self, url: QUrl) -> None:
        if link := safe_link(url.toString(QUrl.ComponentFormattingOption.FullyEncoded)):
            QDesktopServices.openUrl(QUrl(link))
        elif url.scheme() == "whole":
            position = self.verticalScrollBar().value()
            self._whole.add(int(url.path()))
            self._write()
            self.verticalScrollBar().setValue(position)
            self._scrolled()
        elif url.scheme() == "more":
            self.more_wanted.emit()

    def _write(self) -> None:
        records, more, _search = self._content
        document = self.document()
        cursor, self._faces = QTextCursor(document), []
        cursor.beginEditBlock()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.removeSelectedText()
        document.setDocumentMargin(_MARGIN)
        if more:
            _start_block(cursor, 0)
            cursor.insertText(more, _link("more:"))
        # One line of explanation serves a run of notifications that fared alike.
        reasons = [why(record) for record in records]
        for record, reason, following in zip(records, reasons, [*reasons[1:], ""], strict=False):
            self._write_record(cursor, record.item, newest=record is records[-1])
            if reason != following:
                _start_block(cursor, 8)
                cursor.insertText(reason, _style(theme.colors().muted, 0.85, italic=True))
        cursor.endEditBlock()
        document.size()  # lays it out now, so that the scroll bar knows its range
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum() - self._from_end)

    def _write_record(self, cursor: QTextCursor, item: Item, *, newest: bool) -> None:
        colors, (heading, text) = theme.colors(), parts_of(item)
        if item.meaning.kind in REACTIONS and not newest:
            text = ""  # they all quote the same post
        _start_block(cursor, 18 if text else 20, self.layoutDirection())
        self._faces.append((cursor.blockNumber(), face_of(item), bool(text)))
        self._write_text(cursor, isolate(heading), _style(colors.text, bold=True))
        cursor.insertText(f"   {words.moment(item.at, time.time())}", _style(colors.muted, 0.88))
        if item.meaning.for_me:
            cursor.insertText("   " + _("For me"), _style(colors.link, 0.88, bold=True))
        if not text:
            return
        whole = newest or item.id in self._whole or len(text) <= _SHORT
        _start_block(cursor, 2)
        self._write_text(cursor, text if whole else cut(text, _SHORT), _style(colors.text))
        if not whole:
            cursor.insertText(" " + _("Read on"), _link(f"whole:{item.id}"))

    def _write_text(self, cursor: QTextCursor, text: str, style: QTextCharFormat) -> None:
        start, search = cursor.position(), self._content[2]
        cursor.insertText(text, style)
        marked = QTextCharFormat()
        marked.setBackground(theme.colors().mark)
        spans = [(each.span(), _link(each[0])) for each in _LINK.finditer(text)][:_MOST_MARKS]
        if search:
            spans += [(span, marked) for span in matches(text, parse(search).words)][:_MOST_MARKS]
        for span, added in spans:
            part = QTextCursor(cursor)
            first, last = (start + len(text[:at].encode("utf-16-le")) // 2 for at in span)
            part.setPosition(first)
            part.setPosition(last, QTextCursor.MoveMode.KeepAnchor)
            part.mergeCharFormat(added)


def _start_block(
    cursor: QTextCursor,
    gap: int,
    direction: Qt.LayoutDirection = Qt.LayoutDirection.LayoutDirectionAuto,
) -> None:
    block = QTextBlockFormat()
    block.setLayoutDirection(direction)
    (block.setRightMargin if leading() == RIGHT else block.setLeftMargin)(_INDENT)
    block.setAlignment(leading())
    block.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    if cursor.atStart():
        cursor.setBlockFormat(block)
    else:
        block.setTopMargin(gap)
        cursor.insertBlock(block, QTextCharFormat())


def _style(
    color: QColor, scale: float = 1, *, bold: bool = False, italic: bool = False
) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(theme.font(scale, bold=bold))
    style.setFontItalic(italic)
    style.setForeground(color)
    return style


def _link(target: str) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setAnchor(True)
    style.setAnchorHref(target)
    style.setForeground(theme.colors().link)
    return style
