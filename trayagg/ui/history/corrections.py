"""Telling trayagg that it misread the selected group's newest notification."""

from functools import partial

from PySide6.QtWidgets import QMenu

from trayagg.core.language import N_, _
from trayagg.core.model.notification import URGENT, WRITTEN, Kind
from trayagg.ipc.protocol import Correct, Correction, GetCase, GetCorrections
from trayagg.ui.history.groups import GroupList
from trayagg.ui.widgets import clipboard
from trayagg.ui.widgets.menus import add_entry
from trayagg.ui.widgets.window import Window

# The entry, the kinds of which it can be said, and what follows from it.
_CHOICES: dict[Correction, tuple[str, frozenset[Kind], str]] = {
    "urgent": (
        N_("This is urgent"),
        frozenset(Kind) - URGENT,
        N_("From now on, ones worded like this show at once"),
    ),
    "no-code": (
        N_("This is not a code"),
        frozenset({Kind.CODE}),
        N_("From now on, ones worded like this keep their digits"),
    ),
    "no-chat": (
        N_("Not a chat"),
        WRITTEN - {Kind.MAIL},
        N_("From now on, ones like this are not taken for messages"),
    ),
}


class CorrectionMenu(QMenu):
    def __init__(self, window: Window, groups: GroupList) -> None:
        super().__init__(_("Misread"), window)
        self._link, self._window, self._groups = window.link, window, groups
        self._item = 0
        self._entries = {
            correction: add_entry(self, _(text), partial(self._toggle, correction))
            for correction, (text, _kinds, _effect) in _CHOICES.items()
        }
        for entry in self._entries.values():
            entry.setCheckable(True)
        self.addSeparator()
        add_entry(self, _("Copy for a bug report"), self._copy)
        self.aboutToShow.connect(self._ask)

    def _ask(self) -> None:
        for group in self._groups.selected[:1]:
            self._item, kind = group.newest.id, group.newest.meaning.kind
            self._show(kind, [])
            self._link.ask(GetCorrections(self._item), partial(self._show, kind))

    def _show(self, kind: Kind, made: list[Correction]) -> None:
        for correction, entry in self._entries.items():
            entry.setChecked(correction in made)
            entry.setEnabled(correction in made or kind in _CHOICES[correction][1])

    def _toggle(self, correction: Correction) -> None:
        on = self._entries[correction].isChecked()
        text = _(_CHOICES[correction][2]) if on else _("The correction is taken back")
        undo = partial(self._link.ask, Correct(self._item, correction, not on))
        say = self._window.message_bar.say
        self._link.ask(Correct(self._item, correction, on), lambda _none: say(text, undo))

    def _copy(self) -> None:
        def copied(case: str) -> None:
            clipboard.copy(case)
            text = _("Copied with names and digits replaced. Read it before you send it.")
            self._window.message_bar.say(text)

        self._link.ask(GetCase(self._item), copied)
