"""The engine in virtual time.

line = Timeline("[timing]\\nwindow = 30")
line.send(0, "Ana: hi", thread="#general")
line.run(30)
assert line.times == [30]
"""

import datetime
import itertools
import tomllib
from typing import NamedTuple

from trayagg.core.engine.engine import Engine
from trayagg.core.model.effects import Cause, Gone, Hide, Moved, Show
from trayagg.core.model.notification import Item, Kind, Meaning, Notification
from trayagg.core.model.toast import Closed, Toast, Traits
from trayagg.core.settings import schema
from trayagg.core.settings.tables import Settings


def settings(text=""):
    return schema.load(Settings, tomllib.loads(text))


def local(text):
    """Unix seconds of a local time such as "2027-01-08 23:00"."""
    return datetime.datetime.fromisoformat(text).timestamp()


def item(number, at, body="hi", *, app="Chat", thread="#general", kind=Kind.MESSAGE, **more):
    """A body of "Name: text" names the actor. A thread that starts with // spans apps."""
    actor, _, text = body.rpartition(": ")
    fields = {name: more.pop(name) for name in Notification.__struct_fields__ if name in more}
    notification = Notification(**{"app_name": app, "summary": thread or "", "body": body} | fields)
    meaning = {
        "thread": thread and (thread if thread.startswith("//") else f"{app.lower()}/{thread}"),
        "place": thread if thread != actor else None,
        "actor": actor or None,
        "text": text,
    }
    return Item(number, at, notification, Meaning(app.lower(), app, kind, **meaning | more))


class Seen(NamedTuple):
    at: float
    toast: Toast
    ids: list
    interrupts: bool

    @property
    def summary(self):
        return self.toast.content.summary

    @property
    def body(self):
        return self.toast.content.body


class Timeline:
    """With `stay`, toasts remain on screen; otherwise they expire as soon as they are shown."""

    def __init__(self, config="", start=0.0, stay=False):
        self.settings = settings(config)
        self.engine = Engine(self.settings, start)
        self.engine.set_traits(Traits(buttons=3, reply=True))
        self.now, self.stay = start, stay
        self.toasts, self.hidden, self.sounds = [], [], []
        self.outcomes, self.gone, self.stored = {}, {}, {}
        self._numbers = itertools.count(1)

    @property
    def times(self):
        return [seen.at for seen in self.toasts]

    @property
    def batches(self):
        return [seen.ids for seen in self.toasts]

    def send(self, at, body="hi", *, replaces=None, **details):
        self.run(at)
        sent = item(next(self._numbers), at, body, **details)
        verdict = self.engine.receive(sent, replaces=replaces)
        self.outcomes[sent.id] = verdict.state, verdict.cause
        self.stored[sent.id] = verdict.stored
        self.run(at)
        return sent.id

    def run(self, until):
        """Wake at each deadline, as the service's timer does."""
        while (deadline := self.engine.deadline) <= until:
            self.jump(max(deadline, self.now))
        self.jump(until)
        return self

    def jump(self, now):
        """Wake at this time without having seen the times between."""
        self.now = now
        for effect in self.engine.advance(now):
            match effect:
                case Show(toast, items, state, interrupts, sound):
                    self.sounds += [(now, sound)] if sound else []
                    self.toasts.append(Seen(now, toast, [each.id for each in items], interrupts))
                    self._move([each.id for each in items], state, None)
                    if not self.stay:
                        self.engine.toast_closed(toast.id, Closed.EXPIRED)
                case Hide(toast_id):
                    self.hidden.append(toast_id)
                case Moved(ids, state, cause):
                    self._move(ids, state, cause)
                case Gone(ids, reason):
                    self.gone |= dict.fromkeys(ids, reason)
        return self

    def _move(self, ids, state, cause):
        for each in ids:
            earlier = self.outcomes.get(each, (None, Cause()))[1]
            self.outcomes[each] = state, earlier if cause is None else cause
