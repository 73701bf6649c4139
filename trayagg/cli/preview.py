"""Trying other settings on the user's own last week."""

import dataclasses
import time
from collections.abc import Callable
from pathlib import Path

import click
import msgspec

from trayagg.cli.browsing import open_history
from trayagg.cli.output import json_option, report
from trayagg.core.replay import tally
from trayagg.core.settings import schema
from trayagg.core.settings.tables import PRESETS, Overrides, TimingSettings
from trayagg.history.preview import compare, last_week
from trayagg.system.config import load_settings
from trayagg.system.paths import Paths
from trayagg.system.user_names import with_names


def _timer_options(command: Callable[..., None]) -> Callable[..., None]:
    for key, setting in reversed(schema.declared(Overrides).items()):
        name = key.replace("_", "-")
        if setting.form is schema.SWITCH:
            option = click.option(f"--{name}/--no-{name}", default=None, help=setting.help)
        else:
            option = click.option(f"--{name}", metavar="DURATION", help=setting.help)
        command = option(command)
    return command


@click.command()
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Another config.toml to try.",
)
@click.option("--preset", help="classic, quick or calm, in place of the whole [timing].")
@_timer_options
@json_option
def preview(config: Path | None, as_json: bool, **timing: object) -> None:
    """Replay your last week under other settings. Without options, under each preset."""
    current = load_settings(Paths.of_user().config)
    other = load_settings(config) if config else current
    given = {key: value for key, value in timing.items() if value is not None}
    inherited = {} if "preset" in given else schema.dump(other.timing)
    trials = (
        {"": inherited | given} if given or config else {name: {"preset": name} for name in PRESETS}
    )
    timings = {name: schema.load(TimingSettings, each) for name, each in trials.items()}
    week = last_week(open_history(), time.time())
    before = tally(week, with_names(current))
    for name, each in timings.items():
        settings = dataclasses.replace(other, timing=each)
        after = before if settings == current else tally(week, with_names(settings))
        compared = {"preset": each.preset, "current_toasts": before.toasts}
        heading = f"{name + ':':<9}" if name else ""
        report(as_json, msgspec.structs.asdict(after) | compared, heading + compare(after, before))
