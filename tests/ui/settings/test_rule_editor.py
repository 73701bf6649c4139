import tomllib

import pytest

from tests.ui import made_up
from tests.ui.rig import dialog, enter, pick, press, texts, until
from trayagg.core.settings import schema
from trayagg.core.settings.tables import Overrides, Rule

EVERYTHING = r"""
[[rule]]
app = ["slack", { pattern = '^zul' }]  # at work
thread.id = "#builds"
actor = "Ruiz, Ana"
kind = ["message", "call"]
urgency = "critical"
direct = false
text = "two\nlines"
title.pattern = ' spaces\d '
body.words = ["a", "b c"]
from = "9am"
to = "17:00:30"
days = "mon-wed"
not = { actor = ["Ben", "Cy"], text.words = "x", direct = true, days = "tue" }
action = "cluster"
window = "5m"
history = false
hide_text = false
sound = "~/My sounds/ping.wav"
command = ["sh", "-c", "echo \"$TRAYAGG_BODY\" | tee 'it''s'", ""]
until = 2099-01-01T00:00:00
"""


def edit_first(rig, settings):
    press(rig.start(settings).page("rules"), "Edit…")
    return dialog(rig.windows.settings)


@pytest.mark.parametrize("action", ["cluster", "now"])
def test_editing_a_rule_loses_nothing(rig, action):
    editor = edit_first(rig, EVERYTHING.replace("cluster", action))
    (before,) = rig.saved("rule")
    enter(editor.form.fields["note"].editor, "Mine")
    press(editor, "Save")
    until(lambda: rig.saved("rule") == [before | {"note": "Mine"}])
    assert "# at work" in rig.app.paths.config.read_text()


def test_conditions_are_added_tried_and_removed(rig):
    with made_up.Writer(rig.app.paths) as writer:
        made_up.ordinary_day(writer)
    editor = edit_first(rig, '[[rule]]\napp = "chat"\nhide_text = true')
    until(lambda: editor.found.text() == "Matches 16 of the latest 522")
    press(editor, "Add a condition")
    line = editor.conditions.rows[1]
    pick(line.subject, "From")
    pick(line.test, "misses the pattern")
    enter(line.editors["actor"], "^(ana")
    assert editor.found.text() == "The rule is not complete yet"
    press(editor, "Save")
    assert editor.isVisible() and "missing )" in line.problem.text()
    enter(line.editors["actor"], "^(ana)")
    assert editor.found.text() == "Matches 13 of the latest 522"
    press(editor.conditions.rows[0], "Remove this condition")
    enter(editor.form.fields["command"].editor, "logger 'a b' | c")
    press(editor, "Save")
    assert "needs no shell" in texts(editor) and not line.problem.text()
    enter(editor.form.fields["command"].editor, "logger 'a b'")
    press(editor, "Save")
    saved = {"not": {"actor": {"pattern": "^(ana)"}}, "hide_text": True}
    until(lambda: rig.saved("rule") == [saved | {"command": ["logger", "a b"]}])


def test_a_second_time_is_refused_and_not_dropped(rig):
    editor = edit_first(rig, '[[rule]]\ndays = "mon"\naction = "silent"')
    press(editor, "Add a condition")
    line = editor.conditions.rows[1]
    pick(line.subject, "Time")
    enter(line.editors["days"], "tue")
    press(editor, "Save")
    assert editor.isVisible() and "only one line like this" in line.problem.text()


def test_every_key_of_a_rule_is_in_that_example_or_is_timing():
    tried = {*tomllib.loads(EVERYTHING)["rule"][0], *schema.declared(Overrides), "note"}
    assert tried == set(schema.declared(Rule))
