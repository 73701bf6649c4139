"""How one desktop's notification server differs from the others."""

import math

from msgspec import Struct


class DaemonQuirks(Struct, frozen=True):
    name: str  # of a standalone daemon, its executable's
    folders: tuple[str, ...] = ()  # patterns under /usr for where that is, if not on PATH
    session: str = ""  # the XDG_CURRENT_DESKTOP that it belongs to
    needs: str = ""  # a variable without which it cannot draw
    name_flags: int | None = None  # how it asks for the name, if it may exit before it is seen
    leaves_when_idle: bool = False
    only_in_session: bool = False  # it does other jobs there, and is of no use elsewhere

    keeps_invented_ids: bool = False  # it answers an unknown `replaces_id` with that id
    tags_instead_of_id: tuple[str, ...] = ()  # hints that must not come with a `replaces_id`
    finds_app_by_process: bool = False  # which for a toast would be trayagg's

    buttons: int = 2
    actions_in_menu: bool = False  # it draws no buttons
    default_action_last: bool = False  # it would drop the button that follows that one
    stand_in_name: str = ""  # for an app that gives none, if it would draw nothing then
    finds_icon_by_entry: bool = False  # and may leave a blank if it is given that icon's name
    critical_looks_like_error: bool = False  # if it has no icon
    shows_app_name: bool = False
    raises_app: bool = False
    line_break: str = "\n"
    rich_summary: bool = False  # it would take a summary that looks like HTML for HTML
    visible_for: float = math.inf
    marks: tuple[str, ...] = ()  # hints that are true on every toast


UNKNOWN = DaemonQuirks("another program")
