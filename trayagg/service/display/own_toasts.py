"""Toasts in which trayagg speaks for itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from trayagg.core.engine.engine import Engine
from trayagg.core.language import _, translated
from trayagg.core.model.notification import DEFAULT_ACTION, Notification
from trayagg.core.model.recent import remember
from trayagg.core.model.toast import Toast
from trayagg.core.toasts.compose import OWN_ICON, OWN_NAME
from trayagg.ipc.protocol import OpenPage, PageName
from trayagg.service.display.presenter import Presenter

_MOST = 20


class Button(NamedTuple):
    key: str
    label: str
    press: Callable[[], object]


@dataclass
class OwnToasts:
    _engine: Engine
    _presenter: Presenter
    _tell_tray: Callable[[OpenPage], object]
    _buttons: dict[int, list[Button]] = field(default_factory=dict)

    def show(
        self, summary: str, body: str, *buttons: Button, opens: PageName = PageName.HISTORY
    ) -> None:
        click = Button(DEFAULT_ACTION, _("Open"), lambda: self._tell_tray(OpenPage(opens)))
        drawn = [click, *buttons[: self._engine.traits.buttons]]
        actions = tuple((each.key, each.label) for each in drawn)
        content = Notification(OWN_NAME, OWN_ICON, summary, body, actions=actions)
        remember(self._buttons, self.draw(content, silent=True), drawn, _MOST)

    def draw(
        self, content: Notification, *, silent: bool = False, recorded: Sequence[int] = ()
    ) -> int:
        toast = Toast(self._engine.new_toast_id(), content, silent=silent)
        self._presenter.draw(toast, recorded=recorded)
        return toast.id

    def warn(self, text: str) -> None:
        self.show(_("trayagg needs your attention"), translated(text))

    def acted(self, toast_id: int, key: str) -> None:
        for button in self._buttons.pop(toast_id, ()):
            if button.key == key:
                self._presenter.hide(toast_id)
                button.press()
