"""Notifications on D-Bus. Imported lazily, so that the relay loads none of the rest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from trayagg.desktops.linux.desktop import LinuxDesktop as LinuxDesktop

_MODULES = {"LinuxDesktop": "desktop", "GuestDesktop": "guest", "diagnose": "doctor"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
