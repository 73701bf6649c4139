"""The layouts of mail: who sent it, and under which subject."""

import re

from trayagg.core.classify.clues import Clues, Party
from trayagg.core.classify.facts import Cue, Fact
from trayagg.core.classify.language.counts import number_in
from trayagg.core.classify.language.names import Likeness, tidy, visible
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.classify.threads.naming import forge_thread, quote
from trayagg.core.model.notification import Kind

OPENING = 600  # characters

_HEADERS = Cue.FROM | Cue.SUBJECT
_PREFIX = re.compile(r"(\w{1,10}+)(?:\[\d++\]|\(\d++\))?+ ?: ?|\[(\w{1,10}+)\] ?")
_LIST_TAG = re.compile(r"\[[^\[\]]{1,80}+\] ")
_QUOTED = re.compile("([^„“«]{1,40})[„“«](.*)[”“»]")
_HEADER = re.compile("^([^:：\n]{1,20}+)[:：](.*)", re.MULTILINE)


def read(clues: Clues) -> Party:
    """A notification that is known to be mail."""
    if clues.facts & _HEADERS and (found := read_headers(clues)):
        return found
    title, likeness = clues.title, clues.likeness
    first, _, rest = clues.body.partition("\n")
    if clues.is_count(_opening(clues)):
        first, _, rest = rest.partition("\n")
    if title.sentence and title.sentence.fields.get("actor"):
        fields = title.sentence.fields
        subject, text = (fields["text"], clues.body) if fields["text"] else (first, rest)
        return finish(clues, fields["actor"], subject, text, title.sentence.why)
    if _names_nobody(clues):
        actor, subject = _split_line(clues, first)
        if not actor and rest[:1].strip() and likeness(tidy(first)) >= Likeness.CAPITALS:
            actor, (subject, _, rest) = first, rest.partition("\n")
        return finish(clues, actor, subject, rest, "the body names subject and sender")
    by_sender = clues.source.profile.title == "actor"
    if not by_sender and likeness(tidy(first)) > max(likeness(tidy(title.text)), Likeness.CAPITALS):
        return finish(clues, first, title.text, rest, "subject over sender")
    if clues.is_count(rest) or rest[:1] + rest[-1:] == "()":
        rest = ""
    return finish(clues, title.text, first, rest, "sender over subject")


def read_headers(clues: Clues) -> Party | None:
    """Lines of `From:` and `Subject:`, which are mail whoever sends them."""
    title, actor, subject = clues.title, "", ""
    for label, value in _HEADER.findall(f"{title.text}\n{clues.body[:OPENING]}"):
        cues = clues.vocabulary.means(label)
        actor = actor or (value if cues & Cue.FROM else "")
        subject = subject or (value if cues & Cue.SUBJECT else "")
    if not (actor and subject) and not (clues.facts & Fact.MAIL and (actor or subject)):
        return None
    if title.blank and not subject:
        actor, _, subject = actor.partition(" - ")
    if not _names_nobody(clues):
        named = title.sentence.fields.get("actor", "") if title.sentence else title.text
        actor, subject = actor or named, subject or ("" if title.sentence else named)
    return finish(clues, actor, subject, "", "From and Subject lines")


def finish(clues: Clues, actor: str, subject: str, text: str, why: str) -> Party:
    app, actor, subject = clues.source.app, tidy(actor), strip_prefixes(clues, visible(subject))
    if clues.vocabulary.means(subject) & Cue.NO_SUBJECT:
        subject = ""
    name = quote(subject.casefold()) or (actor and f"@{actor}")
    thread = forge_thread(subject) or (name and f"{app}/{name}")
    text = text.strip() or subject or clues.body
    count = number_in(clues.title.words) if _names_nobody(clues) else 1
    if count == 1 and clues.is_count(opening := _opening(clues)):
        count = number_in(words_of(opening))
    return Party(Kind.MAIL, why, text, actor or None, subject or None, thread or None, count=count)


def strip_prefixes(clues: Clues, subject: str) -> str:
    """Without `Re:`, `AW:` and their like, also where a list has put its tag before them."""
    tag, at, means = "", 0, clues.vocabulary.means
    while True:
        if (found := _PREFIX.match(subject, at)) and means(found[1] or found[2]) & Cue.REPLY_PREFIX:
            at = found.end()
        elif (found := _LIST_TAG.match(subject, at)) and tag in ("", found[0]):
            tag, at = found[0], found.end()
        else:
            return (tag + subject[at:]).strip()


def _opening(clues: Clues) -> str:
    """The first line, without the folder that may follow a count: "3 new mails in Inbox"."""
    first = clues.first_line
    return " ".join(first.split()[:3]) if clues.title.blank and first[:1].isdigit() else first


def _names_nobody(clues: Clues) -> bool:
    """As in "Work received 1 new message", where the account may be called anything."""
    title = clues.title
    numbered = any(map(str.isdigit, title.words))
    worded = title.cues & Cue.MESSAGE and (numbered or title.cues & Cue.NEW)
    return bool(title.blank or worded or (numbered and clues.source.profile.title == "account"))


def _split_line(clues: Clues, line: str) -> tuple[str, str]:
    """`Subject from Name` or `Name: Subject`."""
    words, means = line.split(" "), clues.vocabulary.means
    if marks := [at for at in range(1, len(words) - 1) if means(words[at]) & Cue.FROM]:
        at = marks[-1]
        # In "Fotos von Tilo von Hagen" the last mark is part of the name.
        surname = " ".join(words[at + 1 :])
        if marks[-2:-1] == [at - 2] and means(words[at]) & Cue.PARTICLE and " " not in surname:
            is_given = clues.likeness(surname) is Likeness.KNOWN
            at -= 2 if words[at - 1][:1].isupper() and not is_given else 0
        subject = " ".join(words[:at]).removesuffix(",")
        quoted = _QUOTED.fullmatch(subject)
        subject = quoted[2] if quoted and clues.is_count(quoted[1]) else subject
        return " ".join(words[at + 1 :]), subject
    for mark in (": ", " - ", " – "):
        name, found, subject = line.partition(mark)
        if found and clues.likeness(tidy(name)) >= Likeness.NICK:
            return name, subject
    return "", line
