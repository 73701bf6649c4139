"""Ordered tables of named rules, of which the first that fits decides. They are in `rules.txt`."""

import functools
import re
from collections.abc import Callable

from msgspec import Struct

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import BY_NAME

MAX_CASES = 4096

Shape = Callable[[Clues], object]


class ReadingRule(Struct, eq=False):
    """Fits if some fact of each of `needs` holds, none of `unless`, and the text has `shape`."""

    outcome: str
    name: str
    needs: list[int] = []
    unless: int = 0
    shape: Shape | None = None
    asks: int = 0  # all facts of `needs`


class Table:
    def __init__(self) -> None:
        self.rules: list[ReadingRule] = []
        self.asked = 0
        self.candidates = functools.lru_cache(MAX_CASES)(self._select)

    def first(self, clues: Clues, facts: int) -> ReadingRule:
        for rule in self.candidates(facts & self.asked):
            if not rule.shape or rule.shape(clues):
                break
        return rule  # the last one fits everything

    def _select(self, facts: int) -> list[ReadingRule]:
        near = (each for each in self.rules if not each.needs or facts & each.needs[0])
        return [r for r in near if not facts & r.unless and all(map(facts.__and__, r.needs))]


def read_tables(text: str, given: dict[str, Shape]) -> tuple[dict[str, Table], dict[str, int]]:
    """The tables, and the facts by name. Raises KeyError with a name that is unknown."""
    names, shapes, tables = dict(BY_NAME), dict(given), dict[str, Table]()

    def any_of(term: str) -> int:
        return functools.reduce(int.__or__, map(names.__getitem__, term.split("|")))

    for line in re.findall(r"^[^#\n].*(?:\n .*)?", text, re.MULTILINE):
        name, defines, value = line.partition(" = ")
        if line[0] == "[":
            table = tables[line.strip("[]")] = Table()
        elif defines and name.endswith("()"):
            shapes[name[:-2]] = _pattern(value)
        elif defines:
            names[name] = any_of(value)
        else:
            head, _, terms = line.partition("\n")
            outcome, _, name = head.partition(": ")
            table.rules.append(rule := ReadingRule(outcome, name))
            for term in terms.split():
                if term.endswith("()"):
                    rule.shape = _both(rule.shape, shapes[term[:-2]])
                elif term[0] == "-":
                    rule.unless |= names[term[1:]]
                else:
                    rule.needs.append(any_of(term))
                    rule.asks |= rule.needs[-1]
            table.asked |= rule.asks | rule.unless
    return tables, names


def _pattern(source: str) -> Shape:
    compiled = functools.cache(lambda: re.compile(source))  # most are seldom needed
    return lambda clues: compiled().search(f"{clues.title.text}\n{clues.body}")


def _both(one: Shape | None, other: Shape) -> Shape:
    return (lambda clues: one(clues) and other(clues)) if one else other
