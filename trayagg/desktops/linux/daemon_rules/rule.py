"""What the daemons' rules have in common, and what they can ask about a notification."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from trayagg.core.model.notification import ENTRY_HINT, NORMAL

MAX_FILE_BYTES = 1 << 20
_TAGS = "synchronous", "private-synchronous", "x-canonical-private-synchronous", "x-dunst-stack-tag"
_TEXTS, _MOST_VALUES = ("summary", "body"), 64
_BROAD = frozenset({"urgency", "transient", "timeout", "actionable", "expiring"})

Facts = dict[str, Any]  # None for a hint that was not sent
Condition = tuple[str, Callable[[Any], object]]  # a fact, and its test


def facts(
    app: str,
    icon: str,
    summary: str,
    body: str,
    actions: Sequence[object],
    hints: Mapping[str, Any],
    timeout: int,
) -> Facts:
    texts = {name: value for name, value in hints.items() if isinstance(value, str)}
    return {
        "app": app,
        "app-icon": icon,
        "icon": texts.get("image-path", texts.get("image_path", icon)),
        "summary": summary,
        "body": body,
        "entry": texts.get(ENTRY_HINT),
        "category": texts.get("category"),
        "sound-name": texts.get("sound-name"),
        "sound-file": texts.get("sound-file"),
        "tag": next(filter(None, map(texts.get, _TAGS)), None) if texts else None,
        "urgency": urgency if isinstance(urgency := hints.get("urgency"), int) else NORMAL,
        "transient": bool(hints.get("transient")),
        "timeout": timeout,
        "expiring": timeout != 0,
        "actionable": bool(actions),
    }


def equals(wanted: object) -> Callable[[Any], bool]:
    return lambda value: bool(value == wanted)


@dataclass
class DaemonRule:
    name: str
    conditions: list[Condition] = field(default_factory=list)
    sure: bool = True  # false if it also depends on the daemon's state
    mode: str = ""  # of mako, in which alone it applies
    hides: dict[str, bool] = field(default_factory=dict)  # by setting; the last match decides each
    sets: Facts = field(default_factory=dict)  # for the rules that follow
    runs: bool = False  # a script
    exempts: bool = False  # from the daemon's Do Not Disturb

    @property
    def picks(self) -> bool:
        """Whether it is about certain apps or words, and not about most notifications."""
        return any(
            fact not in _BROAD and not (test("x") and test("0 1")) for fact, test in self.conditions
        )

    def speed_up(self) -> None:
        """Ask first what has few values, and remember the answers."""
        self.conditions = [
            (fact, test if fact in _TEXTS else lru_cache(_MOST_VALUES)(test))
            for fact, test in sorted(self.conditions, key=lambda each: each[0] in _TEXTS)
        ]


def matching(rules: Iterable[DaemonRule], known: Facts) -> Iterator[DaemonRule]:
    for rule in rules:
        for fact, test in rule.conditions:
            if not test(known[fact]):
                break
        else:
            yield rule
            if rule.sets and rule.sure:
                known = known | rule.sets


@dataclass
class Configuration:
    """One reading of a daemon's files."""

    daemon: str
    arguments: Sequence[str]
    environment: Mapping[str, str]
    folder: str
    rules: list[DaemonRule] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    stamps: dict[Path, object] = field(default_factory=dict)  # of all that was looked at

    def path(self, written: str) -> Path:
        home = self.environment.get("HOME", "")
        return Path(self.folder, home + written[1:] if written.startswith("~/") else written)

    @property
    def own_folder(self) -> Path:
        return self.path(self.environment.get("XDG_CONFIG_HOME") or "~/.config")

    @property
    def system_folders(self) -> list[Path]:
        listed = self.environment.get("XDG_CONFIG_DIRS") or "/etc/xdg:/usr/local/etc/xdg"
        return [Path(each) for each in listed.split(":") if each]

    def named(self, *options: str) -> list[Path]:
        """The files that the command line gives."""
        words = [
            part
            for word in self.arguments
            for part in (word.split("=", 1) if word.startswith("--") else [word])
        ]
        pairs = pairwise(words)
        return [self.path(value) for option, value in pairs if option in options]

    def exists(self, path: Path) -> bool:
        self.stamps[path] = stamp = _stamp(path)
        return stamp is not None

    def first(self, *paths: Path) -> list[Path]:
        return next(([path] for path in paths if self.exists(path)), [])

    def text(self, path: Path) -> str:
        try:
            if not (self.exists(path) and path.is_file()):  # opening a pipe would block
                raise OSError(0, "it is not a file")
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(MAX_FILE_BYTES + 1)
            if len(text) > MAX_FILE_BYTES:
                raise OSError(0, "it is larger than 1 MB")
        except OSError as error:
            self.problems.append(f"{path}: {error.strerror}")
            return ""
        return text

    @property
    def changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self.stamps.items())


def _stamp(path: Path) -> object:
    try:
        about = path.stat()
    except OSError:
        return None
    return about.st_ino, about.st_mtime_ns, about.st_size
