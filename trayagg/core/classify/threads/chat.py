"""The layouts of chat: who wrote, and where."""

import functools
import re
from itertools import dropwhile

from trayagg.core.classify.clues import Clues, Finding
from trayagg.core.classify.language.names import (
    MAX_NAME,
    MAX_NAMES,
    Likeness,
    Names,
    leading_name,
    tidy,
)
from trayagg.core.classify.language.templates import Template
from trayagg.core.classify.language.vocabulary import Vocabulary, words_of
from trayagg.core.model.markup import unescape
from trayagg.core.model.notification import CRITICAL, WRITTEN, Kind
from trayagg.core.model.text import fold

CURT = 4  # words

_DIGIT = re.compile(r"\d")
_BOLD_NAME = re.compile(r"^<b>([^<\n]{1,80}?)(?::</b> ?|</b>(?:: |\n))", re.MULTILINE)
_IRC_NAME = re.compile(r"<[@+%~&]?([^\s<>@#/]{1,32})> |\* [^\s*]{1,32} ")
_CHANNEL = re.compile(r"(?<!\S)(?:#[^\W\d]\S*|##\S+)")
_FIELD = re.compile(r"^[^\n:]{1,30}: ", re.MULTILINE)
# A time, or nothing but a number, a sum or a reference.
_VALUE = re.compile(r"\d{1,2}[:.h]\d\d\b|[^\d\s]{0,3}\d[^\sa-z]{0,20}(?: [^\sa-z]{1,8}){0,3}$")
_AROUND_CHANNEL = [
    Template(source)
    for source in ("{actor} (#{place}, {space})", "{actor} (#{place})", "#{place}: {actor}")
]
_MARKS = frozenset("@-–—·•→>|")
_IN_GROUP = [Template("{actor} ({place})"), Template("{actor} <in|@|→> {place}")]
# Cues that make a title a notice rather than the name of a person or a group.
NOTICE = frozenset(
    (
        *("notice", "failure", "done", "connection", "battery", "storage", "network", "volume"),
        *("brightness", "microphone", "toggle", "track", "screenshot", "progress", "alarm"),
        *("elapsed", "incident", "pairing", "prompt", "critical", "danger", "message", "update"),
    )
)


class Chat:
    def __init__(self, vocabulary: Vocabulary, names: Names) -> None:
        self._vocabulary, self._likeness = vocabulary, names.likeness
        self._asides = vocabulary.lexicon("_aside")
        self._groups = vocabulary.lexicon("_group")
        self._personal = vocabulary.phrases("_you", "_talk")
        self._in = vocabulary.phrases("_in")
        self._title_layout = functools.lru_cache(MAX_NAMES)(self._find_title_layout)
        self._is_speaker = functools.lru_cache(MAX_NAMES)(self._judge_speaker)

    def read(self, clues: Clues) -> Finding:
        """A notification that is known to be chat."""
        title = clues.title.text
        if clues.title.blank and not _is_service_account(clues):
            return self.finish(clues, {}, "a title that names nobody")
        stated = title[-1] == ":" or not clues.body or "invitation" in clues.title.cues
        if stated and (found := self._read_statement(clues)):
            return found
        fields, why = self.split_title(clues, title)
        # "Libera - #debian" over "<zed> hi"
        nick = fields and "#" in title and _IRC_NAME.match(clues.body)
        if nick and nick[1] not in (None, fields["actor"]):
            fields = {"space": fields["actor"], "place": fields["place"]}
        # Where the body names its writer, "Admin (Makers Hall)" is the name of a group.
        if fields and ("#" in title or not self._speaker(clues, "")[0]):
            return self.finish(clues, fields, why)
        if _title_names(clues) == "actor" and not title.startswith("#"):
            return self.finish(clues, {"actor": title}, "the title is the actor")
        return self.finish(clues, {"title": title}, "the title is the chat")

    def _read_statement(self, clues: Clues) -> Finding | None:
        """A title such as "Ana writes:", "Ana is online" or "Contact request"."""
        title = clues.title.text
        name = leading_name(title)
        likeness = self._likeness(name)
        if name == title or "#" in title or (clues.body and self._speaker(clues, title)[0]):
            return None
        if title[-1] == ":":
            return self.finish(clues, {"actor": name}, "a name and a verb") if likeness else None
        if self._likeness(title) > Likeness.PHRASE:
            return None
        named = likeness and not self._vocabulary.cues(words_of(name)) and title.count(" ") > 1
        actor = name if named or likeness is Likeness.KNOWN else None
        return Finding(Kind.OTHER, "the app's own notice", clues.body, actor)

    def split_title(self, clues: Clues, title: str) -> tuple[dict[str, str], str]:
        """The actor and the place, if the title has both and the app may write it so."""
        return self._title_layout(title) if _title_names(clues) == "any" else ({}, "")

    def guess(self, clues: Clues) -> Finding | None:
        """Chat from an app that does not say so, if the text has that shape."""
        title, source = clues.title, clues.source
        if title.blank or not clues.body or source.tool:
            return None
        fields, why = self.split_title(clues, title.text)
        if _CHANNEL.fullmatch(title.text) or fields.get("place", "").startswith("#"):
            found = self.read(clues)
            return found if found.actor or not fields else None
        clickable = "clickable" in clues.signs and not source.bare
        # A wrong guess must not hold back a warning, so a critical one needs a known name.
        wary = clues.notification.urgency == CRITICAL and not source.web
        speaker, text = self._speaker(clues, title.text)
        if speaker:
            least = Likeness.NICK if clickable else Likeness.CAPITALS
            likeness = self._likeness(speaker)
            if likeness < Likeness.KNOWN and (
                wary or likeness < least or self._is_report(clues, speaker, text)
            ):
                return None
            fields, why = {"title": title.text}, "the title is the chat"
        else:
            if not fields:
                fields, why = {"actor": title.text}, "the title is the actor"
            headline = source.web and " in " in title.text  # "Heavy Rain in Berlin"
            full_name = clickable and not (wary or headline) and " " in fields["actor"]
            full_name = full_name and self._is_talk(clues)
            least = Likeness.CAPITALS if full_name else Likeness.KNOWN
            if source.bare or title.cues & NOTICE or self._likeness(fields["actor"]) < least:
                return None
        finding = self.finish(clues, fields, f"looks like chat; {why}")
        finding.guess = True
        return finding

    def finish(
        self, clues: Clues, fields: dict[str, str], why: str, kind: Kind = Kind.MESSAGE
    ) -> Finding:
        """From what a layout's holes took; the body may still name the actor."""
        actor, place, chat = fields.get("actor"), fields.get("place"), fields.get("title")
        text = fields.get("text") or clues.body
        if actor:
            actor = tidy(actor).removeprefix("@")
            text = text.removeprefix(f"{actor}: ").removeprefix(f"<{actor}> ")
        elif not fields.get("text"):
            actor, text = self._speaker(clues, "#" if place else chat or "")
            if actor:
                why = f"{why}; the body names the actor"
        if chat:
            if (actor or chat[0] == "#") and actor != chat:
                place = chat
            else:
                actor = tidy(chat).removeprefix("@")
        if place and clues.source.profile.channels and place[0] != "#" and " " not in place:
            place = f"#{place}"
        # A person and a group of one name are one thread, so "Note: ..." cannot split a chat.
        thread = place or chat or (actor if kind is Kind.MESSAGE else None)
        if thread:
            space = fields.get("space")
            app = clues.source.app
            thread = f"{app}/{space}/{thread}" if space else f"{app}/{thread}"
        return Finding(kind, why, text, actor or None, place or None, thread or None)

    def _is_talk(self, clues: Clues) -> bool:
        """Whether the body reads like a message, and not like a headline or a log."""
        body = clues.body
        if body[0] == "[":
            return False
        if not self._personal.isdisjoint(clues.words) or "?" in body:
            return True
        if ": " in body or not clues.cues.isdisjoint(NOTICE):
            return False
        return body[0].islower() or (len(clues.words) <= CURT and not _DIGIT.search(body))

    def _is_report(self, clues: Clues, label: str, text: str) -> bool:
        """As in "Backup" over "Photos: 1,204 files"."""
        return bool(
            (clues.source.script and self._likeness(clues.title.text) is Likeness.NICK)
            or NOTICE & (clues.title.cues | self._vocabulary.cues(words_of(label)))
            or not text[:1].isalpha()
            or label.rpartition(" ")[2].isdigit()
            or _FIELD.search(text.partition("\n")[2])
        )

    def _speaker(self, clues: Clues, chat: str) -> tuple[str | None, str]:
        """Who the body says wrote it, and what they wrote."""
        body, markup = clues.body, clues.notification.markup
        if markup.startswith("<b>") and (bold := _BOLD_NAME.findall(markup)):
            # A phone sends the last few messages, each under its writer's name.
            name = unescape(bold[-1] if clues.source.mirrored else bold[0])
            if name != chat and len(bold) > 1 and clues.source.mirrored:
                return tidy(name), body.rpartition(f"{name}\n")[2]
            if self._likeness(name) or f"{name}\n" in body:
                return tidy(name), body.partition(name)[2].lstrip(": \n")
        if body.startswith(("<", "* ")) and (found := _IRC_NAME.match(body)):
            if found[1]:
                return found[1], body[found.end() :]
            name = leading_name(body[2 : MAX_NAME + 2])
            if chat.startswith("#") or " " in name or self._likeness(name) is Likeness.KNOWN:
                return name, body
        name, colon, text = body.partition(": ")
        actor = self._is_speaker(name, chat) if colon and len(name) <= MAX_NAME else None
        if actor and (chat[:1] in "#" or not self._is_label(name, text, chat)):
            return actor, text
        if sentence := self._vocabulary.sentence(body, clues.words, ("sent",)):
            actor = sentence.fields["actor"]
            # "Juno sent a photo" under "Juno Kask" is no group.
            if self._likeness(actor) >= Likeness.NICK and not chat.startswith(f"{actor} "):
                return tidy(actor).removeprefix("@"), sentence.fields["text"] or body
        return None, body

    def _judge_speaker(self, name: str, chat: str) -> str | None:
        """The actor, if `name: ` at the start of a message in `chat` is not part of the text."""
        if name == chat:
            return tidy(name)
        likeness = self._likeness(name)
        if "\n" in name or (likeness is Likeness.PHRASE and self._is_sentence(name)):
            return None
        if chat.startswith("#") or (likeness and chat and self._is_group(chat)):
            fits = likeness > Likeness.NONE or (name.count(" ") < 3 and name[-1:].isalnum())
        elif (room := self._likeness(chat)) is Likeness.KNOWN:
            fits = likeness is Likeness.KNOWN or (likeness is Likeness.CAPITALS and " " in name)
        else:
            fits = likeness > Likeness.PHRASE or (
                likeness is Likeness.PHRASE and room is Likeness.PHRASE and name.count(" ") < 2
            )
        return tidy(name).removeprefix("@") if fits else None

    def _is_label(self, name: str, text: str, chat: str) -> bool:
        """As in "Train: 18:04", unless something says that the chat is a group."""
        if not _VALUE.match(text) or name == chat or not name.isalpha():
            return False
        unknown = self._likeness(name) is self._likeness(chat) is Likeness.CAPITALS
        return unknown and not self._is_group(chat)

    def _is_group(self, title: str) -> bool:
        return title[0] == "#" or any(word in self._groups for word in words_of(title))

    def _is_sentence(self, text: str) -> bool:
        return bool(self._vocabulary.sentence(text, words_of(text), ("sent",)))

    def _find_title_layout(self, title: str) -> tuple[dict[str, str], str]:
        if "#" in title and (fields := self._find_channel(title)):
            # What is left may be a sentence: "wibble mentioned you (#rust)".
            rest = fields["actor"]
            if sentence := self._vocabulary.sentence(rest, words_of(rest), WRITTEN):
                rest = sentence.fields.get("actor", "")
            is_name = self._likeness(rest) >= Likeness.PHRASE and rest.count(" ") < 3
            return {**fields, "actor": rest if is_name else ""}, "a name and a #channel"
        for template in _IN_GROUP if " " in title else ():
            if (fields := template.match(title)) and not self._asides.covers(
                words_of(fields["place"])  # "Ana (work)" and "Ben (work)" are no group
            ):
                least = Likeness.CAPITALS if " " in fields["actor"] else Likeness.KNOWN
                if title.endswith(")"):
                    least = Likeness.NICK
                if self._likeness(fields["actor"]) >= least:
                    return fields, f'layout "{template.source}"'
        return {}, ""

    def _find_channel(self, title: str) -> dict[str, str] | None:
        for template in _AROUND_CHANNEL:
            if (fields := template.match(title)) and _CHANNEL.match(fields["place"]):
                return fields
        if found := _CHANNEL.search(title):
            # "zed in #gnome", "#gnome - zed", "#gnome içinde zed"
            before, after = title[: found.start()].split(), title[found.end() :].split()
            outwards = before[::-1] or after
            rest = list(dropwhile(lambda word: word in _MARKS or fold(word) in self._in, outwards))
            if len(rest) < len(outwards) and not (before and after):
                actor = " ".join(rest[::-1] if before else rest)
                return {"actor": actor, "place": found[0].rstrip(".:")}
        return None


def _title_names(clues: Clues) -> str:
    """Neither a phone's app nor a script that borrows a name lays things out as the app does."""
    source, names = clues.source, clues.source.profile.title
    if source.mirrored:
        return "any" if "#" in clues.title.text else "chat"
    return "any" if source.script and names == "actor" else names


def _is_service_account(clues: Clues) -> bool:
    """Telegram Desktop shows what the account "Telegram" writes."""
    source = clues.source
    named = source.name == clues.title.text != clues.notification.app_name
    return named and not (source.web or source.mirrored or "message" in clues.cues)
