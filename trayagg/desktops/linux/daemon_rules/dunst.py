"""dunst: every section of dunstrc and its drop-ins is a rule."""

import functools
import re
from collections.abc import Callable
from pathlib import Path

from trayagg.core.model.notification import URGENCIES
from trayagg.desktops.linux.daemon_rules import patterns
from trayagg.desktops.linux.daemon_rules.rule import Configuration, DaemonRule, equals

_TEXTS = {
    "appname": "app",
    "summary": "summary",
    "body": "body",
    "icon": "icon",
    "category": "category",
    "desktop_entry": "entry",
    "stack_tag": "tag",
}
_SETS = {"set_category": "category", "set_stack_tag": "tag", "new_icon": "icon"}
_WITHOUT_FILTERS = ("global", "experimental", *(f"urgency_{each}" for each in URGENCIES))
_IGNORED = ("frame", "shortcuts")
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0", "n", "y"), False),  # dunst does read y so
}
_PAUSED = 100  # the level of `dunstctl set-paused`
_MILLISECONDS = {"ms": 1, "": 1000, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
# A comment starts at # or ;, but not before the end of the first quoted part.
_SETTING = re.compile(r'([^=]+)=((?:[^"]*"[^"]*"|(?!.*"))[^#;]*).*')

Sections = dict[str, dict[str, str]]


def read(found: Configuration) -> None:
    sections: Sections = {}
    for path in found.named("-conf", "-config", "--config") or _usual_files(found):
        _read_file(found, path, sections)
    pattern = _dialect(sections.get("global", {}))
    for name in filter(lambda name: name not in _IGNORED, sections):
        found.rules.append(rule := DaemonRule(name))
        if name.removeprefix("urgency_") in URGENCIES and name in _WITHOUT_FILTERS:
            _add_filter(rule, "msg_urgency", name.removeprefix("urgency_"), pattern)
        for key, value in sections[name].items():
            try:
                _add_effect(rule, key, value)
                if value and name not in _WITHOUT_FILTERS:
                    _add_filter(rule, key, value, pattern)
            except ValueError as error:  # dunst goes on without that one setting
                found.problems.append(f"[{name}], {key}: {error}")


def _usual_files(found: Configuration) -> list[Path]:
    folders = found.own_folder, *found.system_folders
    files = found.first(*(folder / "dunst/dunstrc" for folder in folders))
    if files and found.exists(drop_ins := files[0].with_name("dunstrc.d")):
        files += sorted(drop_ins.glob("[!.]*.conf"))
    return files


def _read_file(found: Configuration, path: Path, sections: Sections) -> None:
    section = None
    for number, line in enumerate(map(str.strip, found.text(path).split("\n")), 1):
        if not line or line[0] in "#;":
            continue
        if heading := re.match(r"\[([^\]]*)\]", line):
            section = sections.setdefault(heading[1], {})
        elif section is not None and (setting := _SETTING.fullmatch(line)):
            value = setting[2].strip()
            section[setting[1].strip()] = value[1:-1] if value[:1] == value[-1:] == '"' else value
        else:
            found.problems.append(f"{path}, line {number}: it is no setting of a section")


def _dialect(settings: dict[str, str]) -> Callable[[str], patterns.Test]:
    if _TRUTHS.get(settings.get("enable_pcre_regex", "").lower()):
        return patterns.perl
    if _TRUTHS.get(settings.get("enable_posix_regex", "").lower()):
        return functools.partial(patterns.posix, by_line=True)
    return patterns.glob


def _add_effect(rule: DaemonRule, key: str, value: str) -> None:
    match key:
        case "enabled":  # `dunstctl rule` may switch it on
            rule.sure = _truth(value)
        case "skip_display":
            rule.hides[key] = _truth(value)
        case "format":
            rule.hides[key] = not value
        case "script":
            rule.runs = True
        case "override_pause_level":
            rule.exempts = value.isdecimal() and int(value) >= _PAUSED
        case "urgency":
            rule.sets["urgency"] = _urgency(value)
        case "set_transient":
            rule.sets["transient"] = _truth(value)
        case _ if key in _SETS:
            rule.sets[_SETS[key]] = value


def _add_filter(
    rule: DaemonRule, key: str, value: str, pattern: Callable[[str], patterns.Test]
) -> None:
    if fact := _TEXTS.get(key):
        try:
            test = pattern(value)
        except ValueError:
            rule.conditions.append((fact, lambda _: False))  # as in dunst
            raise
        empty = fact == "category" and test("")
        rule.conditions.append((fact, lambda text: empty if text is None else test(text)))
    elif key == "msg_urgency":
        rule.conditions.append(("urgency", equals(_urgency(value))))
    elif key == "match_transient":
        rule.conditions.append(("transient", equals(_truth(value))))
    elif key == "match_dbus_timeout" and value != "-1":
        if not (time := re.fullmatch(r"(\d{1,10})\s*(ms|[smhd]?)", value)):
            raise ValueError(f"{value} is not a time")
        rule.conditions.append(("timeout", equals(int(time[1]) * _MILLISECONDS[time[2]])))


def _truth(value: str) -> bool:
    if value.lower() not in _TRUTHS:
        raise ValueError(f"{value} is neither yes nor no")
    return _TRUTHS[value.lower()]


def _urgency(value: str) -> int:
    if value not in URGENCIES:
        raise ValueError(f"{value} is not an urgency")
    return URGENCIES.index(value)
