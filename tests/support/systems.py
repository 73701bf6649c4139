"""For the tests that also run on Windows, as they do under Wine."""

import os
import sys

import pytest

WINDOWS = sys.platform == "win32"


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=reason)


def is_private(file):
    """Windows has no such bits: there, a file is as private as the user's folder."""
    return WINDOWS or file.stat().st_mode & 0o077 == 0


def own_windows_folders(root):
    """The environment of a user whose folders are there, and who has had no notification yet."""
    from tests.support.system_databases import Windows

    (folder := root / "Microsoft/Windows/Notifications").mkdir(parents=True)
    Windows(folder / "wpndatabase.db").database.close()
    return os.environ | dict.fromkeys(("WIN_PD_OVERRIDE_LOCAL_APPDATA", "USERPROFILE"), str(root))


about_linux = not_on_windows("it is about Linux's desktops")
needs_links = not_on_windows("Wine makes no symbolic links")
needs_unix_tools = not_on_windows("it runs sh or Unix's tools")
