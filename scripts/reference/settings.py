"""Every setting, as the core declares it."""

import json
from dataclasses import MISSING

from scripts.reference.tables import table
from trayagg.core.settings.schema import Setting, declared
from trayagg.core.settings.tables import PRESETS, Overrides, Settings
from trayagg.core.settings.times import spell_duration


def markdown() -> str:
    blocks = []
    for key, section in declared(Settings).items():
        assert section.form.table
        repeats = isinstance(section.default, tuple)
        blocks += [
            f"## `[[{key}]]`" if repeats else f"## `[{key}]`",
            section.help + " Repeat the table for each one." * repeats,
        ]
        settings = declared(section.form.table)
        shared = declared(Overrides) if issubclass(section.form.table, Overrides) else {}
        own = [each for each in settings.values() if key == "timing" or each.key not in shared]
        blocks.append(table(("Key", "Value", "Default", "Does"), map(_row, own)))
        if key == "timing":
            blocks.append(_presets())
        elif shared:
            keys = ", ".join(f"`{name}`" for name in shared)
            blocks.append(f"It may also have timing of its own: {keys}.")
    return "\n\n".join(blocks)


def _row(setting: Setting) -> tuple[str, ...]:
    form = setting.form
    value = ", ".join(f"`{choice}`" for choice in form.choices) or form.name
    if form.most:
        value += f", up to {spell_duration(form.most)}"
    if setting.default is MISSING:
        default = "required"
    else:
        default = "" if setting.default in (None, ()) else _toml(setting, setting.default)
    return f"`{setting.key}`", value, default, setting.help


def _presets() -> str:
    timer = declared(Overrides).values()
    rows = (
        [f"`{name}`", *(_toml(each, getattr(timing, each.attribute)) for each in timer)]
        for name, timing in PRESETS.items()
    )
    return table(["Preset", *(f"`{each.key}`" for each in timer)], rows)


def _toml(setting: Setting, value: object) -> str:
    return f"`{json.dumps(setting.form.spell(value))}`"  # these values read alike in both
