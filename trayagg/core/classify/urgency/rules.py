"""What kind a notification is: the rules, in the order in which they are tried.

A rule's name is what `trayagg explain` gives as the reason.
"""

from trayagg.core.classify import hints
from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import LEVELS, TOPICS, anywhere, signed, titled
from trayagg.core.classify.facts import Cue as C
from trayagg.core.classify.facts import Fact as F
from trayagg.core.classify.table import ReadingRule as Rule
from trayagg.core.classify.table import Table
from trayagg.core.classify.urgency import calls, shapes
from trayagg.core.model.notification import Kind

CALL, ALARM, PROMPT, WARNING = Kind.CALL, Kind.ALARM, Kind.PROMPT, Kind.WARNING
FEEDBACK, STATUS, OTHER = Kind.FEEDBACK, Kind.STATUS, Kind.OTHER

_CALLS = C.CALL | C.CALLING
_NO_CALL = F.MAIL | F.PLAYER | F.LAID_OUT
_PERSON = F.WRITTEN | F.CHATTY
PAGES = C.INCIDENT | C.FIRING | C.ALARM | C.MEETING | C.STARTING
_NO_PAGE = C.OVER | C.UPDATE | C.BATTERY | C.STORAGE | C.HEAT  # the last three are warnings
_NO_EVENT = F.PLAYER | signed(C.MAIL_APP)
_NOT_DUE = C.DONE | C.INVITATION | F.PLAYER
_ENDED = C.FAILURE | C.DONE
_NO_QUESTION = F.WEB | C.UPDATE | _ENDED | C.INVITATION
_NO_REQUEST = titled(C.FAILURE) | C.INVITATION
_TROUBLE = C.FAILURE | C.BROKEN | C.STOPPED | C.CRITICAL
_NEWS = C.NOTICE | C.DONE | C.FAILURE | C.UPDATE | C.CONNECTION | C.SYNC | C.SIGNING_IN | C.ACCOUNT
_NO_TRACK = F.CRITICAL | titled(C.FAILURE | C.SIGNING_IN | C.ACCOUNT)
_NO_LEVEL = F.WEB | F.MIRRORED | anywhere(_TROUBLE | C.BATTERY)
_NO_STEP = _NO_LEVEL | F.CRITICAL
_WELL = F.WEB | anywhere(C.OVER | C.DONE)
_STATES = anywhere(_ENDED | C.CONNECTION | C.BATTERY | C.STORAGE | C.DEVICE | C.BLUETOOTH)
_NO_STATE = F.WEB | F.MIRRORED | F.NEWS | F.NAMED_THREAD


def _named(clues: Clues) -> Kind | None:
    return hints.named_kind(clues.notification.hints)


def _as_laid_out(clues: Clues) -> Kind:
    return clues.party.kind


def _speaks_of_itself(clues: Clues) -> bool:
    return not clues.source.own_names.isdisjoint(clues.title.words)


def _mentions_in_group(clues: Clues) -> bool:
    return clues.party.kind is Kind.MESSAGE and clues.party.place not in (None, clues.title.text)


# fmt: off
NAMED = Rule[Kind]("x-trayagg-kind", _named, F.NAMED_KIND)
CORRECTED = Rule("the user said that it is urgent", ALARM, F.URGENT, unless=F.HAS_CODE)
CODE = Rule("words for a one-time code", Kind.CODE, F.HAS_CODE)
MISSED = (
    Rule("its hints say that a call is over", OTHER, signed(C.MISSED)),
    Rule("words for a call that is over", OTHER, _CALLS, C.MISSED, unless=_NO_CALL,
         shape=calls.is_missed),
)
# A pager's or a calendar's bot is urgent in whichever app it writes.
BOTS = (
    Rule("a monitor's tag", ALARM, _PERSON, PAGES, unless=C.OVER | C.INVITATION,
         shape=shapes.has_monitors_tag),
    Rule("a page from a bot", ALARM, _PERSON, PAGES, unless=C.OVER | C.INVITATION,
         shape=shapes.is_from_bot),
    Rule("a page from a pager's bot", ALARM, F.PAGER, PAGES, unless=C.OVER | C.INVITATION),
    Rule("it asks to verify somebody", PROMPT, F.CHAT, C.SIGNING_IN, unless=F.MIRRORED | C.TALK,
         shape=shapes.names_its_sender),
)

KINDS: Table[Kind] = Table(
    NAMED,
    CORRECTED,
    # What holds in every language.
    *MISSED,
    Rule("its hints ask for a decision", PROMPT, signed(C.PROMPT)),
    Rule("its hints say that it rings", CALL, signed(C.INCOMING)),
    Rule("buttons to answer a call", CALL, signed(C.NO), signed(C.YES | C.ANSWER | C.REPLY),
         signed(C.ANSWER) | anywhere(C.CALL), unless=C.PAIRING),
    Rule("a call's icon that stays on screen", CALL, signed(C.CALL), F.CRITICAL | F.STAYS,
         unless=C.MISSED),
    Rule("critical with two buttons, from a chat app", CALL, F.CHAT, F.CRITICAL, F.TWO_BUTTONS,
         unless=F.WEB | C.INVITATION | C.REQUEST | C.PAIRING | signed(C.REPLY)),
    Rule("buttons for yes and no", PROMPT, signed(C.YES), signed(C.NO),
         unless=C.INVITATION | F.MAIL),
    Rule("buttons to pair a device", PROMPT, F.BUTTONS, C.PAIRING, unless=_PERSON | _ENDED),
    Rule("its hints say that there is danger", WARNING, signed(C.DANGER)),
    CODE,
    Rule("the app's layout", _as_laid_out, F.LAID_OUT),
    Rule("it can be snoozed", ALARM, signed(C.SNOOZE),
         unless=signed(C.REPLY) | C.UPDATE | _NO_EVENT),
    Rule("a button to join a meeting", ALARM, signed(C.YES), C.MEETING, C.STARTING),

    # Calls.
    Rule("words for an incoming call", CALL, C.CALL, C.INCOMING | C.BEGUN,
         unless=_NO_CALL | C.MISSED,
         shape=calls.is_incoming),
    Rule("words for somebody's call", CALL, _CALLS, unless=_NO_CALL | C.MISSED,
         shape=calls.is_from_somebody),
    Rule("a call in its sender's name", CALL, _CALLS, unless=_NO_CALL | C.MISSED,
         shape=calls.names_its_sender),
    Rule("nothing but words for a call", CALL, C.CALL, F.CRITICAL | F.STAYS | F.CHATTY,
         unless=_NO_CALL | C.MISSED, shape=calls.is_bare),
    Rule("a program speaks of an incoming call", CALL, C.CALL, C.INCOMING,
         unless=_NO_CALL | _PERSON | F.WEB | C.MISSED | C.NETWORK | C.DONE),

    # What people write is no reminder, warning or feedback.
    *BOTS,
    Rule("its title says that it is a mention", Kind.MENTION, F.WRITTEN, titled(C.MENTIONED),
         shape=_mentions_in_group),
    Rule("its layout", _as_laid_out, F.WRITTEN, unless=F.MAIL),
    Rule("an alarm that is yet to ring", STATUS, C.UPCOMING, C.ALARM, unless=F.MAIL,
         shape=shapes.is_headed_upcoming),
    Rule("the time of an event", ALARM, unless=_NO_EVENT | C.TALK, shape=shapes.opens_with_times),
    Rule("an event is about to start", ALARM, C.STARTING | C.WITHIN, unless=_NO_EVENT | C.OVER,
         shape=shapes.opens_with_soon),
    Rule("its hints say that it is an alarm", ALARM, signed(C.ALARM), unless=titled(C.OVER)),
    Rule("a title that only says alarm", ALARM, titled(C.ALARM), unless=_NO_EVENT | C.OVER,
         shape=shapes.is_titled_alarm),
    Rule("mail", _as_laid_out, F.WRITTEN),
    Rule("a track's hints", FEEDBACK, signed(C.TRACK), unless=_NO_TRACK),
    Rule("a player's buttons", FEEDBACK, signed(C.NEXT), signed(C.PLAY), unless=_NO_TRACK),
    Rule("the shape of chat", _as_laid_out, F.CHATTY, unless=F.VALUE | C.HAZARD),

    # Prompts.
    Rule("buttons under a question", PROMPT, F.BUTTONS, unless=_NO_QUESTION,
         shape=shapes.is_question),
    Rule("a button to refuse", PROMPT, F.BUTTONS, signed(C.NO) | C.PERMISSION, unless=_NO_QUESTION),
    Rule("a button to accept a request", PROMPT, signed(C.YES), C.REQUEST | C.DEVICE,
         unless=_NO_QUESTION),
    Rule("words that ask for a decision", PROMPT, C.PROMPT, unless=_NO_REQUEST),
    Rule("words that ask for permission", PROMPT, C.PERMISSION, C.REQUEST | C.REQUIRED,
         unless=_NO_QUESTION),
    Rule("a page asks for permission", PROMPT, titled(C.PERMISSION), titled(C.REQUEST | C.REQUIRED),
         unless=_ENDED),
    Rule("somebody wants to join a meeting", PROMPT, C.WANTS, C.ACCESS, C.MEETING),
    Rule("a request to pair or sign in", PROMPT, C.PAIRING | C.SIGNING_IN, C.REQUEST,
         unless=titled(C.FAILURE)),
    Rule("a question about pairing or signing in", PROMPT, C.PAIRING | C.SIGNING_IN,
         unless=_NO_REQUEST, shape=shapes.is_question),
    Rule("a question to agree to", PROMPT, C.YES, unless=_NO_QUESTION, shape=shapes.is_question),
    Rule("something wants access", PROMPT, C.WANTS, C.ACCESS, unless=_NO_QUESTION),
    Rule("something waits for a decision", PROMPT, C.WAITING, C.DECISION, unless=_NO_QUESTION),
    Rule("a key is to be touched or typed", PROMPT, C.HANDLE, C.KEY, unless=_NO_QUESTION),

    # Feedback from players, whose songs may be called anything.
    Rule("a player's own news", OTHER, F.PLAYER, _NEWS, shape=_speaks_of_itself,
         unless=C.SCREENSHOT | C.SAVED),
    Rule("the app gives feedback", FEEDBACK, F.PLAYER, unless=_NO_TRACK | F.MIRRORED),

    # Alarms.
    Rule("an alarm or incident that is over", STATUS, C.OVER, C.ALARM | C.INCIDENT | F.REMINDERS,
         unless=F.CRITICAL),
    Rule("a monitor says that something is wrong", ALARM, C.FIRING | C.INCIDENT,
         signed(C.MONITOR_APP), unless=_NO_PAGE),
    Rule("a monitor's capitals", ALARM, C.FIRING | C.INCIDENT, unless=_NO_PAGE,
         shape=shapes.is_shouted),
    Rule("words for an incident", ALARM, C.INCIDENT, C.FIRING | F.CRITICAL, unless=C.OVER),
    Rule("a script's incident", ALARM, titled(C.INCIDENT), F.SCRIPT),
    Rule("a calendar's synchronisation", STATUS, F.REMINDERS, C.SYNC, _ENDED),
    Rule("the app sends reminders or pages", ALARM, F.REMINDERS,
         unless=C.INVITATION | titled(C.UPDATE)),
    Rule("words for a time that is up", ALARM, C.ELAPSED, unless=C.INVITATION | titled(C.OVER)),
    Rule("a timer has run out", ALARM, C.CLOCK | C.ALARM, C.EXPIRED,
         unless=C.FAILURE | C.CONNECTION,
         shape=shapes.is_short),
    Rule("words for an alarm", ALARM, C.ALARM, unless=C.INVITATION | titled(C.UPDATE),
         shape=shapes.is_headed_alarm),
    Rule("a meeting is near", ALARM, C.MEETING, unless=C.INVITATION | titled(C.OVER),
         shape=shapes.is_soon),
    Rule("a meeting's times", ALARM, C.MEETING, unless=C.INVITATION | titled(C.OVER),
         shape=shapes.has_times),
    Rule("its title says that something is due", ALARM, titled(C.DUE), unless=_NOT_DUE,
         shape=shapes.is_short),
    Rule("something is due", ALARM, C.DUE, unless=_NOT_DUE | F.WEB | titled(TOPICS | C.SYNC),
         shape=shapes.is_short),
    Rule("something is minutes away", ALARM, titled(C.MINUTES),
         unless=_NOT_DUE | F.WEB | titled(TOPICS | C.HALTING), shape=shapes.is_soon),
    Rule("nothing but a time", ALARM, unless=_NOT_DUE | titled(TOPICS),
         shape=shapes.is_only_a_time),

    # Other feedback. It is not stored unless it is guessed, so doubt means that it is none.
    Rule("words for a track", FEEDBACK, titled(C.TRACK), unless=_NO_TRACK),
    Rule("a player by its name", FEEDBACK, signed(C.PLAYER_APP),
         unless=_NO_STEP | _NEWS | F.BLANK),
    Rule("a level in its hints", FEEDBACK, anywhere(LEVELS), F.VALUE | F.TAGGED,
         unless=_NO_LEVEL | C.STORAGE | titled(C.CONNECTION)),
    Rule("a level for a moment", FEEDBACK, titled(LEVELS) | signed(LEVELS), F.FLEETING,
         unless=_NO_LEVEL | C.STORAGE | _NEWS, shape=shapes.is_brief),
    Rule("words for a level", FEEDBACK, anywhere(LEVELS), unless=_NO_LEVEL | C.STORAGE,
         shape=shapes.is_only_a_level),
    Rule("a screenshot's hints", FEEDBACK, signed(C.SCREENSHOT), unless=_NO_STEP | C.LINK),
    Rule("words for a screenshot", FEEDBACK, C.SCREENSHOT, unless=_NO_STEP | C.LINK,
         shape=shapes.is_screenshot),
    Rule("a screenshot tool has saved", FEEDBACK, signed(C.SCREENSHOT_APP), C.SAVED,
         unless=_NO_STEP | C.LINK),
    Rule("a glimpse of the clipboard", FEEDBACK, C.CLIPBOARD, F.FLEETING, unless=_NO_STEP | C.LINK),
    Rule("progress in its hints", FEEDBACK, F.UNFINISHED, C.PROGRESS, unless=_NO_STEP),
    Rule("a value in its hints", FEEDBACK, F.UNFINISHED, unless=_NO_STEP | C.STORAGE),
    Rule("a full bar", FEEDBACK, F.VALUE, unless=_NO_STEP | C.STORAGE | C.DONE | C.CONNECTION),
    Rule("words for progress", FEEDBACK, C.PROGRESS, unless=_NO_STEP | C.DONE | C.CONNECTION,
         shape=shapes.has_percent),
    Rule("it answers what the user did", FEEDBACK, F.RESPONSE, unless=_NO_STEP),
    Rule("a tagged glimpse", FEEDBACK, F.TAGGED, F.FLEETING,
         unless=_NO_STEP | C.STORAGE | C.DONE | C.CONNECTION, shape=shapes.is_brief),

    # Warnings. A page that only wants to stay on screen is sent as critical.
    Rule("marked critical", WARNING, F.CRITICAL, unless=F.WEB),
    Rule("a page's failure, marked critical", WARNING, F.CRITICAL,
         C.FAILURE | C.CRITICAL | C.DANGER,
         unless=C.OVER),
    Rule("words for a hazard", WARNING, C.HAZARD, C.DETECTED, unless=C.OVER | C.NONE),
    Rule("a gadget's battery", STATUS, anywhere(C.BATTERY), unless=_NO_STATE,
         shape=shapes.is_gadget),
    Rule("words for danger", WARNING, C.DANGER, unless=F.WEB | F.MIRRORED),
    Rule("it halts shortly", WARNING, C.HALTING, C.SHORTLY, unless=_WELL | F.MIRRORED),
    Rule("words for a critical state", WARNING, anywhere(C.BATTERY | C.STORAGE | C.HEAT | C.FULL),
         C.CRITICAL, unless=_WELL | F.MIRRORED | C.UPDATE),
    Rule("broken storage", WARNING, anywhere(C.STORAGE), C.BROKEN, unless=_WELL),
    Rule("too hot", WARNING, anywhere(C.HEAT), unless=_WELL, shape=shapes.is_boiling),
    Rule("an empty battery", WARNING, anywhere(C.BATTERY), unless=_WELL | F.MIRRORED | C.CHARGING,
         shape=shapes.is_nearly_empty),
    Rule("hardly any space", WARNING, anywhere(C.STORAGE), C.FREE | C.LOW, unless=_WELL,
         shape=shapes.is_nearly_empty),
    Rule("nearly full", WARNING, anywhere(C.STORAGE | C.FULL),
         unless=_WELL | C.FREE | C.PROGRESS | anywhere(C.BATTERY), shape=shapes.is_nearly_full),
    Rule("words for a lack of space", WARNING, anywhere(C.STORAGE), C.LOW | C.FULL, unless=_WELL,
         shape=lambda clues: not shapes.has_percent(clues)),

    # The rest. An app without a desktop entry still takes a click; notify-send rarely does.
    Rule("notify-send waits on its buttons", PROMPT, F.BUTTONS, F.BARE),
    Rule("a script waits on its buttons", PROMPT, F.BUTTONS, F.SCRIPT, F.UNKNOWN,
         unless=F.CLICKABLE),
    Rule("the shape of chat, after all", _as_laid_out, F.CHATTY),
    Rule("the state of something", STATUS, F.TAGGED | F.STATES | _STATES, unless=_NO_STATE),
    Rule("a bare notice", STATUS, F.BARE, unless=F.NAMED_THREAD),
    Rule("no rule fits", OTHER),
)
# fmt: on
