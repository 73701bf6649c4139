"""SwayNotificationCenter: `notification-visibility` and `scripts` in config.json."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from trayagg.core.model.notification import URGENCIES
from trayagg.desktops.linux.daemon_rules import patterns
from trayagg.desktops.linux.daemon_rules.rule import Configuration, DaemonRule

_TEXTS = {
    "app-name": "app",
    "desktop-entry": "entry",
    "summary": "summary",
    "body": "body",
    "category": "category",
    "sound-name": "sound-name",
    "sound-file": "sound-file",
}
_VISIBILITY, _SCRIPTS = "notification-visibility", "scripts"
# Its parser takes comments, and some versions a comma before a closing bracket.
_NOT_JSON = re.compile(r'("(?:[^"\\]|\\.)*+")|//[^\n]*|/\*.*?\*/|,(?=\s*[\]}])', re.DOTALL)


def read(found: Configuration) -> None:
    folders = found.own_folder, *found.system_folders, Path("/etc/xdg")
    usual = (folder / "swaync/config.json" for folder in folders)
    for path in found.first(*found.named("-c", "--config"), *usual):
        try:
            text = _NOT_JSON.sub(r"\1", _NOT_JSON.sub(r"\1", found.text(path)))
            settings = json.loads(text or "{}", strict=False)
            # The first that matches decides here, where in the other daemons the last does.
            visibility = reversed((settings.get(_VISIBILITY) or {}).items())
            scripts = (settings.get(_SCRIPTS) or {}).items()
        except (ValueError, AttributeError, RecursionError) as error:
            found.problems.append(f"{path}: {error}")
            continue
        for part, entries in ((_VISIBILITY, visibility), (_SCRIPTS, scripts)):
            for name, entry in entries:
                try:
                    found.rules.append(_rule(name, entry, script=part == _SCRIPTS))
                except (ValueError, AttributeError, TypeError) as error:
                    found.problems.append(f'{path}, "{name}" in "{part}": {error}')


def _present(test: patterns.Test) -> Callable[[str | None], bool]:
    return lambda text: text is not None and test(text)


def _rule(name: str, entry: dict[str, str], *, script: bool) -> DaemonRule:
    rule = DaemonRule(name)
    for key, value in entry.items():
        if fact := _TEXTS.get(key := key.replace("_", "-")):
            test = patterns.perl(value, by_line=key != "body", not_empty=True)
            rule.conditions.append((fact, _present(test)))
        elif key == "urgency":
            test = patterns.perl(value, not_empty=True)
            levels = [level for level, word in enumerate(URGENCIES) if test(word.title())]
            rule.conditions.append((key, levels.__contains__))
    if script:
        rule.runs = True
    else:
        rule.hides["state"] = str(entry.get("state")).lower() in ("muted", "ignored")
    return rule
