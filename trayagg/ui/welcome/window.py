"""The first start: why notifications now wait, and the few choices that matter at once."""

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtWidgets import QSystemTrayIcon

from trayagg.core.language import N_, _
from trayagg.core.settings.tables import RuleAction
from trayagg.core.toasts.summaries import span
from trayagg.ipc.protocol import ShowSample
from trayagg.ui.client.link import Link
from trayagg.ui.client.preferences import Preferences
from trayagg.ui.settings.general import Autostart, DesktopCard, portal_rows
from trayagg.ui.settings.me import MeForm
from trayagg.ui.settings.rule_words import whole_app, with_app_rule
from trayagg.ui.style.pictures import OWN_FACE
from trayagg.ui.style.theme import scaled
from trayagg.ui.welcome.burst import Burst
from trayagg.ui.widgets.controls import Portrait, button, label
from trayagg.ui.widgets.fields import LONG, SettingRow, Several, Switch
from trayagg.ui.widgets.layout import STRETCH, card, column, divider, frame, row, scrolled
from trayagg.ui.widgets.while_shown import WhileShown
from trayagg.ui.widgets.window import Window

_WIDTH = 660
_WAITING = N_(
    "Notifications now wait about {time}, so that a burst becomes one toast. An app's"
    " own sound may come before its toast. Calls, codes and alarms never wait."
)
_AFTER_SETUP = N_(
    "After the steps below, notifications wait about {time}, so that a burst becomes one toast."
    " Calls, codes and alarms never wait. If you stop using trayagg, undo these steps."
)
_NO_TRAY = N_("This desktop shows no tray icon, so open trayagg from its launcher.")


class Welcome(Window):
    def __init__(self, link: Link, preferences: Preferences) -> None:
        super().__init__(link, preferences, _("Welcome to trayagg"), QSize(_WIDTH, 600))
        self.setFixedSize(scaled(_WIDTH), self.height())  # which tiling window managers let float
        self._fitted = 0
        self.explanation, self.burst = label(), Burst()
        self.burst.over.connect(lambda: link.ask(ShowSample()))
        self.autostart = Autostart(link)
        help = _("What follows a quiet spell is not delayed. The rest still waits.")
        self.quick = SettingRow(_("Show first messages at once"), help, Switch())
        self.quick.editor.edited.connect(self._switch_preset)
        self.me = MeForm(preferences, LONG)
        self.me.on_edit(self.me.save)
        help = _("They still wait during a pause or the night.")
        self.at_once = SettingRow(
            _("Apps that are never delayed"), help, Several(_("Signal, Calendar"), LONG)
        )
        self.at_once.editor.edited.connect(self._set_apps)
        self.desktop = DesktopCard(link, preferences)
        self.desktop.steps.resized.connect(self._show)
        heading = column(
            label(_("trayagg is on"), "", 1.6, bold=True),
            label(_("Fewer interruptions, and nothing is lost."), "muted"),
            gap=0,
        )
        self._content = frame(
            column(
                row(Portrait(52, OWN_FACE), heading, gap=14),
                self.explanation,
                self.burst,
                self.desktop,
                card(
                    *self.me.fields.values(),
                    self.at_once,
                    self.quick,
                    self.autostart,
                    *portal_rows(),
                ),
                STRETCH,
                gap=12,
                margins=(24, 16, 24, 10),
            )
        )
        self.sample = button(_("Play a sample burst"), self.burst.play, icon="play")
        self.done = button(_("Done"), self.close, "primary")
        self._buttons = row(self.sample, STRETCH, self.done, margins=(24, 12, 24, 12))
        self.setLayout(column(scrolled(self._content), divider(), self._buttons, gap=0))
        self.bind("Esc", self.close)
        self._show()
        self.done.setFocus(Qt.FocusReason.OtherFocusReason)
        WhileShown(self, self._show, preferences.changed, link.status_changed)

    @property
    def _apps(self) -> list[str]:
        rules = self.preferences.settings.rules
        undelayed = (
            each for each in rules if each.action is RuleAction.UNDELAYED and not each.until
        )
        return list(filter(None, map(whole_app, undelayed)))

    def _show(self) -> None:
        timing, status = self.preferences.settings.timing, self.link.status
        no_tray = "" if QSystemTrayIcon.isSystemTrayAvailable() else f" {_(_NO_TRAY)}"
        told = _AFTER_SETUP if status and status.mode == "poll" else _WAITING
        self.explanation.setText(_(told).format(time=span(timing.resolved.window)) + no_tray)
        self.quick.editor.set_value(timing.preset == "quick")
        self.me.refresh()
        self.at_once.editor.set_value(self._apps)
        self.desktop.setVisible(bool(status and status.mode in ("inhibit", "watch", "poll")))
        QTimer.singleShot(0, self, self._fit)  # once the layout has heard of these changes

    def _fit(self) -> None:
        height = self._content.heightForWidth(self.width()) + self._buttons.sizeHint().height() + 4
        height = min(height, self.screen().availableSize().height() - 60)
        if height != self._fitted:
            self._fitted = height
            self.setFixedSize(scaled(_WIDTH), height)
            box = QRect(0, 0, _WIDTH, height)
            box.moveCenter(self.screen().availableGeometry().center())
            self.setGeometry(box)

    def _switch_preset(self) -> None:
        self.preferences.adjust("timing", preset="quick" if self.quick.editor.value() else None)

    def _set_apps(self) -> None:
        wanted, rules = self.at_once.editor.value(), list(self.preferences.settings.rules)
        for app in self._apps:
            if app not in wanted:
                rules = with_app_rule(rules, [app], action=None)
        for app in wanted:
            rules = with_app_rule(rules, [app], action=RuleAction.UNDELAYED)
        self.preferences.set_rules(rules)
