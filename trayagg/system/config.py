"""Reads and writes config.toml."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.core.settings import schema
from trayagg.core.settings.tables import Settings
from trayagg.system.files import replacing

_COMMENT = re.compile(r"""'[^'\n]*+'|"(?:\\.|[^"\\\n])*+"|(#[^\r\n]*+)""")  # or text, to skip it
# tomlkit adds one each time that it moves a table.
_SPARE_LINES = re.compile(r"\n{3,}(?=[\[#]|\Z)")
_ALL_DEFAULTS = "# Every setting has its default.\n"  # an empty file would be taken for a mishap


class ConfigError(TrayaggError):
    """Names the file, the key and what was expected."""


def load_settings(path: Path) -> Settings:
    """A file that is not there means the defaults, but a link that leads nowhere does not."""
    if path.is_symlink() and not path.exists():
        raise ConfigError(
            E_(
                "{path}: links to {target}, which is missing; put it back or remove the link"
            ).format(path=path, target=path.readlink())
        )
    return parse_settings(path, read_config(path))


def parse_settings(path: Path, text: str) -> Settings:
    try:
        return schema.load(Settings, tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: {error}; {_advice(text, error)}") from None
    except schema.SettingError as error:
        raise ConfigError(f"{path}: {error}") from None


def save_settings(path: Path, settings: Settings) -> None:
    """Change only what differs, so that comments and spellings stay. A bad file is left alone."""
    import tomlkit  # slow to load, and seldom needed

    text = read_config(path)
    before, document = parse_settings(path, text), tomlkit.parse(text)
    _update(document, before, settings)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as draft:
            text = _SPARE_LINES.sub("\n\n", tomlkit.dumps(document))
            draft.write_text(text if text.strip() else _ALL_DEFAULTS, encoding="utf-8")
            if load_settings(draft) != settings:
                raise ConfigError(
                    E_("{path}: its layout cannot be kept; make this change by hand").format(
                        path=path
                    )
                )
    except OSError as error:
        raise ConfigError(
            E_("{path}: cannot be written: {reason}").format(path=path, reason=error.strerror)
        ) from None


def read_config(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise ConfigError(
            E_("{path}: expected UTF-8 text; save it with that encoding").format(path=path)
        ) from None
    except OSError as error:
        raise ConfigError(
            E_("{path}: cannot be read: {reason}").format(path=path, reason=error.strerror)
        ) from None


def _advice(text: str, error: tomllib.TOMLDecodeError) -> str:
    _, found, position = str(error).rpartition("at line ")
    lines = text.rstrip().split("\n")
    line = lines[min(int(position.split(",")[0]), len(lines)) - 1] if found else lines[-1]
    return E_(
        'expected TOML, where text such as "10pm" or "5m" has straight quotes, in: {line}'
    ).format(line=line[:80])


def _update(table: Any, before: object, after: object) -> None:
    written = {schema.plain_key(key): key for key in table}
    for key, setting in schema.declared(type(after)).items():
        old, new = getattr(before, setting.attribute), getattr(after, setting.attribute)
        name = written.get(key, key)
        if old == new:
            continue
        if setting.form.table is None or name not in table or new == ():
            if new == setting.default:
                del table[name]
            elif isinstance(after, Settings):
                table[name] = setting.form.spell(new)
            else:
                _put(table, name, setting.form.spell(new))
        elif not isinstance(after, Settings) and _is_dotted(table[name]):
            _put(table, name, setting.form.spell(new))
        elif isinstance(new, tuple):
            table[name] = _updated_list(table[name], old, new)
        else:
            _update(table[name], old, new)


def _put(table: Any, name: str, value: object) -> None:
    """On one line, which gets the comments of the lines that it replaces."""
    import tomlkit

    said = _comments(table) if isinstance(table, tomlkit.items.Table) else Counter()
    if name in table and isinstance(table[name], Mapping):
        del table[name]
    table[name] = line = _one_line(value)
    if said and (lost := said - _comments(table)):
        line.comment("  ".join(filter(None, (*lost, line.trivia.comment))))


def _one_line(value: object) -> Any:
    import tomlkit

    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _one_line(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_one_line, value))
        return array
    return tomlkit.item(value)


def _comments(table: Any) -> Counter[str]:
    return Counter(filter(None, _COMMENT.findall(table.as_string())))


def _is_dotted(table: Any) -> bool:
    """Such as `not.app = "x"`, in which tomlkit cannot add or remove a key."""
    import tomlkit

    if isinstance(table, tomlkit.items.Table):
        return table.is_super_table()
    return not isinstance(table, tomlkit.items.InlineTable)


def _updated_list(written: Any, before: tuple[object, ...], after: tuple[object, ...]) -> Any:
    """Each table that is unchanged keeps its text, wherever it has moved to."""
    import tomlkit

    unused = list(zip(before, written if isinstance(written, list) else [written], strict=True))
    edited = [pair for pair in unused if pair[0] not in after and len(before) == len(after)]
    tables = tomlkit.aot()
    for value in after:
        pair = next((pair for pair in unused if pair[0] == value), edited[0] if edited else None)
        if pair:
            unused = [other for other in unused if other is not pair]
            edited = [other for other in edited if other is not pair]
            _update(pair[1], pair[0], value)
        table = pair[1] if pair else {k: _one_line(v) for k, v in schema.dump(value).items()}
        tables.append(table if isinstance(table, tomlkit.items.Table) else dict(table))
    return tables
