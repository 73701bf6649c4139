"""Brings up an app by the id under which Windows or macOS files its notifications."""

import os
import re
import sys

from trayagg.system.processes import detach

# Any sender can give one, so it must not lead out of the system's list of apps.
_NOT_AN_ID = re.compile(r"^$|^[-\\]|\.\.|[/\0-\x1f]")


def open_app(app_id: str) -> bool:
    """False if the system has no such app, as far as it says at once."""
    if _NOT_AN_ID.search(app_id):
        return False
    try:
        if sys.platform == "win32":
            os.startfile(rf"shell:AppsFolder\{app_id}")  # as its entry in the Start menu does
        elif sys.platform == "darwin":
            detach(["/usr/bin/open", "-b", app_id])
    except OSError:
        return False
    return sys.platform in ("win32", "darwin")
