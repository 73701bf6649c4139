"""The layouts of mail: who sent it, and under which subject."""

import re

from trayagg.core.classify.clues import Clues, Finding
from trayagg.core.classify.language.counts import Counts
from trayagg.core.classify.language.names import Likeness, Names, tidy, visible
from trayagg.core.classify.language.vocabulary import Vocabulary, words_of
from trayagg.core.classify.threads.naming import forge_thread, quote
from trayagg.core.model.notification import Kind
from trayagg.core.model.text import fold

MAX_HEADER_LINES = 6

_PREFIX = re.compile(r"(\w{1,10}+)(?:\[\d++\]|\(\d++\))?+ ?: ?|\[(\w{1,10}+)\] ?")
_LIST_TAG = re.compile(r"\[[^\[\]]{1,80}+\] ")


class Mail:
    def __init__(self, vocabulary: Vocabulary, names: Names, counts: Counts) -> None:
        self._likeness, self._counts = names.likeness, counts
        self._prefixes = vocabulary.phrases("_reply_prefix")
        self._from = vocabulary.phrases("_from")
        self._subject = vocabulary.phrases("_subject")
        self._no_subject = vocabulary.phrases("_no_subject")

    def read(self, clues: Clues) -> Finding:
        """A notification that is known to be mail."""
        if found := self.read_headers(clues):
            return found
        title = clues.title
        first, _, rest = clues.body.partition("\n")
        if self._counts.is_bare(words_of(first), clues.source):
            first, _, rest = rest.partition("\n")
        if title.sentence and title.sentence.fields.get("actor"):
            fields = title.sentence.fields
            subject, text = (fields["text"], clues.body) if fields["text"] else (first, rest)
            return self.finish(clues, fields["actor"], subject, text, title.sentence.why)
        if title.blank or self._counts.is_for_account(title.text):
            actor, subject = self._split_line(first)
            if not actor and rest and self._likeness(tidy(first)) >= Likeness.CAPITALS:
                actor, (subject, _, rest) = first, rest.partition("\n")
            return self.finish(clues, actor, subject, rest, "the body names subject and sender")
        if self._likeness(tidy(first)) > max(self._likeness(tidy(title.text)), Likeness.CAPITALS):
            return self.finish(clues, first, title.text, rest, "subject over sender")
        if self._counts.is_bare(words_of(rest), clues.source) or rest[:1] + rest[-1:] == "()":
            rest = ""
        return self.finish(clues, title.text, first, rest, "sender over subject")

    def read_headers(self, clues: Clues) -> Finding | None:
        """Lines of `From:` and `Subject:`, which are mail whoever sends them."""
        actor = subject = ""
        for line in (clues.title.text, *clues.body.split("\n")[:MAX_HEADER_LINES]):
            label, _, value = line.partition(":")
            if (label := fold(label[:20]).strip()) in self._from:
                actor = actor or value
            elif label in self._subject:
                subject = subject or value
        if not (actor and subject) and (clues.usual is not Kind.MAIL or not (actor or subject)):
            return None
        title = clues.title
        if title.blank and not subject:
            actor, _, subject = actor.partition(" - ")
        if not title.blank and not self._counts.is_for_account(title.text):
            named = title.sentence.fields.get("actor", "") if title.sentence else title.text
            actor, subject = actor or named, subject or ("" if title.sentence else named)
        return self.finish(clues, actor, subject, "", "From and Subject lines")

    def finish(self, clues: Clues, actor: str, subject: str, text: str, why: str) -> Finding:
        actor, subject = tidy(actor), self.strip_prefixes(visible(subject))
        if " ".join(words_of(subject)) in self._no_subject:
            subject = ""
        app = clues.source.app
        if subject:
            thread = forge_thread(subject) or f"{app}/{quote(subject.casefold())}"
        else:
            thread = f"{app}/@{actor}" if actor else ""
        text = text.strip() or subject or clues.body
        return Finding(Kind.MAIL, why, text, actor or None, subject or None, thread or None)

    def strip_prefixes(self, subject: str) -> str:
        """Without `Re:`, `AW:` and their like, also where a list has put its tag before them."""
        tag, at = "", 0
        while True:
            if (found := _PREFIX.match(subject, at)) and fold(
                found[1] or found[2]
            ) in self._prefixes:
                at = found.end()
            elif (found := _LIST_TAG.match(subject, at)) and tag in ("", found[0]):
                tag, at = found[0], found.end()
            else:
                return (tag + subject[at:]).strip()

    def _split_line(self, line: str) -> tuple[str, str]:
        """`Subject from Name` or `Name: Subject`."""
        words = line.split(" ")
        if marks := [at for at in range(1, len(words) - 1) if fold(words[at]) in self._from]:
            at = marks[-1]
            # In "Fotos von Tilo von Hagen" the last mark is part of the name.
            surname = words[at + 1 :]
            if marks[-2:-1] == [at - 2] and words[at] != "from" and len(surname) == 1:
                is_given = self._likeness(surname[0]) is Likeness.KNOWN
                at -= 2 * (words[at - 1][:1].isupper() and not is_given)
            return " ".join(words[at + 1 :]), " ".join(words[:at])
        for mark in (": ", " - ", " – "):
            name, found, subject = line.partition(mark)
            if found and self._likeness(tidy(name)) >= Likeness.NICK:
                return name, subject
        return "", line
