"""The files in resources/locale. A word that they lack fails nothing here."""

import json
import re
from contextlib import contextmanager
from gettext import NullTranslations

import pytest

from scripts.translations import checks, files
from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from trayagg.core import language
from trayagg.core.model.notification import Item, Kind, Meaning, Notification
from trayagg.core.toasts import summaries
from trayagg.system import locales

EVERY_LANGUAGE = pytest.mark.parametrize("name", files.languages())


@contextmanager
def speaking(name):
    language.install(locales.translations([name]))
    try:
        yield
    finally:
        language.install(NullTranslations())


def test_the_promised_languages_have_a_file():
    promised = "cs da de es fi fr it ja ko nb nl pl pt ru sv tr uk zh_CN zh_TW"
    assert set(promised.split()) <= set(files.languages())


@EVERY_LANGUAGE
def test_placeholders_and_plural_forms_are_right(name):
    assert list(checks.faults(files.path_of(name))) == []


@EVERY_LANGUAGE
def test_we_read_what_babel_reads(name):
    theirs = {
        (each.context or "", each.id[0] if each.pluralizable else each.id): (
            tuple(each.string) if each.pluralizable else (each.string,)
        )
        for each in files.read(name)
        if each.id and any(each.string) and not each.fuzzy
    }
    ours = locales.translations([name]).entries
    assert {key: forms for key, forms in ours.items() if key[1]} == theirs


@EVERY_LANGUAGE
def test_each_problem_is_recognised_once_it_is_filled_in(name):
    def filled(text):
        return re.sub(r"(?<!\{)\{(\w+)[^{}]*\}", r"<\1>", text).format()

    with speaking(name):
        for each in files.read(name):
            if each.context == language.PROBLEM and each.string and not each.fuzzy:
                assert language.translated(filled(each.id)) == filled(each.string)


@pytest.mark.parametrize(
    ("forms", "fault"),
    [
        (("{count} a", "{count} b", "{count} c"), None),
        (("{count} a", "{count} b"), "needs 3 plural forms"),
        (("one a", "{count} b", "{count} c"), "lacks {count}"),
        (("{count} a", "{count} {n}", "{count} c"), "has the unknown {n}"),
        (("{count} a", "{count", "{count} c"), "has a stray brace"),
    ],
)
def test_the_check_finds_faults(tmp_path, forms, fault):
    header = files.path_of("ru").read_text("utf-8").partition("\n\n")[0]
    entry = 'msgid "{count} day"\nmsgid_plural "{count} days"\n'
    entry += "".join(f'msgstr[{number}] "{form}"\n' for number, form in enumerate(forms))
    (path := tmp_path / "ru.po").write_text(f"{header}\n\n{entry}", "utf-8")
    assert list(checks.faults(path)) == ([f"'{{count}} day' {fault}"] if fault else [])


def test_a_new_language_starts_empty_whatever_was_updated_before():
    template = files.extract()
    for message in files.updated("de", template):
        message.string = "x" if message.id else message.string
    counts = checks.coverage(files.updated("hu", template), template)
    assert all(done == 0 < total for done, total in counts.values())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ru", ["1 сообщение", "3 сообщения", "11 сообщений", "21 сообщение"]),
        ("cs", ["1 zpráva", "3 zprávy", "11 zpráv", "21 zpráv"]),
        ("ja", ["1件のメッセージ", "3件のメッセージ", "11件のメッセージ", "21件のメッセージ"]),
    ],
)
def test_plurals(name, expected):
    with speaking(name):
        assert [summaries.counted(count, "message") for count in (1, 3, 11, 21)] == expected


@pytest.mark.parametrize(
    ("name", "title", "expected"),
    [
        ("en", "Ana liked your photo", "Ana and 4 others liked your photo"),
        ("en", "Ana hat dein Foto geteilt", "Ana hat dein Foto geteilt (and 4 others)"),
        ("de", "Ana liked your photo", "Ana liked your photo (und 4 weitere)"),
        ("de", "Ana liked your post", "Ana und 4 weitere mögen deinen Beitrag"),
        ("de", "Ana gefällt dein Beitrag", "Ana und 4 weitere mögen deinen Beitrag"),
        ("ja", "Ana liked your post", "Ana、他4人が投稿にいいねしました"),
    ],
)
def test_a_crowd_is_put_only_into_a_sentence_of_its_own_language(name, title, expected):
    meaning = Meaning("social", "Social", kind=Kind.LIKE, thread="post", actor="Ana")
    with speaking(name):
        item = Item(1, 0, Notification("Social", "", title), meaning)
        assert summaries.headline(item, 5, ["Ana", "Ben", "Cy"], 5) == expected


def test_toasts_are_german_while_json_and_the_log_stay_english():
    with Desktop("dunst") as desktop, App(desktop.env | {"LANGUAGE": "de"}) as app:
        toasts, client = desktop.recorder().toasts, desktop.client()
        app.start()
        app.run("pause")
        for who in ("Ana", "Ben", "Cy", "Dee", "Eli"):
            client.notify("#general", f"{who}: Hallo", app="Slack")
        assert json.loads(app.run("status", "--json").stdout)["held_by"] == ["pause"]
        app.run("resume")
        app.run("flush")
        wait_for(lambda: any("5 Benachrichtigungen" in each.summary for each in toasts))
        assert '"outcome":"combined' in app.run("export", "--format", "jsonl").stdout

        app.configure("[timing]\nwindoww = 5")
        english = 'unknown key; did you mean "window"?'
        assert english in json.loads(app.run("status", "--json").stdout)["troubles"]["settings"]
        body = wait_for(lambda: [each.body for each in toasts if "Aufmerksamkeit" in each.summary])
        assert "unbekannter Schlüssel; meintest du" in body[0]
        assert body[0].endswith("Die letzten gültigen Einstellungen bleiben in Kraft.")
        assert english in app.output()
