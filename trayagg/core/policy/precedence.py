"""Which of the rules that match a notification decides each thing about it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from trayagg.core.model.notification import URGENT, Kind
from trayagg.core.policy.matching import is_narrower, is_specific
from trayagg.core.settings.conditions import alternatives
from trayagg.core.settings.tables import Rule, RuleAction

SILENCING = frozenset({RuleAction.MUTE, RuleAction.SILENT, RuleAction.DROP})


class Deciders(NamedTuple):
    """The places of rules. None where no rule speaks of it."""

    action: int | None
    timing: int | None
    history: int | None
    hide_text: int | None
    sound: int | None
    command: int | None


def deciders(
    rules: Sequence[Rule], matching: Sequence[int], kind: Kind, *, guessed: bool, for_me: bool
) -> Deciders:
    """Each is the first that sets it, among those that may.

    Only a rule that names an urgent kind may delay or silence it. Any may keep it private.
    """

    def first(among: Sequence[int], sets: Callable[[Rule], object]) -> int | None:
        return next((at for at in among if sets(rules[at])), None)

    def acts(rule: Rule) -> bool:
        return rule.own_action is not None and not (for_me and rule.action is RuleAction.MUTE)

    naming = [at for at in matching if kind not in URGENT or kind in alternatives(rules[at].kind)]
    # Nobody who asks for a sound for everything means each step of the volume.
    heard = naming if kind is Kind.FEEDBACK else matching
    acting = first(matching, acts)
    if not (guessed and acting is not None and _beats_a_guess(rules[acting])):
        acting = first(naming, acts)
    storing = first(naming, lambda rule: rule.history)
    return Deciders(
        action=acting,
        timing=first(naming, lambda rule: rule.has_timing),
        history=_private(rules, matching, storing),
        hide_text=first(matching, lambda rule: rule.hide_text is not None),
        sound=first(heard, lambda rule: rule.sound),
        command=first(heard, lambda rule: rule.command),
    )


def _beats_a_guess(rule: Rule) -> bool:
    return rule.action in SILENCING and is_specific(rule)


def _private(rules: Sequence[Rule], matching: Sequence[int], storing: int | None) -> int | None:
    """`history = false` yields only to an earlier `true` that is plainly an exception to it."""
    for refusing in (at for at in matching if rules[at].history is False):
        earlier = (rules[at] for at in matching if at < refusing and rules[at].history)
        if not any(is_narrower(rule, rules[refusing]) for rule in earlier):
            return refusing
    return storing
