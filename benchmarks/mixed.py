"""The headline flood: what real apps send, and as much again from apps that have no profile."""

import functools
import json
import random
from pathlib import Path

from dbus_fast import Message, Variant

from tests.support.client import NAME, PATH
from tests.support.flood import LINES, PEOPLE

RECORDINGS = ("captured.jsonl", "senders.jsonl")
WORDS = " ".join(LINES).split()
SURNAMES = ("Ruiz", "Okoro", "Keller", "Sato", "Novak", "Haddad", "Lind", "Costa", "Wu")
TITLES = ("{who}", "{who} in #room-{room}", "#room-{room}", "New message from {who}", "Job {room}")
_SIGNATURES = {bool: "b", int: "i", str: "s"}


@functools.cache
def recorded(urgent):
    folder = Path(__file__).parents[1] / "tests" / "data"
    texts = ((folder / name).read_text("utf-8") for name in RECORDINGS)
    lines = (json.loads(line) for text in texts for line in text.splitlines())
    return [line for line in lines if urgent or not line["label"]["now"]]


def mixed(number, hints=None, *, urgent=False):
    """A Notify call. Hardly any two have the same text, so that no cache of whole texts helps."""
    rng = random.Random(number)
    said = " ".join(rng.choices(WORDS, k=rng.randint(3, 14)))
    line = rng.choice(recorded(urgent)) if number % 2 else _unlisted(rng)
    typed = {
        name: Variant("y" if name == "urgency" else _SIGNATURES[type(value)], value)
        for name, value in line["hints"].items()
    }
    arguments = [
        *(line["app_name"], 0, line["app_icon"], line["summary"], f"{line['body']} {said}".strip()),
        *(line["actions"], typed | (hints or {}), line["expire_timeout"]),
    ]
    return Message(NAME, PATH, NAME, "Notify", signature="susssasa{sv}i", body=arguments)


def _unlisted(rng):
    app, who = f"Unlisted{rng.randrange(12)}", f"{rng.choice(PEOPLE)} {rng.choice(SURNAMES)}"
    title = rng.choice(TITLES).format(who=who, room=rng.randrange(40))
    return {
        "app_name": app,
        "app_icon": app.lower(),
        "summary": title,
        "body": f"{who}:" if title[0] == "#" else "",
        "actions": ["default", "Open"],
        "hints": {"urgency": 1, "desktop-entry": f"org.example.{app}", "sender-pid": 2**22 + 1},
        "expire_timeout": -1,
    }
