"""Which app a notification is from, looking through browsers and phone mirrors."""

import functools
import re
from collections.abc import Callable
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from trayagg.core.classify.facts import Cue, Fact, holding, signed
from trayagg.core.classify.language.names import Likeness, likeness, visible
from trayagg.core.classify.language.vocabulary import Vocabulary
from trayagg.core.classify.profile import AppProfile, AppProfiles, squash
from trayagg.core.model import notification as model
from trayagg.core.model.markup import decode, escape, unescape
from trayagg.core.model.notification import ORIGIN_HINT, Kind, Notification
from trayagg.core.model.polling import ACCOUNT_HINT
from trayagg.core.model.text import cut, fold, safe_link

MAX_APPS = 512
MAX_ID = 80
EVENT_HINT = "x-kde-eventId"

_NO_PROFILE = AppProfile()
_BARE = frozenset(("notify-send", "dunstify", "unknown"))
_HOST = r"((?:[\w-]{1,63}+\.){1,8}+[\w-]{1,63}+|localhost|\[[0-9a-f:]{2,39}+\])(:\d{1,5}+)?+"
_SITE = re.compile(rf"(https?://)?{_HOST}/?(?:\n\n|\Z)", re.IGNORECASE)
_SITE_LINK = re.compile(rf'<a href="(https?://){_HOST}/?">[^<\n]*+</a>(?:\n\n|\Z)', re.IGNORECASE)
_LOCAL = re.compile(r"localhost|[\d.]+|\[.*")
_SNAP = re.compile(r"(?:snap\.)?([a-z0-9-]+)[_.]\1")
_PACKAGING = frozenset(("desktop", "client", "app", "application", "devel", "nightly", "daemon"))
_KIND_OF_CUE = {Cue.CHAT_APP: Kind.MESSAGE, Cue.MAIL_APP: Kind.MAIL, Cue.ALARM_APP: Kind.ALARM}
_TRADES = Cue.PLAYER_APP | Cue.MONITOR_APP | Cue.SCREENSHOT_APP
_KIND_OF_CATEGORY = (
    {"WebBrowser": None, "Email": Kind.MAIL}
    | dict.fromkeys(("InstantMessaging", "Chat", "IRCClient"), Kind.MESSAGE)
    | dict.fromkeys(("Calendar", "Clock"), Kind.ALARM)
)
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
    facts: int
    icon: str = ""
    entry: str = ""
    link: str | None = None


class Sources:
    def __init__(
        self, profiles: AppProfiles, vocabulary: Vocabulary, find_entry: FindEntry
    ) -> None:
        self.profiles, self._vocabulary, self._find_entry = profiles, vocabulary, find_entry
        self._heard = vocabulary.heard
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
        source = self._program(sent.app_name, hints.get(model.ENTRY_HINT, ""))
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

    def sends_alarms(self, name: str) -> bool:
        app = self.profiles.named([name, name.partition(" ")[0]])
        return app is not None and self.profiles[app].kind is Kind.ALARM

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
        event = sent.hints.get(EVENT_HINT)
        if event not in (None, "notification") or squash(sent.summary) in mirror.own_names:
            return mirror, sent
        if name := sent.hints.get(model.SHOWN_NAME_HINT):
            return self._phone_app(mirror, unescape(str(name))), sent
        # The title is the phone's app, and the body starts with that app's own title.
        title, colon, body = sent.body.partition(": ")
        if not (event or self.profiles.named([sent.summary])):
            if self._is_sms(sent):
                return self._phone_app(mirror, "SMS"), sent
            pairs = sent.urgency == model.CRITICAL or self._heard(sent.summary) & Cue.PAIRING
            if pairs or not colon:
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

    def _is_sms(self, sent: Notification) -> bool:
        """GSConnect names no app for these: the title is the sender, and a click answers."""
        if "sms" in sent.image:
            return True
        named = likeness(self._vocabulary, sent.summary) is Likeness.KNOWN or sent.summary.isdigit()
        coded = ": " not in sent.body or self._heard(sent.body.partition(": ")[0]) & Cue.CODE
        return model.DEFAULT_ACTION in dict(sent.actions) and bool(named or coded)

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
        known = self.profiles.named((entry, short, name if squash(name) in squash(entry) else ""))
        if not known and not (entry and name.lower() in _BARE):
            known = self.profiles.named([name])
        app = known or _make_id(app) or "unknown"
        found = self._find_entry(entry or app) if entry or app not in _BARE else None
        shown = (found.name if found and entry else "") or name or short or "Unknown app"
        source = self._describe(app, shown, known, (name, short), f"{app} {shown}")
        categories = found.categories if found and entry and not known else ()
        kinds = (kind for each, kind in _KIND_OF_CATEGORY.items() if each in categories)
        facts = {
            Fact.SCRIPT: not entry,
            Fact.BARE: app in _BARE,
            Fact.TOOL: categories and _ONLINE.isdisjoint(categories),
            Fact.WEB: source.profile.relays in ("sites", "pages") or "WebBrowser" in categories,
            Fact.RELAY: source.profile.relays,
            signed(Cue.PLAYER_APP): "Player" in categories,
        }
        return replace(
            source,
            kind=next(kinds, source.kind),
            facts=source.facts | holding(facts),
            icon=found.icon if found else "",
            entry=entry or (app if found else ""),
        )

    def _find_site(self, browser: Source, scheme: str, host: str, port: str) -> Source:
        site = f"{host}{port}".lower().removeprefix("www.")
        known = self.profiles.at_site(site)
        # One's own server is often named for what it runs: mattermost.example.org.
        first = site.partition(".")[0]
        like = self.profiles.named([first]) if site.count(".") > 1 else None
        like = known or (like if like and not self.profiles[like].relays else None)
        source = self._describe(known or first, site, like, (site.rpartition(".")[0],), first)
        if not known:
            source = replace(source, app=site, name=site, facts=source.facts & ~Fact.PROFILED)
        scheme = scheme or ("http://" if _LOCAL.fullmatch(host) else "https://")
        link, facts = safe_link(f"{scheme}{host}{port}/"), source.facts | Fact.WEB
        return replace(source, icon=browser.icon, entry=browser.entry, link=link, facts=facts)

    def _find_phone_app(self, mirror: Source, name: str) -> Source:
        name = cut(visible(name), MAX_ID) or mirror.name
        known = self.profiles.named([name])
        source = self._describe(known or _make_id(name) or mirror.app, name, known, (), name)
        facts = source.facts | Fact.MIRRORED
        return replace(source, icon=mirror.icon, entry=mirror.entry, facts=facts)

    def _describe(
        self, app: str, name: str, known: str | None, aliases: tuple[str, ...], telling: str
    ) -> Source:
        """Without a profile, the words of `telling` may say what it sends."""
        profile = self.profiles[known] if known else _NO_PROFILE
        trade = 0 if known else self._heard(telling)
        kind = profile.kind or next((k for cue, k in _KIND_OF_CUE.items() if cue & trade), None)
        names = frozenset(filter(None, map(squash, (name, profile.name, *aliases))))
        facts = holding({Fact.PROFILED: known, Fact.ANNOUNCES_CALLS: profile.announces_calls})
        why = f"profile {known}" if known else "no profile"
        if whole := self.profiles.named([profile.part_of]):
            app, name = whole, self.profiles[whole].name or name
        facts |= signed(trade & _TRADES)
        return Source(app, profile.name or name, profile, kind, why, names, facts)

    def _shorten(self, entry: str) -> str:
        """`org.gnome.Fractal` is Fractal, but `org.gnome.Calendar` is not every Calendar."""
        if snap := _SNAP.fullmatch(entry):
            return snap[1]
        parts = entry.split(".")
        if len(parts) < 3:
            return entry.removesuffix("-desktop")
        parts = [part for part in parts[1:] if part.lower() not in _PACKAGING] or parts
        common = self._vocabulary.means(parts[-1]) & Cue.COMMON_APP
        return " ".join(parts[-2:]) if common else parts[-1]


def _describe_account(name: str) -> Source:
    app, names = _make_id(name) or "account", frozenset((squash(name),))
    return Source(app, name, _NO_PROFILE, None, "an account", names, Fact.SCRIPT | Fact.POLLED)


def _is_chromium(sent: Notification) -> bool:
    """Every browser built on Chromium ends its buttons with this one."""
    return bool(sent.actions) and sent.actions[-1][0] == "settings"


def _make_id(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", fold(name)))[:MAX_ID] or name[:MAX_ID].strip().lower()
