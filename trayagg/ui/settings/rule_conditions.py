"""Edits a rule's conditions, with a line for each value."""

from collections.abc import Iterator, Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCompleter, QWidget

from trayagg.core.language import N_, _
from trayagg.core.settings import schema
from trayagg.core.settings.conditions import Conditions, Way
from trayagg.core.settings.schema import SettingError
from trayagg.core.settings.tables import Rule
from trayagg.ui.settings.rule_words import KIND_NAMES, PARTS, SUBJECTS, URGENCY_NAMES
from trayagg.ui.widgets.controls import button, label, tool
from trayagg.ui.widgets.fields import Choice, Text, explain, problem_label
from trayagg.ui.widgets.layout import STRETCH, column, frame, refill, row

_DIRECT, _TIME = "direct", "time"
_SUBJECTS = SUBJECTS | {_DIRECT: N_("Message"), _TIME: N_("Time")}
_OPTIONS: dict[str, Mapping[Any, str]] = {
    "kind": {str(kind): name for kind, name in KIND_NAMES.items()},
    "urgency": URGENCY_NAMES,
    _DIRECT: {True: N_("A direct message"), False: N_("Anything but a direct message")},
}
_TIMES = {"from": (N_("Start"), 62), "to": (N_("End"), 62), "days": (N_("Every day"), 104)}
_WAYS = {
    Way.WORDS: (N_("has the words"), N_("lacks the words")),
    Way.PATTERN: (N_("matches the pattern"), N_("misses the pattern")),
    Way.ID: (N_("has the id"), N_("has not the id")),
    Way.EXACT: (N_("is"), N_("is not")),
}
_VALUE_WIDTH = 240


class ConditionRow(QWidget):
    changed = Signal()

    def __init__(self, subject: str, value: Any = None, *, negated: bool = False) -> None:
        """`value` is as config.toml spells it."""
        super().__init__()
        self.subject, self.problem = Choice(_SUBJECTS, 104), problem_label()
        self.subject.setAccessibleName(_("What the condition is about"))
        self.subject.set_value(subject)
        self.subject.edited.connect(self._start_over)
        self.remove = tool("close", _("Remove this condition"))
        self._rest, self._known = row(gap=6), dict[str, list[str]]()
        self.joint = label("", "muted", wrap=False)
        self.joint.setFixedWidth(
            max(map(self.fontMetrics().horizontalAdvance, (_("and"), _("or")))) + 2
        )
        line = row(self.joint, self.subject, self._rest, self.remove, gap=6)
        self.setLayout(column(line, self.problem, gap=5, margins=(12, 4, 8, 4)))
        self._fill(value, negated=negated)

    @property
    def negated(self) -> bool:
        return bool(self.test.value()[1])

    def values(self) -> dict[str, Any]:
        """As keys of config.toml. A line that is left empty has none."""
        given = {key: editor.value() for key, editor in self.editors.items()}
        if way := self.test.value()[0]:
            ((key, editor),) = self.editors.items()
            text = editor.text() if isinstance(editor, Text) else ""  # a pattern's spaces count
            given = {key: {str(way): text} if text else None}
        return {key: value for key, value in given.items() if value is not None}

    def complete_with(self, known: dict[str, list[str]]) -> None:
        self._known = known
        for key, editor in self.editors.items():
            if key in known and isinstance(editor, Text):
                caseless = Qt.CaseSensitivity.CaseInsensitive
                editor.setCompleter(QCompleter(known[key], editor, caseSensitivity=caseless))

    def check(self, taken: set[tuple[str, bool]]) -> bool:
        """Explains what is wrong with it. `taken` has the subjects of the lines above."""
        key, problem, subject = "", "", self.subject.value()
        try:
            schema.load(Conditions, values := self.values())
        except SettingError as error:
            key, problem = error.key.partition(".")[0], error.problem
        if values and subject in (_DIRECT, _TIME) and (subject, self.negated) in taken:
            problem = _("a rule has only one line like this; make another rule for the second")
        if values:
            taken.add((subject, self.negated))
        for name, editor in self.editors.items():
            explain(self.problem, problem if name == key else "", editor)
        explain(self.problem, problem, None)
        return not problem

    def _start_over(self) -> None:
        """What was typed stays, if the new subject takes text too."""
        old = next(iter(self.editors.values()))
        keeps = len(self.editors) == 1 and self.subject.value() not in (*_OPTIONS, _TIME)
        self._fill(old.text() if keeps and isinstance(old, Text) else None, negated=self.negated)
        explain(self.problem, "", None)
        self.changed.emit()

    def _fill(self, value: Any, *, negated: bool) -> None:
        subject, way = self.subject.value(), None
        self.editors: dict[str, Text | Choice] = {}
        if subject == _TIME:
            self.editors |= {key: Text(_(hint), width) for key, (hint, width) in _TIMES.items()}
        elif subject in _OPTIONS:
            self.editors[subject] = Choice(_OPTIONS[subject], _VALUE_WIDTH)
        else:
            self.editors[subject] = Text("", _VALUE_WIDTH)
            ((way, value),) = value.items() if isinstance(value, dict) else [(None, value)]
        self.test = Choice(_tests(subject), 176)
        self.test.setAccessibleName(_("How it is compared"))
        self.test.set_value((way, negated))
        self.test.edited.connect(self.changed)
        for key, editor in self.editors.items():
            editor.setAccessibleName(_(_SUBJECTS.get(key) or _TIMES[key][0]))
            if value is not None:
                editor.set_value(value.get(key) if subject == _TIME else value)
            (editor.textChanged if isinstance(editor, Text) else editor.edited).connect(
                self.changed
            )
        refill(self._rest, self.test, *self.editors.values())
        self.complete_with(self._known)


class ConditionList(QWidget):
    changed = Signal()

    def __init__(self, rule: Rule) -> None:
        super().__init__()
        self.rows: list[ConditionRow] = []
        self._lines, self._known = column(gap=0), dict[str, list[str]]()
        for asked, negated in ((rule, False), (rule.unless, True)):
            for subject, value in _lines(asked):
                self._add(ConditionRow(subject, value, negated=negated))
        if not self.rows:
            self._add(ConditionRow("app"))
        self.changed.connect(self._join)
        self._join()
        more = row(button(_("Add a condition"), self._add_blank, icon="add"), STRETCH)
        more.setContentsMargins(12, 6, 12, 4)
        self.setLayout(
            column(frame(column(self._lines, more, gap=0, margins=(0, 8, 0, 8)), "card"))
        )

    def values(self) -> dict[str, Any]:
        """As keys of config.toml."""
        asked: dict[str, Any] = {}
        for line in self.rows:
            for key, value in line.values().items():
                table = asked.setdefault("not", {}) if line.negated else asked
                table[key] = [*table.get(key, ()), value] if key in SUBJECTS else value
        return asked

    def check(self) -> bool:
        """Each line explains what is wrong with it."""
        taken: set[tuple[str, bool]] = set()
        return all([line.check(taken) for line in self.rows])  # noqa: C419

    def complete_with(self, known: dict[str, list[str]]) -> None:
        self._known = known
        for line in self.rows:
            line.complete_with(known)

    def _add(self, line: ConditionRow) -> None:
        line.changed.connect(self.changed)
        line.remove.clicked.connect(lambda: self._remove(line))
        line.complete_with(self._known)
        self.rows.append(line)
        self._lines.addWidget(line)

    def _join(self) -> None:
        """Lines that ask for the same thing are alternatives."""
        wanted: list[str | None] = []
        for line in self.rows:
            subject = None if line.negated else line.subject.value()
            again = subject in SUBJECTS and subject in wanted
            line.joint.setText(_("or") if again else _("and") if wanted else "")
            wanted.append(subject)

    def _add_blank(self) -> None:
        self._add(line := ConditionRow("text"))
        self._join()
        line.subject.setFocus()

    def _remove(self, line: ConditionRow) -> None:
        self.rows.remove(line)
        line.hide()
        line.deleteLater()
        self.changed.emit()


def _tests(subject: str) -> dict[tuple[str | None, bool], str]:
    """By the way to compare, and whether it is negated."""
    usual = (
        (N_("contains"), N_("does not contain")) if subject in PARTS else (N_("is"), N_("is not"))
    )
    declared = schema.declared(Conditions).get(subject)
    ways = {None: usual} | {
        way: _WAYS[Way(way)] for way in (declared.form.keys if declared else ())
    }
    return {
        (way, negated): both[negated] for way, both in ways.items() for negated in (False, True)
    }


def _lines(asked: Conditions) -> Iterator[tuple[str, Any]]:
    values = schema.dump(asked)
    for subject in _SUBJECTS:
        spelled = values.get(subject, [])
        yield from ((subject, each) for each in (spelled if type(spelled) is list else [spelled]))
    if times := {key: values[key] for key in _TIMES if key in values}:
        yield _TIME, times
