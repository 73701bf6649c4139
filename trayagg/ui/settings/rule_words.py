"""A rule, in a few words."""

from trayagg.core.model.text import isolate
from trayagg.core.settings import schema
from trayagg.core.settings.tables import Rule
from trayagg.ui.settings.app_rules import ACTION_NAMES
from trayagg.ui.settings.timing import TITLES

_CONDITIONS = {
    "app": "App: {}",
    "thread": "Thread: {}",
    "actor": "From: {}",
    "kind": "Kind: {}",
    "urgency": "Urgency: {}",
    "text": "Text: “{}”",
}


def conditions(rule: Rule) -> str:
    values = schema.dump(rule)
    parts = [
        form.format(isolate(values[key])) for key, form in _CONDITIONS.items() if key in values
    ]
    return " · ".join(parts) or "Everything that is not urgent"


def effects(rule: Rule) -> str:
    values = schema.dump(rule)
    spelled = {True: "on", False: "off"}
    timing = [
        f"{title.lower()} {spelled.get(values[key], values[key])}"
        for key, title in TITLES.items()
        if key in values
    ]
    history = {True: ["always stored"], False: ["not stored"], None: []}[rule.history]
    action = [ACTION_NAMES[rule.own_action]] if rule.own_action else []
    return ", ".join([*action, *timing, *history]).capitalize()
