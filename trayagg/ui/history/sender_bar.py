"""The sender's own buttons and the reply box, under the selected group."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QSizePolicy, QWidget

from trayagg.core.language import _
from trayagg.core.model.notification import DEFAULT_ACTION, REPLY_ACTION, Action
from trayagg.core.model.text import cut
from trayagg.history.rows import Group
from trayagg.ipc.protocol import Act, IsLive, SendReply
from trayagg.ui.client.background import ignore
from trayagg.ui.style.words import literal
from trayagg.ui.widgets.activation import activation_token
from trayagg.ui.widgets.controls import button, tool
from trayagg.ui.widgets.layout import STRETCH, column, divider, frame, refill, row
from trayagg.ui.widgets.menus import add_entry
from trayagg.ui.widgets.window import Window

_MOST_BUTTONS = 3


class SenderBar(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._link = window, window.link
        self._group: Group | None = None
        self._offered: tuple[int, tuple[Action, ...]] = 0, ()
        self._drafts: dict[int, str] = {}
        self.reply = QLineEdit(placeholderText=_("Write a reply"))
        self.reply.setAccessibleName(_("Reply"))
        self.reply.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.reply.returnPressed.connect(self._send_reply)
        self._reply_bar = frame(row(self.reply, button(_("Send"), self._send_reply, "primary")))
        self._buttons = row()
        self._button_bar = frame(row(frame(self._buttons), STRETCH))
        controls = column(self._button_bar, self._reply_bar, margins=(18, 12, 18, 12))
        self.setLayout(column(divider(), controls, gap=0))
        self._offer(0, ())

    def set_group(self, group: Group | None) -> None:
        earlier, self._group = self._group, group
        if (earlier and earlier.id) != (group and group.id):
            if earlier and self.reply.text():
                self._drafts[earlier.id] = self.reply.text()
            self.reply.setText(self._drafts.pop(group.id, "") if group else "")
            self._offer(0, ())
        if group and not group.folded:
            self._link.ask(IsLive(group.newest.id), partial(self._found_live, group), ignore)

    def start_reply(self) -> None:
        """The box opens before the service has answered, or what is typed would be shortcuts."""
        if not (group := self._group):
            return
        newest, (known, _actions) = group.newest, self._offered
        takes_one = not group.folded and REPLY_ACTION in dict(newest.notification.actions)
        if takes_one and known != newest.id:
            self._offer(newest.id, newest.notification.actions)
        if self._reply_bar.isVisible():
            self.reply.setFocus()
            return
        if takes_one:
            text = _("{app} can no longer take a reply here. Open it to answer.")
        else:
            text = _("{app} takes no reply here. Open it to answer.")
        self._window.message_bar.say(text.format(app=cut(newest.meaning.app_name, 40)))

    def _found_live(self, group: Group, live: bool) -> None:
        if self._group and self._group.id == group.id:
            self._offer(group.newest.id, group.newest.notification.actions if live else ())

    def _offer(self, item: int, actions: tuple[Action, ...]) -> None:
        theirs = {key: text for key, text in actions if key != DEFAULT_ACTION}
        # A reply that is being written stays, even if it can no longer be sent.
        writing = bool(self.reply.text()) or bool(item and self.reply.hasFocus())
        replies = theirs.pop(REPLY_ACTION, None) is not None or writing
        self._reply_bar.setVisible(replies)
        self._button_bar.setVisible(bool(theirs))
        self.setHidden(not (replies or theirs))
        earlier, self._offered = self._offered[1], (item, actions)
        if actions != earlier:
            refill(self._buttons, *self._make_buttons(list(theirs.items())))

    def _make_buttons(self, actions: list[Action]) -> list[QWidget]:
        first, rest = actions[:_MOST_BUTTONS], actions[_MOST_BUTTONS:]
        made: list[QWidget] = [
            button(cut(text, 20), partial(self._act, key)) for key, text in first
        ]
        if rest:
            made.append(more := tool("menu", _("More of its buttons")))
            more.setMenu(menu := QMenu(more))
            for key, text in rest:
                add_entry(menu, literal(cut(text, 60)), partial(self._act, key))
        return made

    def _act(self, key: str) -> None:
        self._link.ask(
            Act(self._offered[0], key, activation_token()),
            lambda _done: self.set_group(self._group),
        )

    def _send_reply(self) -> None:
        if not (self._group and (text := self.reply.text().strip())):
            return
        group = self._group

        def failed(problem: str) -> None:
            if self._group and self._group.id == group.id:
                self.reply.setText(text)
            else:
                self._drafts[group.id] = text
            self._window.complain(problem)

        def sent(_done: None) -> None:
            self._window.message_bar.say(_("Reply sent"))

        self.reply.clear()
        self._link.ask(SendReply(group.newest.id, text), sent, failed)
