"""Copying text, also when none of our windows has the focus."""

import shutil

from PySide6.QtCore import QProcess
from PySide6.QtGui import QGuiApplication


def can_copy() -> bool:
    return not _needs_focus() or bool(shutil.which("wl-copy"))


def copy(text: str) -> None:
    if _needs_focus() and (program := shutil.which("wl-copy")):
        process = QProcess(QGuiApplication.instance())
        process.finished.connect(process.deleteLater)
        process.start(program, [])
        process.write(text.encode())  # as an argument, other users could read it
        process.closeWriteChannel()
    else:
        QGuiApplication.clipboard().setText(text)


def _needs_focus() -> bool:
    wayland = QGuiApplication.platformName().startswith("wayland")
    return wayland and QGuiApplication.focusWindow() is None
