"""Ordered tables of named rules, of which the first that fits decides."""

import functools
import operator
from collections.abc import Callable
from typing import Generic, TypeVar

from trayagg.core.classify.clues import Clues

MAX_CASES = 1024

T = TypeVar("T")


class ReadingRule(Generic[T]):
    """Fits if some fact of each of `needs` holds, none of `unless`, and the text has `shape`.

    `gives` may be a function of the clues. If that returns None, the rule does not fit.
    """

    def __init__(
        self,
        name: str,
        gives: T | Callable[[Clues], T | None],
        *needs: int,
        unless: int = 0,
        shape: Callable[[Clues], object] | None = None,
    ) -> None:
        self.name, self.gives, self.shape = name, gives, shape
        self.needs, self.unless = needs, unless


class Table(Generic[T]):
    def __init__(self, *rules: ReadingRule[T]) -> None:
        self.rules = rules
        asked = (facts for rule in rules for facts in (rule.unless, *rule.needs))
        self._asked = functools.reduce(operator.or_, asked)
        self._candidates = functools.lru_cache(MAX_CASES)(self._select)

    def decide(self, clues: Clues) -> tuple[ReadingRule[T], T]:
        for rule in self._candidates(clues.facts & self._asked):
            if rule.shape is None or rule.shape(clues):
                gives = rule.gives
                if (result := gives(clues) if callable(gives) else gives) is not None:
                    return rule, result
        raise AssertionError("the last rule of a table fits everything")

    def _select(self, facts: int) -> list[ReadingRule[T]]:
        allowed = (rule for rule in self.rules if not facts & rule.unless)
        return [rule for rule in allowed if all(facts & need for need in rule.needs)]
