"""Exports what the list is showing, with progress."""

import threading
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFrame, QProgressBar

from trayagg.core.language import _, ngettext
from trayagg.core.model.errors import TrayaggError
from trayagg.history.export import write_file
from trayagg.history.rows import Query, Record
from trayagg.history.whole import checked
from trayagg.ui.client.background import JobThread
from trayagg.ui.widgets.controls import button, label
from trayagg.ui.widgets.layout import row, with_role
from trayagg.ui.widgets.window import Window

_FORMATS = {"JSON Lines (*.jsonl)": "jsonl", "CSV (*.csv)": "csv"}


class Export(QFrame):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._worker = window, JobThread(self)
        self._cancelled, self._writing = threading.Event(), threading.Lock()
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(_("Progress of the export"))
        cancel = button(_("Cancel"), self._cancelled.set)
        parts = row(label(_("Exporting…")), self.progress, cancel, gap=12, margins=(18, 8, 12, 8))
        parts.setStretch(1, 4)
        with_role(self, "side").setLayout(parts)
        self.hide()

    def choose_file(self, query: Query) -> None:
        title = _("Export the history") if query == Query() else _("Export what the list shows")
        dialog = QFileDialog(self._window, title, str(Path.home()), ";;".join(_FORMATS))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("jsonl")
        dialog.selectFile("notifications")
        dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(_FORMATS[name]))
        dialog.fileSelected.connect(lambda name: self.start(query, Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def start(self, query: Query, path: Path) -> None:
        self._cancelled.clear()
        self.progress.setRange(0, 0)
        self.show()
        self._worker.run(partial(self._write, query, path), self._end, self._end)

    def abandon(self) -> None:
        """Waits for the draft to be removed, since the process is about to end."""
        self._cancelled.set()
        if self._writing.acquire(timeout=2):
            self._writing.release()

    def _write(self, query: Query, path: Path) -> str:
        with self._writing, checked(self._window.link.paths, self._check_cancelled) as whole:
            history = whole.history
            self._worker.tell(self.progress.setMaximum, history.count_records(query))
            count = 0
            for count in write_file(self._watched(history.records(query, oldest_first=True)), path):
                self._worker.tell(self.progress.setValue, count)
            done = ngettext(
                "Exported {count:,} notification to {file}",
                "Exported {count:,} notifications to {file}",
                count,
            ).format(count=count, file=path.name)
            return f"{done}. {whole.warning}" if whole.warning else done

    def _watched(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self._check_cancelled()
            yield record

    def _check_cancelled(self, _progress: float = 0) -> None:
        if self._cancelled.is_set():
            raise TrayaggError(_("the export was cancelled, and no file was written"))

    def _end(self, text: str) -> None:
        self.hide()
        self._window.complain(text)
