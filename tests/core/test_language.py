import gettext
import io
import subprocess
import sys
from pathlib import Path

import pytest
from babel.lists import format_list
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from msgspec.structs import replace

from tests.support.timeline import item
from trayagg.core import language
from trayagg.core.engine.engine import Engine
from trayagg.core.model.effects import Cause, Reason, State
from trayagg.core.model.notification import NOT_KEPT
from trayagg.core.model.toast import Hold, Traits
from trayagg.core.settings.tables import Settings
from trayagg.core.toasts import summaries
from trayagg.core.toasts.compose import compose
from trayagg.history.rows import Group, Record

CHAT = [item(n, 0, f"{name}: hi") for n, name in enumerate(("Ana", "Ben", "Cy"), 1)]


@pytest.fixture
def polish():
    """It has three plural forms."""
    catalogue = Catalog("pl", fuzzy=False)
    catalogue.add("{who} in {place}", "{who} na {place}")
    catalogue.add("Snooze", "Drzemka")
    catalogue.add("combined", "połączone")
    catalogue.add("pause", "pauza")
    catalogue.add(NOT_KEPT, "(nie zachowano)")
    forms = "{count} minuta", "{count} minuty", "{count} minut"
    catalogue.add(("{count} minute", "{count} minutes"), forms)
    write_mo(compiled := io.BytesIO(), catalogue)
    language.install(gettext.GNUTranslations(io.BytesIO(compiled.getvalue())))
    yield
    language.install(gettext.NullTranslations())


def test_a_toast_follows_the_catalogue(polish):
    toast = compose(1, CHAT, 0, Traits(buttons=3)).content
    assert toast.summary == "Ana, Ben i Cy na #general"
    assert [label for _, label in toast.actions] == ["Open", "Drzemka", "Mute"]
    assert [summaries.span(60 * n) for n in (1, 3, 5)] == ["1 minuta", "3 minuty", "5 minut"]


def test_a_private_message_is_stored_in_english_and_shown_in_the_language(polish):
    private = [replace(each, meaning=replace(each.meaning, private=True)) for each in CHAT]
    stored = list(map(Engine(Settings(), 0).storable, private))
    assert stored[0].notification.body == "(text not kept)"
    assert compose(1, stored[:1], 0, Traits()).content.body == "(nie zachowano)"
    assert compose(1, stored, 0, Traits()).content.body.endswith("(nie zachowano)")


def test_json_stays_english(polish):
    record = Record(CHAT[0], 1, State.COMBINED, Cause(Hold.PAUSE))
    group = Group(1, "chat", 3, 3, ("Ana", "Ben", "Cy"), CHAT[-1], None, False, None)
    assert record.as_json()["outcome"] == "combined, held by pause"
    assert group.as_json([])["summary"] == "Ana, Ben and Cy in #general"
    assert record.outcome == "połączone, held by pauza"


def test_names_in_a_list_stay_text():
    assert language.listed(["{0}", "{1}", "%s {"]) == "{0}, {1} and %s {"


@pytest.mark.parametrize("count", range(5))
def test_an_english_list_is_as_babel_has_it(count):
    names = ["Ana", "Ben", "Cy", "Di"][:count]
    assert language.listed(names) == format_list(names, locale="en_GB")


def test_no_hold_has_the_code_of_a_reason():
    assert {hold.value for hold in Hold}.isdisjoint(reason.value for reason in Reason)


def test_the_words_can_be_extracted(tmp_path):
    source, template = Path(language.__file__).parent, tmp_path / "trayagg.pot"
    pybabel = sys.executable, "-m", "babel.messages.frontend"
    subprocess.run([*pybabel, "-q", "extract", "-o", template, source], check=True)
    with template.open("rb") as file:
        found = {message.id for message in read_po(file)}
    assert found >= {
        "Copy code",
        "held for the digest by rule {number}",
        "the locked screen",
        ("{count} notification", "{count} notifications"),
        ("{who} liked your post", "{who} liked your post"),
    }
