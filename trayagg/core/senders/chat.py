"""The layouts of chat: who wrote, and where."""

import functools
import re

from trayagg.core.markup import unescape
from trayagg.core.notification import CRITICAL, DEFAULT_ACTION, Kind
from trayagg.core.senders.clues import Clues, Finding
from trayagg.core.senders.names import MAX_NAME, MAX_NAMES, Likeness, Names, tidy
from trayagg.core.senders.templates import Template
from trayagg.core.senders.vocabulary import Vocabulary, words_of

_BOLD_NAME = re.compile(r"^<b>([^<\n]{1,80}?)(?::</b> ?|</b>(?:: |\n))", re.MULTILINE)
_IRC_NAME = re.compile(r"<[@+%~&]?([^\s<>@]{1,32})> |\* ([^\s*]{1,32}) ")
_CHANNEL = re.compile(r"#[^\W\d]\S*|##\S+")
_FIELD = re.compile(r"^[^\n:]{1,30}: ", re.MULTILINE)
_IN_CHANNEL = [
    Template(source)
    for source in (
        "{actor} (#{place}, {space})",
        "{actor} (#{place})",
        "{actor} <in|on|@|-|–|—|·|•|→> #{place}",
        "#{place}< -| –| —| ·| •|:> {actor}",
    )
]
_IN_GROUP = [Template("{actor} ({place})"), Template("{actor} <in|@|→> {place}")]
# Cues that make a title a notice rather than the name of a person or a group.
_NOTICE = frozenset(
    "notice failure done connection battery storage network volume brightness microphone toggle "
    "track screenshot progress alarm incident pairing prompt critical message".split()
)


class Chat:
    def __init__(self, vocabulary: Vocabulary, names: Names) -> None:
        self._vocabulary, self._likeness = vocabulary, names.likeness
        self._split_title = functools.lru_cache(MAX_NAMES)(self._find_title_layout)
        self._is_speaker = functools.lru_cache(MAX_NAMES)(self._judge_speaker)

    def read(self, clues: Clues) -> Finding:
        """A notification that is known to be chat."""
        source, title = clues.source, clues.title
        # A script that borrows an app's name need not lay things out as the app does.
        names = "any" if source.script and source.profile.title == "actor" else source.profile.title
        if title.blank and not self._is_service_account(clues):
            return self.finish(clues, {}, "a title that names nobody")
        if names == "any" and not clues.notification.markup.startswith("<b>"):
            fields, why = self._split_title(title.text)
            if fields and ("#" in title.text or not self._speaker(clues, "")[0]):
                return self.finish(clues, fields, why)
        if names == "actor" and not title.text.startswith("#"):
            return self.finish(clues, {"actor": title.text}, "the title is the actor")
        return self.finish(clues, {"title": title.text}, "the title is the chat")

    def guess(self, clues: Clues) -> Finding | None:
        """Chat from an app that does not say so, if the text has that shape."""
        title, sent, source = clues.title, clues.notification, clues.source
        if title.blank or not clues.body:
            return None
        fields, why = self._split_title(title.text)
        if _CHANNEL.fullmatch(title.text) or fields.get("place", "").startswith("#"):
            return self.read(clues)
        clickable = not source.bare and any(key == DEFAULT_ACTION for key, _ in sent.actions)
        # A wrong guess must not hold back a warning, so a critical one needs a known name.
        least = Likeness.KNOWN if sent.urgency == CRITICAL and not source.web else Likeness.CAPITALS
        speaker, text = self._speaker(clues, title.text)
        if speaker:
            likeness = self._likeness(speaker)
            if likeness < Likeness.KNOWN and (
                likeness < (Likeness.NICK if clickable and least < Likeness.KNOWN else least)
                or clues.cues & _NOTICE - self._cues(text) | title.cues & _NOTICE
                or not text[:1].isalpha()
                or len(_FIELD.findall(clues.body)) > 1
            ):
                return None
            fields, why = {"title": title.text}, "the title is the chat"
        else:
            if not fields:
                fields, why = {"actor": title.text}, "the title is the actor"
            if not clickable or " " not in fields["actor"]:
                least = Likeness.KNOWN
            if source.bare or title.cues & _NOTICE or self._likeness(fields["actor"]) < least:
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
            actor = tidy(actor)
            text = text.removeprefix(f"{actor}: ")
        elif "text" not in fields or not fields["text"]:
            actor, text = self._speaker(clues, "#" if place else chat or "")
            if actor:
                why = f"{why}; the body names the actor"
        if chat:
            if (actor or chat[0] == "#") and actor != chat:
                place = chat
            else:
                actor = tidy(chat)
        if place and clues.source.profile.channels and place[0] != "#" and " " not in place:
            place = f"#{place}"
        # A person and a group of one name are one thread, so "Note: ..." cannot split a chat.
        thread = place or chat or (actor if kind is Kind.MESSAGE else None)
        if thread:
            space = fields.get("space")
            thread = (
                f"{clues.source.app}/{space}/{thread}" if space else f"{clues.source.app}/{thread}"
            )
        return Finding(kind, why, text, actor or None, place or None, thread or None)

    def _is_service_account(self, clues: Clues) -> bool:
        """Telegram Desktop shows what the account "Telegram" writes."""
        source = clues.source
        named = source.name == clues.title.text != clues.notification.app_name
        return named and not (source.web or source.mirrored or "message" in clues.cues)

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
        name, colon, text = body.partition(": ")
        if colon and len(name) <= MAX_NAME and (actor := self._is_speaker(name, chat)):
            return actor, text
        if body.startswith(("<", "* ")) and (found := _IRC_NAME.match(body)):
            if found[1] or chat.startswith("#"):
                return found[1] or found[2], body[found.end() :] if found[1] else body
        elif sentence := self._vocabulary.sentence(body, clues.words, ("sent",)):
            actor = sentence.fields["actor"]
            if self._likeness(actor) >= Likeness.NICK:
                return tidy(actor).removeprefix("@"), sentence.fields["text"] or body
        return None, body

    def _judge_speaker(self, name: str, chat: str) -> str | None:
        """The actor, if `name: ` at the start of a message in `chat` is not part of the text."""
        if name == chat:
            return tidy(name)
        likeness = self._likeness(name)
        if "\n" in name or (likeness is Likeness.PHRASE and self._is_sentence(name)):
            return None
        if chat.startswith("#"):
            fits = likeness > Likeness.NONE or name.isalnum()
        elif (room := self._likeness(chat)) is Likeness.KNOWN:
            fits = likeness is Likeness.KNOWN or (likeness is Likeness.CAPITALS and " " in name)
        else:
            fits = likeness > Likeness.PHRASE or (
                likeness is Likeness.PHRASE and room is Likeness.PHRASE and name.count(" ") < 2
            )
        return tidy(name).removeprefix("@") if fits else None

    def _is_sentence(self, text: str) -> bool:
        return bool(self._vocabulary.sentence(text, words_of(text), ("sent",)))

    def _cues(self, text: str) -> frozenset[str]:
        return self._vocabulary.cues(words_of(text))

    def _find_title_layout(self, title: str) -> tuple[dict[str, str], str]:
        for template in _IN_CHANNEL if "#" in title else ():
            if (fields := template.match(title)) and _CHANNEL.match(fields["place"]):
                return fields, f'layout "{template.source}"'
        for template in _IN_GROUP if " " in title else ():
            if fields := template.match(title):
                least = Likeness.NICK if title.endswith(")") else Likeness.KNOWN
                if self._likeness(fields["actor"]) >= least:
                    return fields, f'layout "{template.source}"'
        return {}, ""
