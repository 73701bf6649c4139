"""What a rule can ask of a notification, as config.toml spells it."""

import datetime
import functools
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol, TypeAlias, TypeVar

from trayagg.core.language import E_
from trayagg.core.model.notification import URGENCIES, Kind
from trayagg.core.settings import schema
from trayagg.core.settings.schema import Form, SettingError, choice, setting

T = TypeVar("T")
AnyOf: TypeAlias = (
    T | tuple[T, ...] | None
)  # a tuple only for two or more, so that equal rules are equal

_LARGEST_PATTERN = 5_000  # RE2's instructions; at worst, each is run for each byte of a text
LARGEST_PATTERNS = 50_000  # of all rules together


class Way(StrEnum):
    """A way to compare, other than a condition's usual one."""

    WORDS = "words"
    PATTERN = "pattern"
    ID = "id"
    EXACT = "exact"


@dataclass(frozen=True)
class Compared:
    way: Way
    text: str


Wanted = str | Compared


def alternatives(value: AnyOf[T]) -> tuple[T, ...]:
    return () if value is None else value if isinstance(value, tuple) else (value,)


class Pattern(Protocol):
    programsize: int

    def search(self, text: bytes) -> object:
        """In linear time, whatever the pattern and the UTF-8 text are."""


@functools.lru_cache(1024)
def compile_pattern(pattern: str) -> Pattern:
    import re2  # few people have a pattern

    options = re2.Options()
    options.case_sensitive, options.never_capture, options.log_errors = False, True, False
    options.max_mem = 1 << 20  # a slow pattern would fill a larger cache of states, in vain
    try:
        compiled: Pattern = re2.compile(unicodedata.normalize("NFC", pattern).encode(), options)
    except re2.error as error:
        problem = error.args[0].decode(errors="replace")
        if problem.startswith(("invalid perl operator", "invalid escape")):
            problem += "; it has no lookahead, lookbehind or backreferences"
        raise ValueError(
            E_("a pattern in RE2's syntax ({reason})").format(reason=problem[:160])
        ) from None
    if compiled.programsize > _LARGEST_PATTERN:
        raise ValueError(
            E_("a smaller pattern, or one with lower counts in its {{repeats}}").format()
        )
    return compiled


def _parse_pattern(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError(E_("a pattern that is not empty"))
    compile_pattern(value)
    return value  # its spaces count


def _any_of(form: Form) -> Form:
    """A value or a list of them. `form` may read several out of one."""

    def parse(value: object) -> Any:
        listed = (
            schema.several(form).parse(value) if isinstance(value, list) else [form.parse(value)]
        )
        if not (found := tuple(one for each in listed for one in alternatives(each))):
            raise ValueError(f"{form.name}, or a list that is not empty")
        return found[0] if len(found) == 1 else found

    def spell(value: Any) -> Any:
        spelled = [form.spell(each) for each in alternatives(value)]
        return spelled[0] if len(spelled) == 1 else spelled

    return Form(f"{form.name}, or a list", parse, spell, form.choices, keys=form.keys)


def _text(*ways: Way) -> Form:
    """Text, or a table such as `{ pattern = "^Re:" }`."""
    forms = {
        str(way): _any_of(Form("a pattern", _parse_pattern) if way is Way.PATTERN else schema.TEXT)
        for way in ways
    }

    def parse(value: object) -> AnyOf[Wanted]:
        if not isinstance(value, Mapping):
            return str(schema.TEXT.parse(value))
        return tuple(
            Compared(Way(key), text)
            for key, texts in schema.parse_keys(forms, value).items()
            for text in alternatives(texts)
        )

    def spell(value: Wanted) -> object:
        return value if isinstance(value, str) else {str(value.way): value.text}

    return _any_of(Form("text", parse, spell, keys=tuple(forms)))


def _parse_days(value: object) -> frozenset[int]:
    if days := schema.WEEKDAYS.parse(value):
        return frozenset(days)
    raise ValueError(E_("at least one day"))


_NAME, _PART = _text(Way.WORDS, Way.PATTERN, Way.ID), _text(Way.WORDS, Way.PATTERN)
_TITLE = _text(Way.WORDS, Way.PATTERN, Way.EXACT)
_DAYS = Form(schema.WEEKDAYS.name, _parse_days, schema.WEEKDAYS.spell)


@dataclass(frozen=True, kw_only=True)
class Conditions:
    app: AnyOf[Wanted] = setting(_NAME, "Matches an app's whole id or name.", None)
    thread: AnyOf[Wanted] = setting(_NAME, "Matches a thread's whole id or name.", None)
    actor: AnyOf[Wanted] = setting(_NAME, "Matches an actor's whole id or name.", None)
    kind: AnyOf[Kind] = setting(
        _any_of(choice(Kind)), "Matches a kind. Name an urgent kind to delay or silence it.", None
    )
    urgency: AnyOf[str] = setting(_any_of(choice(URGENCIES)), "Matches the sender's urgency.", None)
    direct: bool | None = setting(
        schema.SWITCH, "True matches direct messages, and false all else.", None
    )
    text: AnyOf[Wanted] = setting(_PART, "Matches any part of the title or the body.", None)
    title: AnyOf[Wanted] = setting(_TITLE, "Matches any part of the title.", None)
    body: AnyOf[Wanted] = setting(_PART, "Matches any part of the body.", None)
    start: datetime.time | None = setting(
        schema.TIME, "Matches what arrives from this local time on.", None, key="from"
    )
    end: datetime.time | None = setting(
        schema.TIME,
        "Ends that span. A time that is not after its start means the next day.",
        None,
        key="to",
    )
    days: frozenset[int] | None = setting(
        _DAYS, "Matches what arrives on these days, or in a span that starts on them.", None
    )

    def __post_init__(self) -> None:
        if (self.start is None) != (self.end is None):
            missing, given = ("to", "from") if self.end is None else ("from", "to")
            raise SettingError(
                missing,
                E_('is missing; expected a time of day, to go with "{given}"').format(given=given),
            )

    @property
    def asked(self) -> dict[str, Any]:
        """The conditions that are given, by their keys in config.toml."""
        given = {key: getattr(self, each.attribute) for key, each in _DECLARED.items()}
        return {key: value for key, value in given.items() if value is not None}

    @property
    def size_of_patterns(self) -> int:
        wanted = (each for value in self.asked.values() for each in alternatives(value))
        patterns = (it for it in wanted if isinstance(it, Compared) and it.way is Way.PATTERN)
        return sum(compile_pattern(each.text).programsize for each in patterns)


_DECLARED = schema.declared(Conditions)
