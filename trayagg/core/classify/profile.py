"""What a profile may say about an app. docs/senders.md describes each key."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from trayagg.core.classify.language.templates import Template
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.model.notification import Kind
from trayagg.core.model.text import strip_isolates
from trayagg.core.settings.schema import SWITCH, TEXT, Form, choice, load, setting, several, table

_KIND = choice(Kind)
_TITLE = choice(("actor", "chat", "account", "any"))
_NAMES = several(TEXT)
_PATTERN = Form(
    "a pattern", lambda value: Template(TEXT.parse(value)).check(), lambda each: each.source
)
_HOST = Form("a host", lambda value: _host(TEXT.parse(value)))

Table = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Layout:
    summary: Template | None = setting(_PATTERN, "What the whole title looks like.", None)
    body: Template | None = setting(_PATTERN, "What the whole body looks like.", None)
    event: str = setting(TEXT, "KDE's event id, or the category.", "")
    kind: Kind | None = setting(_KIND, "The kind, if it is not the app's usual one.", None)

    @functools.cached_property
    def why(self) -> str:
        patterns = " / ".join(each.source for each in (self.summary, self.body) if each)
        return f'layout "{strip_isolates(patterns) or self.event}"'


@dataclass(frozen=True, eq=False)
class AppProfile:
    name: str = setting(TEXT, "The app's name for people.", "")
    match: tuple[str, ...] = setting(_NAMES, "Other names and desktop entries of the app.", ())
    part_of: str = setting(TEXT, "The app whose id and name it goes by.", "")
    sites: tuple[str, ...] = setting(several(_HOST), "Its hosts, with their subdomains.", ())
    kind: Kind | None = setting(_KIND, "What it usually sends.", None)
    layouts: tuple[Layout, ...] = setting(several(table(Layout)), "The first that fits.", ())
    title: str = setting(_TITLE, "What any other title names.", "any")
    relays: str = setting(choice(("sites", "pages", "phone")), "Whom it speaks for.", "")
    channels: bool = setting(SWITCH, "A one-word place is a #channel.", False)
    announces_calls: bool = setting(SWITCH, "It tells of calls by words alone.", False)
    private: bool = setting(SWITCH, "Its text may be meant to disappear.", False)
    close_means_read: bool = setting(SWITCH, "It closes what has been read.", False)
    close_means_focus: bool = setting(SWITCH, "It closes all when it gets the focus.", False)
    replace_means_edit: bool = setting(SWITCH, "It replaces only to edit a message.", False)


def _host(address: str) -> str:
    """People paste whole addresses."""
    return address.lower().rpartition("://")[2].partition("/")[0].lstrip("*.").removeprefix("www.")


@functools.lru_cache(256)
def squash(name: str) -> str:
    """Equal for `Rocket.Chat`, `rocket-chat` and `RocketChat`."""
    return "".join(words_of(name))


class AppProfiles:
    """Tables by app id. Each is checked when its app is first seen, which keeps the start quick."""

    def __init__(self) -> None:
        self._tables: dict[str, Table] = {}
        self._by_name: dict[str, str] = {}
        self._by_site: dict[str, str] = {}
        self._loaded: dict[str, AppProfile] = {}

    def add(self, app: str, values: Table) -> None:
        """Add an app, or add to one: lists go before those it has, other keys replace its own."""
        known = self._tables.get(app, {})
        lists = {key: [*values[key], *known[key]] for key in values if type(known.get(key)) is list}
        self._tables[app] = {**known, **values, **lists}
        for name in (app, *values.get("match", ())):
            self._by_name[squash(name)] = app
        for site in values.get("sites", ()):
            self._by_site[site] = app

    def __getitem__(self, app: str) -> AppProfile:
        if app not in self._loaded:
            self._loaded[app] = load(AppProfile, self._tables[app])
        return self._loaded[app]

    def named(self, names: Iterable[str]) -> str | None:
        """The app with the first of these names that is known."""
        return next(filter(None, (self._by_name.get(squash(name)) for name in names if name)), None)

    def at_site(self, site: str) -> str | None:
        labels = site.partition(":")[0].split(".")
        parents = (".".join(labels[start:]) for start in range(len(labels)))
        return next(filter(None, map(self._by_site.get, (site, *parents))), None)
