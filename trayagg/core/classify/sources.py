"""Which app a notification is from, looking through browsers and phone mirrors."""

import functools
import re
from collections.abc import Callable
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from trayagg.core.classify.language.names import visible
from trayagg.core.classify.language.vocabulary import Vocabulary, words_of
from trayagg.core.classify.profile import AppProfile, AppProfiles, squash
from trayagg.core.model.markup import decode, escape, unescape
from trayagg.core.model.notification import (
    ENTRY_HINT,
    ORIGIN_HINT,
    SHOWN_NAME_HINT,
    Kind,
    Notification,
)
from trayagg.core.model.polling import ACCOUNT_HINT
from trayagg.core.model.text import cut, fold, safe_link

MAX_APPS = 512
MAX_ID = 80

_NO_PROFILE = AppProfile()
_BARE = frozenset(("notify-send", "dunstify", "unknown"))
_HOST = r"((?:[\w-]{1,63}+\.){1,8}+[\w-]{1,63}+|localhost|\[[0-9a-f:]{2,39}+\])(:\d{1,5}+)?+"
_SITE = re.compile(rf"(https?://)?{_HOST}/?(?:\n\n|\Z)", re.IGNORECASE)
_SITE_LINK = re.compile(rf'<a href="(https?://){_HOST}/?">[^<\n]*+</a>(?:\n\n|\Z)', re.IGNORECASE)
_LOCAL = re.compile(r"localhost|[\d.]+|\[.*")
_SNAP = re.compile(r"(?:snap\.)?([a-z0-9-]+)[_.]\1")
_PACKAGING = frozenset(("desktop", "client", "app", "application", "devel", "nightly", "daemon"))
_KIND_OF_CUE = {"chat_app": Kind.MESSAGE, "mail_app": Kind.MAIL, "alarm_app": Kind.ALARM}
_KIND_OF_CATEGORY = {
    "WebBrowser": None,
    "Email": Kind.MAIL,
    "InstantMessaging": Kind.MESSAGE,
    "Chat": Kind.MESSAGE,
    "IRCClient": Kind.MESSAGE,
    "Calendar": Kind.ALARM,
    "Clock": Kind.ALARM,
}
_ONLINE = frozenset(("Network", "Office"))


class DesktopEntry(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def icon(self) -> str: ...
    @property
    def categories(self) -> tuple[str, ...]: ...


FindEntry = Callable[[str], DesktopEntry | None]


class Source(Struct, frozen=True, eq=False):
    app: str
    name: str
    profile: AppProfile
    kind: Kind | None  # what it usually sends, if that is known
    why: str
    own_names: frozenset[str]  # squashed; a title that is one of these names nobody
    icon: str = ""
    entry: str = ""
    link: str | None = None
    script: bool = False  # it names no desktop entry
    bare: bool = False  # nor even itself
    web: bool = False
    mirrored: bool = False
    account: bool = False
    tool: bool = False  # its desktop entry says that no people write in it
    trade: frozenset[str] = frozenset()  # cues from its name and categories, such as `player_app`


class Sources:
    def __init__(
        self, profiles: AppProfiles, vocabulary: Vocabulary, find_entry: FindEntry
    ) -> None:
        self._profiles, self._vocabulary, self._find_entry = profiles, vocabulary, find_entry
        self._common_names = vocabulary.phrases("_common_app")
        cached = functools.lru_cache(MAX_APPS)
        self._program = cached(self._find_program)
        self._site = cached(self._find_site)
        self._phone_app = cached(self._find_phone_app)
        self._account = cached(_describe_account)

    def unwrap(self, sent: Notification) -> tuple[Source, Notification]:
        """The app, and the notification as that app would have sent it."""
        hints = sent.hints
        if ACCOUNT_HINT in hints:
            return self._account(sent.app_name), sent
        source = self._program(sent.app_name, hints.get(ENTRY_HINT, ""))
        relays = source.profile.relays
        if relays == "phone":
            return self._unwrap_phone(source, sent)
        if relays or source.profile is _NO_PROFILE:
            if ORIGIN_HINT in hints and (relays or _is_chromium(sent)):
                if found := _SITE.fullmatch(str(hints[ORIGIN_HINT])):
                    return self._site(source, *found.groups("")), sent
            elif relays == "sites" or (not relays and _is_chromium(sent)):
                return self._unwrap_site(source, sent)
        return source, sent

    def _unwrap_site(self, browser: Source, sent: Notification) -> tuple[Source, Notification]:
        # The link is preferred, because Chromium shortens the text of a long site.
        link = _SITE_LINK.match(sent.markup)
        if not (found := link or _SITE.match(sent.body)):
            return browser, sent
        markup = sent.markup.partition("\n\n")[2]
        body = sent.body.partition("\n\n")[2].strip()
        shown = replace(sent, body=body, markup=markup if "<" in markup else "")
        return self._site(browser, *found.groups("")), shown

    def _unwrap_phone(self, mirror: Source, sent: Notification) -> tuple[Source, Notification]:
        event = sent.hints.get("x-kde-eventId")
        if event not in (None, "notification") or squash(sent.summary) in mirror.own_names:
            return mirror, sent
        if not event and "pairing" in self._cues(sent.summary):
            return mirror, sent
        if name := sent.hints.get(SHOWN_NAME_HINT):
            return self._phone_app(mirror, unescape(str(name))), sent
        # The title is the phone's app, and the body starts with that app's own title.
        title, colon, body = sent.body.partition(": ")
        if not (event or colon or self._profiles.named([sent.summary])):
            return mirror, sent
        source = self._phone_app(mirror, sent.summary)
        if not colon or "\n" in title or len(title) > 2 * MAX_ID or title.startswith("<b>"):
            title, body = sent.summary, sent.body
        markup = sent.markup.removeprefix(f"{escape(title)}: ")
        if markup == sent.markup and body != sent.body:
            markup = ""
        if "<b>" in body or "<br/>" in body:  # a conversation, escaped a second time
            body, markup = decode(body)
        return source, replace(sent, summary=title, body=body.strip(), markup=markup)

    def _find_program(self, name: str, hint: object) -> Source:
        name = visible(name)
        entry = visible(cut(hint, 256)).removesuffix(".desktop") if isinstance(hint, str) else ""
        if "/" in entry:
            entry = entry.rpartition("/")[2]
        elif not entry and "/" in name and name.startswith("/"):
            name = name.rpartition("/")[2]
        short = self._shorten(entry)
        app = short if short and squash(short) != squash(name) else name
        # A wrapper's or a toolkit's name must not speak for an app that has an entry of its own.
        known = self._profiles.named((entry, short, name if squash(name) in squash(entry) else ""))
        if not known and not (entry and name.lower() in _BARE):
            known = self._profiles.named([name])
        app = known or _make_id(app) or "unknown"
        found = self._find_entry(entry or app) if entry or app not in _BARE else None
        shown = (found.name if found and entry else "") or name or short or "Unknown app"
        source = self._describe(app, shown, known, (name, short))
        categories = found.categories if found and entry and not known else ()
        kinds = (kind for each, kind in _KIND_OF_CATEGORY.items() if each in categories)
        return replace(
            source,
            kind=next(kinds, source.kind),
            icon=found.icon if found else "",
            entry=entry or (app if found else ""),
            script=not entry,
            tool=bool(categories) and _ONLINE.isdisjoint(categories),
            trade=source.trade | {"player_app"} if "Player" in categories else source.trade,
            bare=app in _BARE,
            web=source.profile.relays in ("sites", "pages") or "WebBrowser" in categories,
        )

    def _find_site(self, browser: Source, scheme: str, host: str, port: str) -> Source:
        site = f"{host}{port}".lower().removeprefix("www.")
        known = self._profiles.at_site(site)
        source = self._describe(
            known or site, site, known, () if known else (site.rpartition(".")[0],)
        )
        if not known:
            # One's own server is often named for what it runs: mattermost.example.org.
            first = site.partition(".")[0]
            like = self._profiles.named([first]) if site.count(".") > 1 else None
            if like and not self._profiles[like].relays:
                profile = self._profiles[like]
                source = replace(source, profile=profile, kind=profile.kind, why=f"profile {like}")
            else:
                trade = self._cues(first)
                source = replace(source, kind=_kind_of(trade), trade=trade)
        scheme = scheme or ("http://" if _LOCAL.fullmatch(host) else "https://")
        link = safe_link(f"{scheme}{host}{port}/")
        return replace(source, icon=browser.icon, entry=browser.entry, link=link, web=True)

    def _find_phone_app(self, mirror: Source, name: str) -> Source:
        name = cut(visible(name), MAX_ID) or mirror.name
        known = self._profiles.named([name])
        source = self._describe(known or _make_id(name) or mirror.app, name, known, ())
        return replace(source, icon=mirror.icon, entry=mirror.entry, mirrored=True)

    def _describe(self, app: str, name: str, known: str | None, aliases: tuple[str, ...]) -> Source:
        profile = self._profiles[known] if known else _NO_PROFILE
        trade = frozenset() if known else self._cues(f"{app} {name}")
        kind = profile.kind or _kind_of(trade)
        names = frozenset(filter(None, map(squash, (name, profile.name, *aliases))))
        why = f"profile {known}" if known else "no profile"
        if whole := self._profiles.named([profile.part_of]):
            app, name = whole, self._profiles[whole].name or name
        return Source(app, profile.name or name, profile, kind, why, names, trade=trade)

    def _cues(self, name: str) -> frozenset[str]:
        return self._vocabulary.cues(words_of(name))

    def _shorten(self, entry: str) -> str:
        """`org.gnome.Fractal` is Fractal, but `org.gnome.Calendar` is not every Calendar."""
        if snap := _SNAP.fullmatch(entry):
            return snap[1]
        parts = entry.split(".")
        if len(parts) < 3:
            return entry.removesuffix("-desktop")
        parts = [part for part in parts[1:] if part.lower() not in _PACKAGING] or parts
        return " ".join(parts[-2:]) if parts[-1].lower() in self._common_names else parts[-1]


def _describe_account(name: str) -> Source:
    app, names = _make_id(name) or "account", frozenset((squash(name),))
    return Source(app, name, _NO_PROFILE, None, "an account", names, script=True, account=True)


def _kind_of(trade: frozenset[str]) -> Kind | None:
    return next((kind for cue, kind in _KIND_OF_CUE.items() if cue in trade), None)


def _is_chromium(sent: Notification) -> bool:
    """Every browser built on Chromium ends its buttons with this one."""
    return bool(sent.actions) and sent.actions[-1][0] == "settings"


def _make_id(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", fold(name)))[:MAX_ID] or name[:MAX_ID].strip().lower()
