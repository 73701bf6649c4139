import re
import tomllib

import pytest

from scripts.reference import ROOT, current_pages
from scripts.reference.commands import commands
from tests.support.app import App
from trayagg.core.settings import schema
from trayagg.core.settings.tables import Settings

PAGES = current_pages()
COMMANDS = (ROOT / "docs/commands.md").read_text("utf-8")


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1]


def documented_fields():
    rows = COMMANDS.partition("| Command | A line for | Fields |\n")[2].partition("\n\n")[0]
    cells = ([re.findall("`(.+?)`", cell) for cell in row.split("|")] for row in rows.split("\n"))
    return {command: set(row[3]) for row in cells for command in row[1]}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_page_is_current(path):
    assert path.read_text("utf-8") == PAGES[path], "run `python -m scripts.reference`"


def test_the_example_settings_are_valid():
    text = example((ROOT / "docs/settings.md").read_text("utf-8"), "toml")
    assert len(schema.load(Settings, tomllib.loads(text)).rules) == 2


def test_every_command_has_its_fields_documented():
    documented = {re.sub(" (FILE|--.*)", "", command) for command in documented_fields()}
    assert documented == {command.name for command in commands()} - {"run"}


def test_commands_print_the_documented_fields(tmp_path):
    fields = documented_fields()
    recording = tmp_path / "recording.jsonl"
    recording.write_text(example(COMMANDS, "json"))
    with App() as app:
        app.start()
        app.run("send", "Ana", "Hello")
        assert [toast["lines"] for toast in app.json("replay", recording)] == [[1, 2]]
        for command in (
            *("flush", "status", "history", "history --items", "export", "stats", "preview"),
            *("doctor", "replay FILE", "explain FILE", "export FILE"),
        ):
            words = [recording if word == "FILE" else word for word in command.split()]
            assert set(app.json(*words, check=False)[0]) == fields[command], command
