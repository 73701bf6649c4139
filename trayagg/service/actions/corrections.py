"""Learning from the user that a notification was misread, for those like it that follow."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from trayagg.core.classify.corrections import digests
from trayagg.core.classify.reader import Reader
from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import NOT_KEPT, WRITTEN, Item
from trayagg.core.policy.anonymous import anonymous_case
from trayagg.ipc.protocol import Correction
from trayagg.system.app_profiles import load_corrections, save_corrections


@dataclass
class Corrector:
    _reader: Reader
    _config_folder: Path

    def made(self, item: Item) -> list[Correction]:
        said = self._reader.corrections
        return [each for each in get_args(Correction) if said & _lines(item, each)]

    def correct(self, item: Item, correction: Correction, *, on: bool) -> None:
        lines = _lines(item, correction, self._parts(item, correction) if on else None)
        if not lines:
            raise TrayaggError(E_("it has no stored words by which to know others like it"))
        try:
            said = load_corrections(self._config_folder)  # the user may have edited the file
            said = said | lines if on else said - lines
            save_corrections(self._config_folder, said)
        except OSError as error:
            raise TrayaggError(
                E_("the correction could not be saved: {strerror}").format(strerror=error.strerror)
            ) from None
        self._reader.corrections = said

    def case(self, item: Item) -> str:
        return json.dumps(anonymous_case(item, self._reader.vocabulary), ensure_ascii=False)

    def _parts(self, item: Item, correction: Correction) -> tuple[str, ...]:
        """What a later notification must share with this one."""
        if correction == "no-chat":
            # A browser, or an app that is known for chat, also sends real messages.
            known = self._reader.sources.profiles.named([item.meaning.app])
            return ("title",) if known else ("app",)
        if item.notification.body == NOT_KEPT:
            return ()
        if correction == "no-code":
            return ("text",)  # any less would unmask the sender's real codes
        # The title of a message is a person, and not all that they write is urgent.
        written = item.meaning.kind in WRITTEN and item.notification.body
        return ("body",) if written else ("title", "body")


def _lines(item: Item, correction: Correction, parts: tuple[str, ...] | None = None) -> set[str]:
    known = digests(item.meaning.app, item.notification)
    return {f"{correction} {known[part]}" for part in known if parts is None or part in parts}
