"""The layouts of chat: who wrote, and where."""

import functools
import re

from msgspec.structs import replace

from trayagg.core.classify.clues import Clues, Party
from trayagg.core.classify.facts import TOPICS, Cue, Fact
from trayagg.core.classify.language.counts import number_in
from trayagg.core.classify.language.names import MAX_NAME, Likeness, leading_name, likeness, tidy
from trayagg.core.classify.language.templates import Template
from trayagg.core.classify.language.vocabulary import SENT, Vocabulary, words_of
from trayagg.core.model.markup import unescape
from trayagg.core.model.notification import WRITTEN, Kind

CURT = 4  # words
MAX_CHATS = 1024

_BOLD_NAME = re.compile(r"^<b>([^<\n]{1,80}?)(?::</b> ?|</b>(?:: |\n))", re.MULTILINE)
_IRC_NAME = re.compile(r"(?:\(#\S{1,64}\) )?<[@+%~&]?([^\s<>@#/]{1,32})> ")
_CHANNEL = re.compile(r"(?<![^\s(])(?:#[^\W\d]|##)[^\s(),]*")
_FIELD = re.compile(r"^[^\n:]{1,30}: ", re.MULTILINE)
_PRONOUNS_OR_ADDRESS = re.compile(r"[^\W\d]{1,6}(?:/[^\W\d]{1,6}){1,2}|@\S+:\S+")
# A time, or nothing but a number, a sum or a reference.
_VALUE = re.compile(r"\d{1,2}[:.h]\d\d\b|[^\d\s]{0,3}\d[^\sa-z]{0,20}(?: [^\sa-z]{1,8}){0,3}$")
# "zed in #gnome", "#gnome - zed", "#gnome içinde zed"
_BESIDE = re.compile(r"(.+) (\S+) (#\S+?)[.:]?|(#\S+) (\S+) (.+)")
_CHANNELS = ("{actor} (#{place}, {space})", "{actor} (#{place})", "#{place}: {actor}")
_TITLES = [*map(Template, (*_CHANNELS, "{actor} ({place})", "{actor} <in|@|→> {place}"))]
_MESSAGE, _INVITATION = Cue.MESSAGE.value, Cue.INVITATION.value  # asked of every message


def read(clues: Clues) -> Party:
    """A notification that is known to be chat."""
    title, source = clues.title.chat, clues.source
    # Telegram Desktop shows what the account "Telegram" writes.
    account = source.meaning.app_name == title != clues.notification.app_name
    if clues.title.blank and (not account or clues.facts & (Fact.WEB | Fact.MIRRORED | _MESSAGE)):
        return finish(clues, {}, "a title that names nobody")
    if source.profile.title == "account" and (said := _speaker(clues, "#"))[0]:
        return finish(clues, {"actor": said[0], "text": said[1]}, "the title names the account")
    if clues.body[:1] in "<(" and (found := _read_irc(clues)):
        return found
    stated = title[-1] == ":" or not clues.body or clues.title.cues & _INVITATION
    if stated and (found := _read_statement(clues)):
        return found
    fields, why = split_title(clues, title)
    # Where the body names its writer, "Admin (Makers Hall)" is the name of a group.
    if fields and ("#" in title or not _speaker(clues, "")[0]):
        return finish(clues, fields, why)
    if _title_names(clues) == "actor" and title[0] != "#":
        return finish(clues, {"actor": title}, "the title is the actor")
    return finish(clues, {"title": title}, "the title is the chat")


def guess(clues: Clues) -> Party | None:
    """Chat from an app that does not say so, if the text has that shape."""
    title, facts = clues.title.text, clues.facts
    fields, why = split_title(clues, title)
    if "#" in title and (_CHANNEL.fullmatch(title) or fields.get("place", "").startswith("#")):
        found = read(clues)
        return found if found.actor or not fields else None
    clickable = facts & Fact.CLICKABLE and not facts & Fact.BARE
    # A wrong guess must not hold back a warning, so a critical one needs a known name.
    wary = facts & Fact.CRITICAL and not facts & Fact.WEB
    speaker, text = _speaker(clues, title)
    if speaker:
        fields, why = {"title": title}, "the title is the chat"
        least = Likeness.NICK if clickable else Likeness.CAPITALS
        doubtful = wary or _is_report(clues, speaker, text)
    else:
        if facts & Fact.BARE or clues.title.cues & TOPICS:
            return None
        if not fields:
            fields, why = {"actor": title}, "the title is the actor"
        speaker, least = fields["actor"], Likeness.CAPITALS
        headline = facts & Fact.WEB and " in " in title  # "Heavy Rain in Berlin"
        doubtful = wary or headline or not (clickable and " " in speaker and _is_talk(clues))
    if clues.likeness(speaker) < (Likeness.KNOWN if doubtful else least):
        return None
    return replace(finish(clues, fields, f"looks like chat; {why}"), facts=Fact.CHATTY)


def finish(clues: Clues, fields: dict[str, str], why: str, kind: Kind = Kind.MESSAGE) -> Party:
    """From what a layout's holes took; the body may still name the actor."""
    actor, place, chat = fields.get("actor"), fields.get("place"), fields.get("title")
    text = fields.get("text") or clues.body
    if actor:
        actor = tidy(actor).removeprefix("@")
        text = text.removeprefix(f"{actor}: ").removeprefix(f"<{actor}> ")
    elif not fields.get("text"):
        actor, text = _speaker(clues, "#" if place else chat or "")
    if chat and (actor or chat[0] == "#") and actor != chat:
        place = chat
    elif chat:
        actor = tidy(chat).removeprefix("@")
    if place and clues.source.profile.channels and place[0] != "#" and " " not in place:
        place = f"#{place}"
    # A person and a group of one name are one thread, so "Note: ..." cannot split a chat.
    thread = place or chat or (actor if kind is Kind.MESSAGE else None)
    app, space = clues.source.app, fields.get("space")
    thread = thread and (f"{app}/{space}/{thread}" if space else f"{app}/{thread}")
    found = Party(kind, why, text, actor or None, place or None, thread or None)
    if clues.facts & _MESSAGE:
        bare = clues.title.words if clues.title.blank else []
        found.count = number_in(bare + (clues.words if _says_how_many(clues, text) else []))
    return found


def _says_how_many(clues: Clues, text: str) -> bool:
    """As "3 messages" and "Unread messages: 3" do, but not "message 3"."""
    return clues.is_count(text) and (not text[-1:].isdecimal() or bool(clues.facts & Cue.NEW))


def split_title(clues: Clues, title: str) -> tuple[dict[str, str], str]:
    """The actor and the place, if the title has both and the app may write it so."""
    return _title_layout(clues.vocabulary, title) if _title_names(clues) == "any" else ({}, "")


@functools.lru_cache(MAX_CHATS)
def is_aside(vocabulary: Vocabulary, text: str) -> bool:
    """In "Ana (she/her)" and "Ben (work)", what is in brackets is no group."""
    aside = _PRONOUNS_OR_ADDRESS.fullmatch(text) or vocabulary.covers(words_of(text), Cue.ASIDE)
    return bool(aside and text[0] != "#")


def _read_irc(clues: Clues) -> Party | None:
    """Over "<zed> hi", a title in any language has the #channel, or else the nick again."""
    if not (nick := _IRC_NAME.match(clues.body)):
        return None
    title, fields = clues.title.text, {"actor": nick[1], "text": clues.body[nick.end() :]}
    if channel := _CHANNEL.search(title):
        around = split_title(clues, title)[0]  # "Libera - #debian"
        space = around.get("actor", "") if nick[1] not in title else around.get("space", "")
        fields |= {"place": channel[0].rstrip(".:"), "space": space}
    elif nick[1] not in title:
        fields["place"] = title
    return finish(clues, fields, "a nick in angle brackets")


def _read_statement(clues: Clues) -> Party | None:
    """A title such as "Ana writes:", "Ana is online" or "Contact request"."""
    title, heard = clues.title.text, clues.vocabulary.heard
    name = leading_name(title)
    if name == title or "#" in title or (clues.body and _speaker(clues, title)[0]):
        return None
    if title[-1] == ":":
        return finish(clues, {"actor": name}, "a name and a verb") if clues.likeness(name) else None
    if clues.likeness(title) > Likeness.PHRASE:
        return None
    if heard(name) & Cue.INVITATION:  # "Invitation to Hut" over "Ana Ruiz invited you"
        name = leading_name(clues.body) if heard(clues.body) & Cue.INVITATION else ""
    named = clues.likeness(name) and not heard(name) & TOPICS and title.count(" ") > 1
    actor = name if named or clues.likeness(name) is Likeness.KNOWN else None
    return Party(Kind.OTHER, "the app's own notice", clues.body, actor)


def _is_talk(clues: Clues) -> bool:
    """Whether the body reads like a message, and not like a headline or a log."""
    body = clues.body
    if body[0] != "[" and (clues.said & (Cue.YOU | Cue.TALK) or "?" in body):
        return True
    if body[0] == "[" or ": " in body or clues.facts & TOPICS:
        return False
    return body[0].islower() or (len(clues.words) <= CURT and not re.search(r"\d", body))


def _is_report(clues: Clues, label: str, text: str) -> bool:
    """As in "Backup" over "Photos: 1,204 files"."""
    return bool(
        (clues.facts & Fact.SCRIPT and clues.likeness(clues.title.text) is Likeness.NICK)
        or TOPICS & (clues.title.cues | clues.vocabulary.heard(label))
        or not text[:1].isalpha()
        or label.rpartition(" ")[2].isdigit()
        or _FIELD.search(text.partition("\n")[2])
    )


def _speaker(clues: Clues, chat: str) -> tuple[str | None, str]:
    """Who the body says wrote it, and what they wrote."""
    body, markup, vocabulary = clues.body, clues.notification.markup, clues.vocabulary
    if markup[:3] == "<b>" and (bold := _BOLD_NAME.findall(markup)):
        # A phone sends the last few messages, each under its writer's name.
        name = unescape(bold[-1] if clues.facts & Fact.MIRRORED else bold[0])
        if f"{name}\n" in body and clues.facts & Fact.MIRRORED:
            return tidy(name), body.rpartition(f"{name}\n")[2]
        if clues.likeness(name) or f"{name}\n" in body:
            return tidy(name), body.partition(name)[2].lstrip(": \n")
    if body[:1] == "<" and (found := _IRC_NAME.match(body)):
        return found[1], body[found.end() :]
    if body[:2] == "* ":
        name = leading_name(body[2 : MAX_NAME + 2])
        if chat.startswith("#") or " " in name or clues.likeness(name) is Likeness.KNOWN:
            return name, body
    name, colon, text = body.partition(": ")
    if colon and len(name) <= MAX_NAME:
        is_value = chat[:1] not in "#" and bool(_VALUE.match(text))
        if actor := _before_colon(vocabulary, name, chat[: 2 * MAX_NAME], is_value):
            return actor, text
    if sentence := vocabulary.sentence(body, clues.words, (SENT,)):
        actor = sentence.fields["actor"]
        # "Juno sent a photo" under "Juno Kask" is no group.
        if clues.likeness(actor) >= Likeness.NICK and not chat.startswith(f"{actor} "):
            return tidy(actor).removeprefix("@"), sentence.fields["text"] or body
    return None, body


@functools.lru_cache(MAX_CHATS)
def _before_colon(vocabulary: Vocabulary, name: str, chat: str, is_value: bool) -> str | None:
    """The actor, if `name: ` at the start of a message in `chat` is not part of the text."""
    if name == chat:
        return tidy(name)
    like, room = likeness(vocabulary, name), likeness(vocabulary, chat)
    is_sentence = like is Likeness.PHRASE and vocabulary.sentence(name, words_of(name), (SENT,))
    if "\n" in name or is_sentence:
        return None
    if chat.startswith("#") or (like and vocabulary.heard(chat) & Cue.GROUP):
        fits = like > Likeness.NONE or (name.count(" ") < 3 and name[-1:].isalnum())
    elif room is Likeness.KNOWN:
        fits = like is Likeness.KNOWN or (like is Likeness.CAPITALS and " " in name)
    elif is_value and name.isalpha() and like is room is Likeness.CAPITALS:
        fits = False  # "Train: 18:04"
    else:
        fits = like > Likeness.PHRASE or (like is room is Likeness.PHRASE and name.count(" ") < 2)
    return tidy(name).removeprefix("@") if fits else None


@functools.lru_cache(MAX_CHATS)
def _title_layout(vocabulary: Vocabulary, title: str) -> tuple[dict[str, str], str]:
    fits = [(fields, each) for each in _TITLES if " " in title and (fields := each.match(title))]
    if "#" in title and (found := _BESIDE.fullmatch(title)):
        actor, link, place = found.group(1, 2, 3) if found[1] else found.group(6, 5, 4)
        if vocabulary.covers(words_of(link), Cue.IN):
            fits.append(({"actor": actor, "place": place}, _TITLES[0]))
    for fields, template in fits:
        actor = fields["actor"]
        if _CHANNEL.match(fields["place"]):
            # What is left may be a sentence: "wibble mentioned you (#rust)".
            if sentence := vocabulary.sentence(actor, words_of(actor), WRITTEN):
                actor = sentence.fields.get("actor", "")
            is_name = likeness(vocabulary, actor) and actor.count(" ") < 3
            return fields | {"actor": actor if is_name else ""}, "a name and a #channel"
        least = Likeness.CAPITALS if " " in actor else Likeness.KNOWN
        named = likeness(vocabulary, actor) >= (Likeness.NICK if ")" in title else least)
        if named and not is_aside(vocabulary, fields["place"]):
            return fields, f'layout "{template.source}"'
    return {}, ""


def _title_names(clues: Clues) -> str:
    """Neither a phone's app nor a script that borrows a name lays things out as the app does."""
    names = clues.source.profile.title
    if clues.facts & Fact.MIRRORED:
        return "any" if "#" in clues.title.text else "chat"
    return "any" if names == "actor" and clues.facts & Fact.SCRIPT else names
