"""Ordered tables of named rules, of which the first that fits decides. They are in `rules.txt`."""

import functools
import re
from collections.abc import Callable, Mapping

from msgspec import Struct

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import BY_NAME

MAX_CASES = 4096

Shape = Callable[[Clues], object]


class ReadingRule(Struct, eq=False):
    """Fits if some fact of each of `needs` holds, none of `unless`, and the text has `shapes`."""

    outcome: str
    name: str
    needs: list[int] = []
    unless: int = 0
    shapes: list[Shape] = []
    asks: int = 0  # all facts of `needs`

    def suits(self, clues: Clues) -> bool:
        return all(shape(clues) for shape in self.shapes)


class Table:
    def __init__(self) -> None:
        self.rules: list[ReadingRule] = []
        self.asked = 0
        self.candidates = functools.lru_cache(MAX_CASES)(self._select)

    def first(self, clues: Clues, facts: int) -> ReadingRule:
        for rule in self.candidates(facts & self.asked):
            if not rule.shapes or rule.suits(clues):
                break
        return rule  # the last one fits everything

    def _select(self, facts: int) -> list[ReadingRule]:
        found: list[ReadingRule] = []  # plain loops: this runs for every new mix of words
        for rule in self.rules:
            if facts & rule.asks or not rule.asks:
                for need in rule.needs:
                    if not facts & need:
                        break
                else:
                    found += () if facts & rule.unless else (rule,)
        return found


def read_tables(text: str, given: Mapping[str, Shape]) -> dict[str, Table]:
    """Raises KeyError with a name that is no cue, fact or shape."""
    names, shapes, tables = dict(BY_NAME), dict(given), dict[str, Table]()

    def any_of(term: str) -> int:
        return functools.reduce(int.__or__, (names[each] for each in term.split("|")))

    for line in re.findall(r"^[^#\n].*(?:\n .*)?", text, re.MULTILINE):
        name, defines, value = line.partition(" = ")
        if line[0] == "[":
            table = tables[line.strip("[]")] = Table()
        elif defines and name.endswith("()"):
            shapes[name[:-2]] = functools.partial(_has, value)
        elif defines:
            names[name] = any_of(value)
        else:
            head, _, terms = line.partition("\n")
            outcome, _, name = head.partition(": ")
            table.rules.append(rule := ReadingRule(outcome, name))
            for term in terms.split():
                if term.endswith("()"):
                    rule.shapes.append(shapes[term[:-2]])
                elif term[0] == "-":
                    rule.unless |= names[term[1:]]
                else:
                    rule.needs.append(any_of(term))
                    rule.asks |= rule.needs[-1]
            table.asked |= rule.asks | rule.unless
    return tables


def _has(pattern: str, clues: Clues) -> bool:
    return _search(pattern, clues.title.text, clues.body)


@functools.lru_cache(8)  # each number in a text asks again
def _search(pattern: str, title: str, body: str) -> bool:
    return re.search(pattern, f"{title}\n{body}") is not None
