"""Prints what AT-SPI shows of trayagg, as JSON. For the system's Python, which has GObject."""

import json

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402


def nodes(node):
    states = node.get_state_set()
    if states.contains(Atspi.StateType.SHOWING):
        focusable = states.contains(Atspi.StateType.FOCUSABLE)
        yield {"role": node.get_role_name(), "name": node.get_name(), "focusable": focusable}
    for number in range(node.get_child_count()):
        if child := node.get_child_at_index(number):
            yield from nodes(child)


desktop = Atspi.get_desktop(0)
apps = map(desktop.get_child_at_index, range(desktop.get_child_count()))
print(json.dumps([each for app in apps if app.get_name() == "trayagg" for each in nodes(app)]))
