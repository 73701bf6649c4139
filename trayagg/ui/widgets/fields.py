"""Editors for settings. Their values are as config.toml spells them; None is left out."""

import csv
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QPoint, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QLabel, QLineEdit, QWidget

from trayagg.core.language import _, translated
from trayagg.core.settings import schema
from trayagg.core.settings.schema import SettingError
from trayagg.ui.style import theme, words
from trayagg.ui.style.painting import paint_box, paint_ring
from trayagg.ui.widgets.controls import label, tell
from trayagg.ui.widgets.layout import card, column, row, with_role

SHORT, LONG = 96, 220


class Text(QLineEdit):
    """It counts once the user is done, since half of a value may be a harmful whole."""

    edited = Signal()

    def __init__(self, placeholder: str = "", width: int = SHORT) -> None:
        super().__init__(placeholderText=placeholder)
        needed = self.fontMetrics().horizontalAdvance(placeholder) + 26
        self.setFixedWidth(max(theme.scaled(width), needed))
        self.editingFinished.connect(self._finished)

    def value(self) -> Any:
        return self.text().strip() or None

    def set_value(self, value: Any) -> None:
        text = _joined(value) if isinstance(value, list) else value or ""
        if not (self.isModified() and self.hasFocus()) and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _finished(self) -> None:
        self.setModified(False)
        self.edited.emit()


class Several(Text):
    """With commas between them. One that has a comma, such as "Keller, Maria", is in quotes."""

    _completer: QCompleter | None = None

    def value(self) -> Any:
        return list(filter(None, _parts(self.text())))

    def suggest(self, options: list[str]) -> None:
        """Offer those that contain the last part, as it is typed."""
        if not self._completer:
            self._completer = QCompleter(self, filterMode=Qt.MatchFlag.MatchContains)
            self._completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            self._completer.setWidget(self)
            self._completer.activated.connect(self._complete)
            self.textEdited.connect(self._offer)
        self._completer.setModel(QStringListModel(options, self._completer))

    def _offer(self) -> None:
        if (completer := self._completer) and (popup := completer.popup()):
            completer.setCompletionPrefix(begun := _parts(self.text())[-1])
            if begun:
                completer.complete()
            else:
                popup.hide()

    def _complete(self, option: str) -> None:
        self.setText(_joined([*_parts(self.text())[:-1], option]))
        self.edited.emit()


def _parts(text: str) -> list[str]:
    line = " ".join(text.splitlines())
    return [part.strip() for part in next(csv.reader([line], skipinitialspace=True)) or [""]]


def _joined(parts: list[str]) -> str:
    def quoted(part: str) -> str:
        return '"{}"'.format(part.replace('"', '""')) if "," in part or part[:1] == '"' else part

    return ", ".join(map(quoted, parts))


class Choice(QComboBox):
    edited = Signal()

    def __init__(self, options: Mapping[Any, str], width: int = LONG) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self._values = list(options)
        self.addItems([_(name) for name in options.values()])
        self.setFixedWidth(max(theme.scaled(width), self.sizeHint().width()))
        self.activated.connect(self.edited)

    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def set_value(self, value: Any) -> None:
        if value not in self._values:  # config.toml allows more than is offered here
            self._values.append(value)
            self.addItem(str(value))
        self.setCurrentIndex(self._values.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change a setting


class Switch(QCheckBox):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(QSize(44, 26))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self.edited)

    def value(self) -> Any:
        return self.isChecked()

    def set_value(self, value: Any) -> None:
        self.setChecked(bool(value))

    def hitButton(self, position: QPoint) -> bool:
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, on = theme.colors(), self.isChecked()
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            paint_box(painter, QRectF(2, 2, 40, 22), colors.accent if on else colors.edge, 11)
            paint_box(painter, QRectF(23 if on else 5, 5, 16, 16), QColor("white"), 8)
            if self.hasFocus():
                paint_ring(painter, self.rect(), colors.accent, 13)


Editor = Text | Choice | Switch


def problem_label() -> QLabel:
    made = label("", "bad", 0.92)
    made.hide()
    return made


def explain(where: QLabel, problem: str, editor: QWidget | None) -> None:
    """Says what is wrong with the editor's value. Empty says that all is well."""
    tell(where, problem and words.sentence(translated(problem).removeprefix("is ")))
    if editor:
        with_role(editor, "bad" if problem else "")


class SettingRow(QWidget):
    """One setting: its name and help, its editor, and what is wrong with it."""

    def __init__(self, title: str, help: str, editor: Editor, *, compact: bool = False) -> None:
        super().__init__()
        self.editor, self.problem = editor, problem_label()
        editor.setAccessibleName(title)
        self._help = help
        editor.setAccessibleDescription(help)
        text = column(label(title), gap=2)
        if compact:
            editor.setToolTip(help)
        elif help:
            text.addWidget(label(help, "muted", 0.9))
        edge = 5 if compact else 10
        self.setLayout(
            column(row(text, editor, gap=20), self.problem, gap=5, margins=(16, edge, 14, edge))
        )

    def complain(self, problem: str) -> None:
        explain(self.problem, problem, self.editor)
        self.editor.setAccessibleDescription(translated(problem) or self._help)


class SettingsForm:
    """The fields for some keys of one table."""

    def __init__(self, table: type, *, compact: bool = False) -> None:
        self._declared, self._compact = schema.declared(table), compact
        self.fields: dict[str, SettingRow] = {}

    def add(self, key: str, title: str, editor: Editor, help: str | None = None) -> SettingRow:
        help = _(self._declared[key].help) if help is None else help
        self.fields[key] = SettingRow(title, help, editor, compact=self._compact)
        return self.fields[key]

    def card(self) -> QWidget:
        return card(*self.fields.values())

    def values(self) -> dict[str, Any]:
        given = {key: field.editor.value() for key, field in self.fields.items()}
        return {key: value for key, value in given.items() if value not in (None, [])}

    def show(self, table: object) -> None:
        """What the user still has to mend stays as they typed it."""
        for key, field in self.fields.items():
            if (each := self._declared.get(key)) and not field.problem.text():
                value = getattr(table, each.attribute, None)
                field.editor.set_value(None if value is None else each.form.spell(value))

    def attempt(self, change: Callable[[], object], key: str | None = None) -> bool:
        """Explains a SettingError beside the field that it names, or else beside `key`."""
        for name, field in self.fields.items():
            if key in (None, name):
                field.complain("")
        try:
            change()
        except SettingError as error:
            named = error.key.rpartition(".")[2].partition("[")[0]
            if key and named != key and named in self.fields:
                title = self.fields[named].editor.accessibleName()
                self.fields[key].complain(
                    _("For “{title}”, {problem}").format(
                        title=title, problem=translated(error.problem)
                    )
                )
            else:
                first = next(iter(self.fields.values()))
                self.fields.get(key or named, first).complain(error.problem)
            return False
        return True

    def on_edit(self, change: Callable[[str, Any], object]) -> None:
        """Each edit is tried at once, as `change(key, value)`."""

        def edited(key: str) -> Callable[[], object]:
            return lambda: self.attempt(lambda: change(key, self.fields[key].editor.value()), key)

        for key, field in self.fields.items():
            field.editor.edited.connect(edited(key))
