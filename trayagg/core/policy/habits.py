"""Learned quiet: noticing the apps and threads whose toasts are only ever dismissed."""

from msgspec import Struct

from trayagg.core.language import _, ngettext
from trayagg.core.model.notification import URGENT
from trayagg.core.model.toast import VisibleToast
from trayagg.core.policy.matching import just_thread
from trayagg.core.settings.tables import Rule, RuleAction

THREAD_DISMISSALS, APP_DISMISSALS = 8, 15


class Habit(Struct, frozen=True):
    """How many toasts of an app, or of one thread of it, were dismissed since one was opened."""

    app: str
    thread: str  # empty for the whole app
    name: str
    dismissed: int = 0

    @property
    def ignored(self) -> bool:
        return self.dismissed >= (THREAD_DISMISSALS if self.thread else APP_DISMISSALS)

    @property
    def evidence(self) -> str:
        return ngettext(
            "You dismissed the last {count} toast from {name} and opened none.",
            "You dismissed the last {count} toasts from {name} and opened none.",
            self.dismissed,
        ).format(count=self.dismissed, name=self.name)

    @property
    def rule(self) -> Rule:
        app, thread = (
            (None, just_thread(self.app, self.thread)) if self.thread else (self.app, None)
        )
        return Rule(app=app, thread=thread, action=RuleAction.DIGEST, note=self.evidence)


def subjects(shown: VisibleToast) -> list[Habit]:
    """Whose habits a toast's fate tells of, the narrowest first."""
    meaning = shown.lead.meaning
    several_apps = any(item.meaning.app != meaning.app for item in shown.items)
    if (
        shown.opens_history
        or shown.digest
        or several_apps
        or meaning.kind in URGENT
        or meaning.for_me
    ):
        return []
    app = Habit(meaning.app, "", meaning.app_name)
    if shown.one_topic and meaning.thread and (name := meaning.place or meaning.actor):
        return [
            Habit(
                meaning.app,
                meaning.thread,
                _("{name} in {app}").format(name=name, app=meaning.app_name),
            ),
            app,
        ]
    return [app]
