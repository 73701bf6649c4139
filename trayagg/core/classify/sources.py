"""Which app a notification is from, looking through browsers and phone mirrors."""

import functools
import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from trayagg.core.classify.facts import Cue, Fact, holding, signed
from trayagg.core.classify.language.names import Likeness, likeness, visible
from trayagg.core.classify.language.vocabulary import Vocabulary
from trayagg.core.classify.profile import AppProfile, AppProfiles, squash
from trayagg.core.language import _
from trayagg.core.model import notification as model
from trayagg.core.model.markup import decode, escape, unescape
from trayagg.core.model.notification import ORIGIN_HINT, Kind, Meaning, Notification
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
_KIND_OF_CUE = {Cue.MAIL_APP: Kind.MAIL, Cue.CHAT_APP: Kind.MESSAGE, Cue.ALARM_APP: Kind.ALARM}
_TRADES = Cue.PLAYER_APP | Cue.MONITOR_APP | Cue.SCREENSHOT_APP

FindEntry = Callable[[str], Any]  # a desktop entry with `name`, `icon` and `categories`, or None


class Source(Struct, frozen=True, eq=False):
    app: str
    meaning: Meaning  # what all its notifications have in common
    profile: AppProfile
    kind: Kind | None  # what it usually sends, if that is known
    own_names: frozenset[str]  # squashed; a title that is one of these names nobody
    facts: int


class Sources:
    def __init__(self, profiles: AppProfiles, words: Vocabulary, find_entry: FindEntry) -> None:
        self.profiles, self._words, self._find_entry = profiles, words, find_entry
        cached = functools.lru_cache(MAX_APPS)
        self._program, self._site = cached(self._find_program), cached(self._find_site)
        self._phone_app, self._account = cached(self._find_phone_app), cached(self._find_account)

    def unwrap(self, sent: Notification) -> tuple[Source, Notification]:
        """The app, and the notification as that app would have sent it."""
        hints = sent.hints
        if ACCOUNT_HINT in hints:
            return self._account(sent.app_name), sent
        source = self._program(sent.app_name, hints.get(model.ENTRY_HINT, ""))
        relays = source.profile.relays
        if relays == "phone":
            return self._unwrap_phone(source, sent)
        # Every browser built on Chromium ends its buttons with this one.
        unknown = source.profile is _NO_PROFILE and sent.actions
        chromium = unknown and sent.actions[-1][0] == "settings"
        if ORIGIN_HINT in hints and (relays or chromium):
            found = _SITE.fullmatch(str(hints[ORIGIN_HINT]))
            return self._site(source, *found.groups("")) if found else source, sent
        if relays == "sites" or chromium:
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
            pairs = sent.urgency == model.CRITICAL or self._words.heard(sent.summary) & Cue.PAIRING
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
        label, colon, _ = sent.body.partition(": ")
        named = likeness(self._words, sent.summary) is Likeness.KNOWN or sent.summary.isdigit()
        likely = named or not colon or self._words.heard(label) & Cue.CODE
        return "sms" in sent.image or bool(likely and model.DEFAULT_ACTION in dict(sent.actions))

    def _find_program(self, name: str, hint: object) -> Source:
        entry = visible(cut(hint, 256)).removesuffix(".desktop") if isinstance(hint, str) else ""
        entry, name = entry.rpartition("/")[2], visible(name)
        name = name.rpartition("/")[2] if name.startswith("/") and not entry else name
        short = self._shorten(entry)
        # A wrapper's or a toolkit's name must not speak for an app that has an entry of its own.
        known = self.profiles.named((entry, short, name if squash(name) in squash(entry) else ""))
        if not known and not (entry and name.lower() in _BARE):
            known = self.profiles.named([name])
        app = known or _make_id(short if short and squash(short) != squash(name) else name)
        app = app or "unknown"
        found = self._find_entry(entry or app) if entry or app not in _BARE else None
        shown = (found and entry and found.name) or name or short or _("Unknown app")
        sorts = found.categories if found and entry and not known else ()
        relays = self.profiles[known].relays if known else ""
        facts = holding({Fact.SCRIPT: not entry, Fact.BARE: app in _BARE, Fact.RELAY: relays})
        if relays in ("sites", "pages") or "WebBrowser" in sorts:
            facts, telling = facts | Fact.WEB, ""
        else:
            facts |= Fact.TOOL if sorts and not {"Network", "Office"} & {*sorts} else 0
            telling = " ".join((*sorts, app, shown))
        icon, entry = (found.icon, entry or app) if found else ("", entry)
        sender = Meaning(app, shown, icon=icon, entry=entry)
        return self._describe(sender, known, facts, telling, name, short)

    def _find_site(self, browser: Source, scheme: str, host: str, port: str) -> Source:
        site = f"{host}{port}".lower().removeprefix("www.")
        known, first = self.profiles.at_site(site), site.partition(".")[0]
        # One's own server is often named for what it runs: mattermost.example.org.
        like = self.profiles.named([first]) if site.count(".") > 1 else None
        like = known or (like if like and not self.profiles[like].relays else None)
        scheme = scheme or ("http://" if _LOCAL.fullmatch(host) else "https://")
        link = safe_link(f"{scheme}{host}{port}/")
        page = replace(browser.meaning, app=known or site, app_name=site, link=link)
        return self._describe(page, like, Fact.WEB, first, site.rpartition(".")[0])

    def _find_phone_app(self, mirror: Source, name: str) -> Source:
        name = cut(visible(name), MAX_ID) or mirror.meaning.app_name
        known = self.profiles.named([name])
        app = replace(mirror.meaning, app=known or _make_id(name) or mirror.app, app_name=name)
        return self._describe(app, known, Fact.MIRRORED, name)

    def _find_account(self, name: str) -> Source:
        account = Meaning(_make_id(name) or "account", name)
        return self._describe(account, None, Fact.SCRIPT | Fact.POLLED, "")

    def _describe(
        self, sender: Meaning, like: str | None, facts: int, telling: str, *aliases: str
    ) -> Source:
        """`like` is the profile that it follows. Without one, `telling` may say what it sends."""
        profile, own = self.profiles[like] if like else _NO_PROFILE, like == sender.app
        trade = 0 if like else self._words.heard(telling)
        kind = profile.kind or next((k for cue, k in _KIND_OF_CUE.items() if cue & trade), None)
        names = frozenset(filter(None, map(squash, (sender.app_name, profile.name, *aliases))))
        facts |= holding({Fact.PROFILED: own, Fact.ANNOUNCES_CALLS: profile.announces_calls})
        app = self.profiles.named([profile.part_of]) or sender.app
        direct = not facts & (Fact.WEB | Fact.MIRRORED)  # those close for reasons of their own
        meaning = replace(
            sender,
            app=app,
            app_name=(own and (profile.name or self.profiles[app].name)) or sender.app_name,
            mirrored=bool(facts & Fact.MIRRORED),
            web=bool(facts & Fact.WEB),
            private=profile.private,
            close_means_read=direct and profile.close_means_read,
            close_means_focus=direct and profile.close_means_focus,
            replace_means_edit=direct and profile.replace_means_edit,
            why=f"profile {like}" if like else "no profile",
        )
        return Source(app, meaning, profile, kind, names, facts | signed(trade & _TRADES))

    def _shorten(self, entry: str) -> str:
        """`org.gnome.Fractal` is Fractal, but `org.gnome.Calendar` is not every Calendar."""
        parts, means = entry.split("."), self._words.means
        if (snap := _SNAP.fullmatch(entry)) or len(parts) < 3:
            return snap[1] if snap else entry.removesuffix("-desktop")
        parts = [part for part in parts[1:] if not means(part) & Cue.PACKAGING] or parts
        return " ".join(parts[-2:]) if means(parts[-1]) & Cue.COMMON_APP else parts[-1]


def _make_id(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", fold(name)))[:MAX_ID] or name[:MAX_ID].strip().lower()
