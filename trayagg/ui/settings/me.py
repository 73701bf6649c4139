"""The user's names, people and words."""

from trayagg.core.language import _
from trayagg.core.settings.tables import Me
from trayagg.system.user_names import with_names
from trayagg.ui.client.preferences import Preferences
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.widgets.controls import label
from trayagg.ui.widgets.fields import SettingsForm, Several, Text
from trayagg.ui.widgets.while_shown import WhileShown

_WIDTH = 280
_MOST_SUGGESTED = 5000


class MeForm(SettingsForm):
    """Names and people, which the first start asks for too."""

    def __init__(self, preferences: Preferences, width: int) -> None:
        super().__init__(Me)
        self._preferences = preferences
        self.names = Several(_("Sam Ward, samw"), width)
        self.people = Several(_("Maria Keller, maria"), width)
        self.add("names", _("My names"), self.names, _("A mention of one shows at once."))
        self.add("people", _("My people"), self.people, _("They are not delayed, in any app."))

    def refresh(self) -> None:
        self.show(with_names(self._preferences.settings).me)

    def save(self, key: str, value: object) -> None:
        # Names that were not changed go on following the account.
        if key != "names" or value != list(with_names(self._preferences.settings).me.names or ()):
            self._preferences.adjust("me", **{key: value})


class MePage(SettingsPage):
    def build(self) -> None:
        self.form = form = MeForm(self.preferences, _WIDTH)
        help = _("A message with one of them shows at once.")
        form.add("words", _("My words"), Several(_("outage, invoice"), _WIDTH), help)
        help = _("For this long after I open a thread, its next message shows at once. 0 is off.")
        form.add("live", _("Answers come at once for"), Text(), help)
        form.on_edit(form.save)
        more = _(
            "Put commas between them. A person's name must be whole, as the app shows it, so add"
            " each name that they go by. Whether they also interrupt a pause or the night is"
            " chosen under Quiet hours."
        )
        about = _("What is meant for you is not delayed, and comes through a mute.")
        self.lay_out(_("For me"), about, form.card(), label(more, "muted", 0.92))
        WhileShown(self, self._fetch)

    def refresh(self) -> None:
        self.form.refresh()

    def _fetch(self) -> None:
        self.lookup.ask(lambda history: history.recent_people(_MOST_SUGGESTED), self._found)

    def _found(self, people: list[str]) -> None:
        for editor in (self.form.names, self.form.people):
            editor.suggest(people)
