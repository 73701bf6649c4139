"""The id under which Windows files our toasts. Without one, it makes up an id for the tray icon."""

import contextlib
import sys

from trayagg.system.paths import ICON

APP_ID = "trayagg"
_KEY = rf"Software\Classes\AppUserModelId\{APP_ID}"
_LONGEST_ID = 130  # with its terminator


def claim_app_id() -> None:
    """Call before the process has a window. Windows may not draw for an unknown id."""
    if sys.platform == "win32":
        import ctypes
        import winreg

        with contextlib.suppress(OSError), winreg.CreateKey(winreg.HKEY_CURRENT_USER, _KEY) as key:
            winreg.SetValueEx(key, "DisplayName", 0, winreg.REG_SZ, APP_ID)
            winreg.SetValueEx(key, "IconUri", 0, winreg.REG_SZ, str(ICON))
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(APP_ID)


def own_app_ids() -> tuple[str, ...]:
    """In lower case. A packaged Python, such as the Microsoft Store's, sends under its own id."""
    if sys.platform == "win32":
        import ctypes

        packaged = ctypes.create_unicode_buffer(_LONGEST_ID)
        room = ctypes.byref(ctypes.c_uint32(_LONGEST_ID))
        with contextlib.suppress(AttributeError):  # Wine lacks it
            if ctypes.windll.kernel32.GetCurrentApplicationUserModelId(room, packaged) == 0:
                return APP_ID, packaged.value.lower()
    return (APP_ID,)


def forget_app_id() -> bool:
    """Whether it was registered."""
    if sys.platform == "win32":
        import winreg

        with contextlib.suppress(OSError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _KEY)
            return True
    return False
