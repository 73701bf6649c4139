"""A rule's sound, which trayagg plays itself because most notification servers play none."""

import shutil
from functools import partial
from pathlib import Path

import platformdirs

from trayagg.core.language import E_
from trayagg.service.programs.runner import Runner
from trayagg.service.troubles import Troubles

# PulseAudio's works on PipeWire too. None marks its sound as an event, which Plasma would mute.
_PLAYERS = ("paplay", "pw-play", "afplay")
_SUFFIXES = (".oga", ".ogg", ".wav")


class RuleSounds:
    def __init__(self, troubles: Troubles) -> None:
        self._troubles, self._runner = troubles, Runner(most_at_once=1)
        self._last = ""

    def play(self, sound: str) -> None:
        """One at a time. Another sound may wait for it, but a burst does not ring on and on."""
        if not self._runner or (len(self._runner) == 1 and sound != self._last):
            self._last = sound
            self._runner.run(partial(_command, sound), {}, partial(self._failed, sound))

    async def stop(self) -> None:
        await self._runner.stop()

    def _failed(self, sound: str, problem: str) -> None:
        text = E_("A rule's sound, {sound}, cannot be played: {problem}.")
        self._troubles.mention_once(f"sound {sound}", text.format(sound=sound, problem=problem))


def _command(sound: str) -> list[str]:
    if not (file := next(filter(Path.is_file, _places(sound)), None)):
        raise FileNotFoundError(E_("it is neither a file's whole path nor in a sound theme"))
    if not (player := next(filter(shutil.which, _PLAYERS), None)):
        raise FileNotFoundError(E_("neither paplay nor pw-play is installed"))
    return [player, str(file)]


def _places(sound: str) -> list[Path]:
    """A name is the user's own sound, or the standard theme's, or else any theme's."""
    if Path(sound).name != sound:
        return [Path.home() / sound.removeprefix("~/")]
    data = platformdirs.user_data_dir(), *platformdirs.site_data_dir(multipath=True).split(":")
    roots = [Path(each, "sounds") for each in data]
    folders = [*roots, *(root / "freedesktop" / "stereo" for root in roots)]
    folders += sorted(theme for root in roots for theme in root.glob("*/stereo"))
    return [folder / f"{sound}{suffix}" for folder in folders for suffix in ("", *_SUFFIXES)]
