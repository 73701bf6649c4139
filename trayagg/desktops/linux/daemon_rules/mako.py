"""mako: a section's heading holds its criteria."""

from collections.abc import Collection
from pathlib import Path

from trayagg.core.model.notification import CRITICAL, LOW, NORMAL
from trayagg.desktops.linux.daemon_rules import patterns
from trayagg.desktops.linux.daemon_rules.rule import Condition, Configuration, DaemonRule, equals

_TEXTS = {
    "app-name": "app",
    "app-icon": "app-icon",
    "summary": "summary",
    "body": "body",
    "category": "category",
    "desktop-entry": "entry",
}
_OF_THE_DAEMON = ("grouped", "group-index", "hidden", "anchor", "output")
_URGENCIES = {"low": LOW, "normal": NORMAL, "critical": CRITICAL, "high": CRITICAL}
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_DEEPEST_INCLUDE = 8


def read(found: Configuration) -> None:
    usual = found.path("~/.mako/config"), found.own_folder / "mako/config"
    found.rules.append(DaemonRule("the global settings"))
    for path in found.named("-c", "--config")[-1:] or found.first(*usual):
        _read_file(found, path, _DEEPEST_INCLUDE)


def hides_all(found: Configuration, modes: Collection[str], urgency: int) -> bool:
    """Whatever the app and the text. The last section that applies decides."""
    deciding = [
        rule.hides["invisible"]
        for rule in found.rules[1:]
        if rule.hides and rule.sure and (not rule.mode or rule.mode in modes)
        if all(fact == "urgency" and test(urgency) for fact, test in rule.conditions)
    ]
    return any(deciding[-1:])


def _read_file(found: Configuration, path: Path, depth: int) -> None:
    rule = found.rules[0]
    for number, line in enumerate(map(str.strip, found.text(path).split("\n")), 1):
        key, _, value = line.partition("=")
        if line.startswith("[") and line.endswith("]"):
            rule = DaemonRule(line)
            try:
                _add_criteria(rule, line[1:-1])
            except ValueError as error:
                found.problems.append(f"{path}, line {number}, {line}: {error}")
                rule.sure = False
            found.rules.append(rule)
        elif key == "include" and depth:
            _read_file(found, found.path(value), depth - 1)
        elif key == "invisible":
            rule.hides[key] = _TRUTHS.get(value.lower(), False)
            rule.exempts = not rule.hides[key]
        elif key == "on-notify":
            rule.runs = value != "none"


def _add_criteria(rule: DaemonRule, heading: str) -> None:
    problem = None
    for token in _tokens(heading):
        key, equal, value = token.partition("=")
        if not equal:
            key, value = key.removeprefix("!"), str(not key.startswith("!"))
        try:
            if key == "mode":
                rule.mode = value
            elif key in _OF_THE_DAEMON:
                rule.sure = False
            else:
                rule.conditions.append(_criterion(key, value))
        except ValueError as error:  # the rest still keep apart all that it could mean
            problem = error
    if problem:
        raise problem


def _tokens(heading: str) -> list[str]:
    """As in a shell, but a backslash escapes anything, and only double quotes count."""
    tokens, quoted, escaped = [""], False, False
    for letter in heading:
        if escaped or (letter not in '\\"' and (quoted or letter != " ")):
            tokens[-1] += letter
        elif letter == '"':
            quoted = not quoted
        elif letter == " ":
            tokens.append("")
        escaped = letter == "\\" and not escaped
    if quoted or escaped:
        raise ValueError("a quote or an escape is not finished")
    return [token for token in tokens if token]


def _criterion(key: str, value: str) -> Condition:
    if key in _TEXTS:
        return _TEXTS[key], lambda text: (text or "") == value
    if key in ("summary~", "body~"):
        return key[:-1], patterns.posix(value)
    if key == "urgency" and value.lower() in _URGENCIES:
        return key, equals(_URGENCIES[value.lower()])
    if key in ("actionable", "expiring") and value.lower() in _TRUTHS:
        return key, equals(_TRUTHS[value.lower()])
    raise ValueError(f"{key}={value} is not a criterion that trayagg knows")
