"""How a setting is declared, so that checking, the window and the manual share one source."""

import dataclasses
import datetime
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass
from typing import Any, TypeVar

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.text import closest
from trayagg.core.settings import times

T = TypeVar("T")


class SettingError(TrayaggError, ValueError):
    """`key` is a path such as `rule[2].window`, counted from 1."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}")
        self.key, self.problem = key, problem

    def inside(self, parent: str) -> "SettingError":
        dot = "" if self.key.startswith("[") else "."
        return SettingError(f"{parent}{dot}{self.key}", self.problem)


@dataclass(frozen=True)
class Form:
    """One sort of value. `parse` raises ValueError with what it expected."""

    name: str
    parse: Callable[[Any], Any]
    spell: Callable[[Any], Any] = lambda value: value
    choices: tuple[str, ...] = ()
    most: float | None = None
    table: type | None = None
    keys: tuple[str, ...] = ()  # those of a table that may stand for the value


@dataclass(frozen=True)
class Setting:
    key: str
    attribute: str
    form: Form
    help: str
    default: Any


def setting(form: Form, help: str, default: Any = MISSING, *, key: str | None = None) -> Any:
    return dataclasses.field(default=default, metadata={"form": form, "help": help, "key": key})


def declared(table: type) -> dict[str, Setting]:
    """A table's settings, by their keys in config.toml."""
    settings = (
        Setting(about["key"] or field.name, field.name, about["form"], about["help"], field.default)
        for field in dataclasses.fields(table)
        if (about := field.metadata)
    )
    return {each.key: each for each in settings}


def load(table: type[T], values: object) -> T:
    """Check what TOML gave, and build the table from it."""
    if not isinstance(values, Mapping):
        raise ValueError("a table of keys and values")
    settings = declared(table)
    parsed = parse_keys({key: each.form for key, each in settings.items()}, values)
    for key, each in settings.items():
        if each.default is MISSING and key not in parsed:
            raise SettingError(
                key, E_("is missing; expected {expected}").format(expected=each.form.name)
            )
    return table(**{settings[key].attribute: value for key, value in parsed.items()})


def parse_keys(forms: Mapping[str, Form], values: Mapping[str, object]) -> dict[str, Any]:
    parsed = {}
    for written, value in values.items():
        if (key := plain_key(written)) not in forms:
            raise SettingError(
                written, E_("unknown key; {problem}").format(problem=_suggest(written, forms))
            )
        if key in parsed:
            raise SettingError(written, E_("is given twice"))
        parsed[key] = _parse(written, forms[key], value)
    return parsed


def dump(table: object) -> dict[str, Any]:
    """What `load` reads back, without the defaults."""
    return {
        key: each.form.spell(value)
        for key, each in declared(type(table)).items()
        if (value := getattr(table, each.attribute)) != each.default
    }


def plain_key(written: str) -> str:
    return written.strip().lower().replace("-", "_")


def _parse(key: str, form: Form, value: object) -> Any:
    try:
        return form.parse(value)
    except SettingError as error:
        raise error.inside(key) from None
    except ValueError as error:
        raise SettingError(
            key,
            E_("expected {expected}, not {value}").format(expected=error, value=repr(value)[:80]),
        ) from None


def _suggest(written: str, known: Mapping[str, Form]) -> str:
    dotted = [f"{key}.{inner}" for key, form in known.items() for inner in form.keys]
    wanted = plain_key(written)
    if holders := [each for each in dotted if each.endswith(f".{wanted}")]:
        return E_("it goes inside another: {names}").format(names=", ".join(holders))
    close = closest(wanted, [*known, *dotted])
    return (
        E_('did you mean "{name}"?').format(name=close)
        if close
        else E_("expected one of {names}").format(names=", ".join(known))
    )


def duration(most: float) -> Form:
    def parse(value: object) -> float:
        if (seconds := times.parse_duration(value)) > most:
            raise ValueError(
                E_("a duration of at most {time}").format(time=times.spell_duration(most))
            )
        return seconds

    return Form(E_("a duration"), parse, times.spell_duration, most=most)


def choice(options: Iterable[str]) -> Form:
    by_name = {str(option): option for option in options}
    name = E_("one of {names}").format(names=", ".join(by_name))

    def parse(value: object) -> str:
        text = str(value).strip().lower()
        if text not in by_name:
            close = closest(text, by_name)
            raise ValueError(name + (f' (did you mean "{close}"?)' if close else ""))
        return by_name[text]

    return Form(name, parse, str, choices=tuple(by_name))


def table(of: type) -> Form:
    return Form("a table", lambda value: load(of, value), dump, table=of, keys=(*declared(of),))


def several(form: Form) -> Form:
    """A list, for which a single value may stand."""

    def parse(value: object) -> tuple[Any, ...]:
        values = value if isinstance(value, list) else [value]
        return tuple(_parse(f"[{number}]", form, each) for number, each in enumerate(values, 1))

    return Form(
        f"a list, each {form.name}",
        parse,
        lambda values: [form.spell(each) for each in values],
        table=form.table,
    )


def _parse_text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise ValueError(E_("text that is not empty"))
    return str(value).strip()


def _parse_moment(value: object) -> float:
    try:
        return float(int(datetime.datetime.fromisoformat(str(value).strip()).timestamp()))
    except (ValueError, OverflowError, OSError):  # Windows has no local time before 1970
        raise ValueError(E_('a date and time, such as "2027-01-31 17:00"')) from None


def _spell_moment(moment: float) -> str:
    return datetime.datetime.fromtimestamp(moment, datetime.UTC).astimezone().isoformat(" ")


def _parse_switch(value: object) -> bool:
    text = str(value).strip().lower()
    if text not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError(E_("true or false"))
    return text in ("true", "yes", "on", "1")


TEXT = Form("text", _parse_text)
REMARK = Form("text", lambda value: _parse_text(value) if str(value).strip() else None)
SWITCH = Form(E_("true or false"), _parse_switch)
TIME = Form(E_("a time of day"), times.parse_time, times.spell_time)
MOMENT = Form(E_("a date and time"), _parse_moment, _spell_moment)
WEEKDAYS = Form(E_("a list of days"), times.parse_days, times.spell_days)
