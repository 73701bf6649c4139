"""The words for what became of a notification, and why."""

from collections.abc import Iterable
from functools import reduce
from typing import assert_never

from trayagg.core.language import _, listed
from trayagg.core.model.effects import Cause, Reason, State
from trayagg.core.model.toast import Hold


def outcome(state: State, cause: Cause) -> str:
    if why := cause_words(cause):
        return _("{state}, {cause}").format(state=state_words(state), cause=why)
    return state_words(state)


def state_words(state: State) -> str:
    match state:
        case State.WAITING:
            return _("waiting")
        case State.SNOOZED:
            return _("snoozed")
        case State.SHOWN:
            return _("shown")
        case State.COMBINED:
            return _("combined")
        case State.SILENT:
            return _("silent")
        case State.READ:
            return _("read before its toast")
        case State.REPLACED:
            return _("replaced by a newer one")
        case State.DUPLICATE:
            return _("duplicate")
        case State.LEFT:
            return _("left to the desktop")
    assert_never(state)


def cause_words(cause: Cause) -> str:
    match reason := cause.reason:
        case Hold():
            return held_by([reason])
        case Reason.NONE:
            return ""
        case Reason.URGENT:
            return _("urgent")
        case Reason.RULE:
            return _("rule {number}").format(number=cause.rule)
        case Reason.BUILT_IN_RULE:
            return _("built-in rule")
        case Reason.DIGEST:
            return _("held for the digest by rule {number}").format(number=cause.rule)
        case Reason.TOO_MANY_WAITING:
            return _("too many waiting")
        case Reason.TOO_MANY_AT_ONCE:
            return _("too many at once")
        case Reason.FAULT:
            return _("after an error in trayagg")
        case Reason.NO_HISTORY:
            return _("the history was not available")
        case Reason.SNOOZED:
            return _("snoozed")
    assert_never(reason)


def held_by(holds: Iterable[Hold]) -> str:
    return _("held by {holds}").format(holds=holds_words(holds))


def holds_words(holds: Iterable[Hold]) -> str:
    """One or more, with "and" between each two: a status has commas between its own parts."""
    return reduce(lambda first, second: listed([first, second]), map(hold_words, holds))


def hold_words(hold: Hold) -> str:
    match hold:
        case Hold.QUIET_HOURS:
            return _("quiet hours")
        case Hold.PAUSE:
            return _("pause")
        case Hold.INHIBITED:
            return _("another app")
        case Hold.DO_NOT_DISTURB:
            return _("Do Not Disturb")
        case Hold.LOCKED:
            return _("the locked screen")
        case Hold.SHARING:
            return _("screen sharing")
    assert_never(hold)
