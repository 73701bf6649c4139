"""Leads through the settings that Windows and macOS need, which only the user can change."""

from functools import partial

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QWidget

from trayagg.core.language import _, translated
from trayagg.core.model.setup import Setup, SetupStep
from trayagg.ipc.protocol import GetSetup
from trayagg.ui.client.background import ignore
from trayagg.ui.client.link import Link
from trayagg.ui.widgets.controls import Glyph, button, label, tell
from trayagg.ui.widgets.fields import problem_label
from trayagg.ui.widgets.layout import column, frame, refill, row
from trayagg.ui.widgets.while_shown import WhileShown

_MARK = 20  # pixels, for a step's number and for the tick


class SetupSteps(QWidget):
    resized = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._setup: Setup | None = None
        self._rows, self._problem = column(gap=10), problem_label()
        self.setLayout(column(self._rows, self._problem, margins=(14, 12, 14, 4)))
        # Coming back from the system's settings is when the answer may be another.
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        WhileShown(self, self._ask, link.status_changed, application.focusWindowChanged, every=500)

    def _ask(self) -> None:
        self._link.ask(GetSetup(), self._show, ignore)

    def _show(self, setup: Setup | None) -> None:
        if setup and setup != self._setup:
            self._setup = setup
            steps = (self._step(number, step) for number, step in enumerate(setup.steps, 1))
            refill(self._rows, _reading(setup), *steps)
            self.resized.emit()

    def _step(self, number: int, step: SetupStep) -> QWidget:
        mark = label(f"{number}.", bold=True, wrap=False)
        mark.setFixedWidth(_MARK)
        mark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        line = row(mark, label(text := translated(step.text)), gap=12)
        if step.page:
            opener = button(_("Open settings"), partial(self._open, step.page), icon="open")
            opener.setAccessibleDescription(text)
            line.addWidget(opener)
        return frame(line)

    def _open(self, page: str) -> None:
        opened = QDesktopServices.openUrl(QUrl(page))
        failure = _("The system did not open that page. Open its settings yourself.")
        tell(self._problem, "" if opened else failure)
        self.resized.emit()


def _reading(setup: Setup) -> QWidget:
    if (check := setup.database).ok:
        mark = Glyph("check", _MARK, "good")
        text = _("trayagg can read the system's notifications.")
    else:
        mark, text = Glyph("warning", _MARK, "bad"), translated(check.text)
        if all(step.text != check.remedy for step in setup.steps):
            text = f"{text} {translated(check.remedy)}"
    return frame(row(mark, label(text), gap=12))
