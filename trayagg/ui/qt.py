"""Loads Qt. Call it before any module that uses Qt is imported."""

import builtins
import importlib


def load_qt() -> None:
    """For its `__feature__`, which we do not use, PySide would keep each later module's source."""
    original = builtins.__import__
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = original
