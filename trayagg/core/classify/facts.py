"""What can be known of a notification. Each fact is a bit, so any set of them is one number.

A cue is a notion that any of several words stands for; `languages/en.txt` says what each is for.
By itself it means "anywhere in the text". `titled` narrows that to the title, `near` to a number's
sentence, and `signed` to what is the same in every language: hints, icons and buttons.
"""

import itertools
from collections.abc import Mapping
from enum import IntEnum

_places = itertools.count()


def _bits(count: int) -> list[int]:
    return [1 << next(_places) for _ in range(count)]


class Fact:
    # What the app, the category or the buttons say that this usually is; UNKNOWN if nothing does
    CHAT, MAIL, REMINDERS, PLAYER, STATES, NEWS, UNKNOWN = _bits(7)
    # A SCRIPT names no desktop entry, and a BARE one not even itself. No people write in a TOOL.
    WEB, MIRRORED, RELAY, POLLED, SCRIPT, BARE, TOOL, PROFILED, ANNOUNCES_CALLS = _bits(9)
    # Hints and buttons. TAGGED has a stack tag; a RESPONSE says that it answers the user's act.
    CRITICAL, STAYS, FLEETING, VALUE, UNFINISHED, TAGGED, RESPONSE = _bits(7)
    CLICKABLE, BUTTONS, TWO_BUTTONS, NAMED_KIND, NAMED_THREAD = _bits(5)
    # The title names nobody (BLANK), is a known sentence, or fits one of the app's layouts.
    BLANK, SENTENCE, FITS = _bits(3)
    # A person has WRITTEN it, only its shape says so (CHATTY), or the app's layout gave its kind.
    # A PAGER's actor is an app that sends alarms. The last three are the user's corrections.
    WRITTEN, CHATTY, LAID_OUT, HAS_CODE, FEEDBACK, PAGER, URGENT, NO_CODE, NO_CHAT = _bits(9)
    # Of what may be a code: how the words tie it to a noun, who sent it, and what it looks like.
    IN_SENTENCE, INTRODUCED, SERVICE, SIX, ODD, YEAR, WORDLIKE = _bits(7)


class Cue(IntEnum):
    CHAT_APP, MAIL_APP, ALARM_APP, PLAYER_APP, MONITOR_APP, SCREENSHOT_APP = _bits(6)
    COMMON_APP, PACKAGING = _bits(2)
    # Grammar and names
    FILLER, IS, IN, FROM, NOW, YOU, YOUR, NONE, NAME, PARTICLE, LABEL, NOTICE = _bits(12)
    # Chat, mail and social sites
    MESSAGE, NEW, TALK, GROUP, ASIDE, INVITATION, REPLY_PREFIX, SUBJECT, NO_SUBJECT = _bits(9)
    LIKED, REPOSTED, FOLLOWED, MENTIONED = _bits(4)
    # Calls and codes
    CALL, CALLING, INCOMING, BEGUN, MISSED, MEDIUM = _bits(6)
    CODE, ONE_TIME, SECRECY, SIGNING_IN, CONFIRMING, USE, LASTING, NUMBERED, ACCOUNT = _bits(9)
    # Prompts and buttons
    PAIRING, REQUEST, PROMPT, PERMISSION, REQUIRED, WANTS, ACCESS = _bits(7)
    WAITING, DECISION, HANDLE, KEY, YES, NO, ANSWER, REPLY, SNOOZE, OPT_OUT, NEXT, PLAY = _bits(12)
    # Alarms
    ALARM, ELAPSED, CLOCK, EXPIRED, UPCOMING, STARTING, DUE, WITHIN, MINUTES, TIME = _bits(10)
    MEETING, INCIDENT, FIRING, OVER = _bits(4)
    # States and warnings
    UPDATE, SYNC, FAILURE, STOPPED, DONE, CRITICAL, DANGER, HALTING, SHORTLY, HAZARD = _bits(10)
    DETECTED, BATTERY, STORAGE, FULL, LOW, BROKEN, CHARGING, FREE, HEAT = _bits(9)
    NETWORK, VPN, CONNECTION, BLUETOOTH, DEVICE, PERIPHERAL = _bits(6)
    # Feedback
    VOLUME, BRIGHTNESS, MICROPHONE, TOGGLE, LEVEL, TRACK, SCREENSHOT = _bits(7)
    SAVED, CLIPBOARD, LINK, PROGRESS = _bits(4)


_WIDTH = len(Cue)


def titled(cues: int) -> int:
    return cues << _WIDTH


def signed(cues: int) -> int:
    return cues << 2 * _WIDTH


def near(cues: int) -> int:
    return cues << 3 * _WIDTH


def holding(facts: Mapping[int, object]) -> int:
    return sum(itertools.compress(facts, facts.values()))


# Cues that make a title a notice rather than the name of a person or a group.
LEVELS = Cue.VOLUME | Cue.BRIGHTNESS | Cue.MICROPHONE | Cue.TOGGLE
TOPICS = (
    (LEVELS | Cue.NOTICE | Cue.FAILURE | Cue.DONE | Cue.CONNECTION | Cue.BATTERY | Cue.STORAGE)
    | (Cue.NETWORK | Cue.TRACK | Cue.SCREENSHOT | Cue.PROGRESS | Cue.ALARM | Cue.ELAPSED)
    | (Cue.INCIDENT | Cue.PAIRING | Cue.PROMPT | Cue.CRITICAL | Cue.DANGER | Cue.MESSAGE)
    | Cue.UPDATE
)

_CUES = {cue.name.lower(): cue.value for cue in Cue} | {"levels": LEVELS, "topics": TOPICS}
_CUES["hints"] = sum(Cue) & ~(Cue.PLAYER_APP | Cue.MONITOR_APP | Cue.SCREENSHOT_APP)
BY_NAME = {name: fact for name, fact in vars(Fact).items() if name.isupper()} | _CUES
for _name, _cues in _CUES.items():
    BY_NAME |= {f"title.{_name}": titled(_cues), f"near.{_name}": near(_cues)}
    BY_NAME |= {f"sign.{_name}": signed(_cues), f"any.{_name}": _cues | signed(_cues)}
