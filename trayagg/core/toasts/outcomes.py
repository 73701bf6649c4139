"""The words for what became of a notification, and why."""

from collections.abc import Iterable
from functools import reduce

from trayagg.core.language import N_, _, listed
from trayagg.core.model.effects import Cause, Reason, State
from trayagg.core.model.toast import Hold

_STATES = {
    State.WAITING: N_("waiting"),
    State.SNOOZED: N_("snoozed"),
    State.SHOWN: N_("shown"),
    State.COMBINED: N_("combined"),
    State.PRINTED: N_("printed"),
    State.SILENT: N_("silent"),
    State.READ: N_("read before its toast"),
    State.REPLACED: N_("replaced by a newer one"),
    State.WITHDRAWN: N_("withdrawn by its app"),
    State.DUPLICATE: N_("duplicate"),
    State.LEFT: N_("left to the desktop"),
}
_REASONS = {
    Reason.URGENT: N_("urgent"),
    Reason.FOR_ME: N_("for me"),
    Reason.ANSWER: N_("brief or waited for"),
    Reason.RULE: N_("rule {number}"),
    Reason.BUILT_IN_RULE: N_("built-in rule"),
    Reason.DIGEST: N_("held for the digest by rule {number}"),
    Reason.TOO_MANY_WAITING: N_("too many waiting"),
    Reason.TOO_MANY_AT_ONCE: N_("too many at once"),
    Reason.FOCUSED: N_("its app got the focus"),
    Reason.FAULT: N_("after an error in trayagg"),
    Reason.NO_HISTORY: N_("the history was not available"),
    Reason.NOT_DRAWN: N_("its toast was not drawn"),
    Reason.SNOOZED: N_("snoozed"),
}
_HOLDS = {
    Hold.QUIET_HOURS: N_("quiet hours"),
    Hold.PAUSE: N_("pause"),
    Hold.INHIBITED: N_("another app"),
    Hold.DO_NOT_DISTURB: N_("Do Not Disturb"),
    Hold.LOCKED: N_("the locked screen"),
    Hold.SHARING: N_("screen sharing"),
    Hold.FULL_SCREEN: N_("a full-screen window"),
    Hold.MICROPHONE: N_("a microphone in use"),
    Hold.AWAY: N_("being away"),
}


def outcome(state: State, cause: Cause) -> str:
    if why := cause_words(cause):
        return _("{state}, {cause}").format(state=state_words(state), cause=why)
    return state_words(state)


def state_words(state: State) -> str:
    return _(_STATES[state])


def cause_words(cause: Cause) -> str:
    if isinstance(cause.reason, Hold):
        return held_by([cause.reason])
    return _(_REASONS[cause.reason]).format(number=cause.rule) if cause.reason else ""


def held_by(holds: Iterable[Hold]) -> str:
    return _("held by {holds}").format(holds=holds_words(holds))


def holds_words(holds: Iterable[Hold]) -> str:
    """One or more, with "and" between each two: a status has commas between its own parts."""
    return reduce(lambda first, second: listed([first, second]), map(hold_words, holds))


def hold_words(hold: Hold) -> str:
    return _(_HOLDS[hold])
