"""How one desktop's notification server differs from the others."""

import math

from msgspec import Struct

from trayagg.core.model.notification import Hint


class DaemonQuirks(Struct, frozen=True):
    name: str  # of a standalone daemon, its executable's
    folders: tuple[str, ...] = ()  # patterns under /usr for where that is, if not on PATH
    session: str = ""  # the XDG_CURRENT_DESKTOP that it belongs to
    needs: str = ""  # a variable without which it cannot draw
    name_flags: int | None = None  # how it asks for the name, if it may exit before it is seen
    leaves_when_idle: bool = False
    muted_apps: tuple[str, str] | None = None  # the xfconf channel and key that list them

    buttons: int = 2
    shows_app_name: bool = False
    rich_summary: bool = False  # it would take a summary that looks like HTML for HTML
    visible_for: float = math.inf
    hints: dict[str, Hint] = {}  # added to every toast


UNKNOWN = DaemonQuirks("another program")
