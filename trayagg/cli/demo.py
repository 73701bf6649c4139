"""A burst through the real service, on a profile that is thrown away."""

import asyncio
import contextlib
import sys
import tempfile
from pathlib import Path

import click

from trayagg.cli.output import json_option, report
from trayagg.core.model.notification import Notification
from trayagg.core.settings.tables import Settings, TimingSettings
from trayagg.core.toasts import sample
from trayagg.desktops.platforms import display_only_desktop
from trayagg.history.reader import History
from trayagg.service.app import Service
from trayagg.service.main import serving
from trayagg.system.config import save_settings
from trayagg.system.paths import Paths, make_private

_TIMING = TimingSettings(window=3, activity=0.5, extension=1, max_wait=10)
_TO_BE_SEEN = 2.0  # some desktops take a toast down when its sender leaves


@click.command()
@json_option
def demo(as_json: bool) -> None:
    """See it work: a busy channel, 500 likes and a call, with a short timer.

    It leaves your own notifications and history alone.
    """
    with tempfile.TemporaryDirectory() as folder:
        paths = Paths.inside(Path(folder))
        make_private(paths.runtime_folder)
        save_settings(paths.config, Settings(timing=_TIMING))
        with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
            asyncio.run(_play(paths))
        with contextlib.closing(History.open(paths.history)) as history:
            days = history.days("")
    notifications, toasts = sum(d.notifications for d in days), sum(d.toasts for d in days)
    counts = {"notifications": notifications, "toasts": toasts}
    report(as_json, counts, f"{notifications} notifications, {toasts} toasts")


async def _play(paths: Paths) -> None:
    async with serving(Service(paths, display_only_desktop), paths) as service:
        click.echo("A channel gets busy…")
        await _send(service, sample.busy_channel(), seconds=2)
        click.echo("A post gets 500 likes…")
        await _send(service, sample.popular_post(), seconds=1.5)
        click.echo("A call comes in, and does not wait…")
        await _send(service, [sample.incoming_call()], seconds=0)
        while service.engine.summary().waiting:
            await asyncio.sleep(0.1)
        await asyncio.sleep(_TO_BE_SEEN)
        await service.jobs.settle()


async def _send(service: Service, notifications: list[Notification], seconds: float) -> None:
    for notification in notifications:
        service.host.receive(notification)
        await asyncio.sleep(seconds / len(notifications))
