"""The examples in the manual work, and its links lead somewhere."""

import re
import shlex
import tomllib
from pathlib import Path

import click
import pytest

from tests.support.app import App
from trayagg.cli import main
from trayagg.core.settings import schema
from trayagg.core.settings.tables import Settings

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(language, pages=PAGES):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in pages for block in pattern.findall(page.read_text())]


def command_lines():
    lines = (line for block in blocks("sh") for line in block.splitlines())
    pattern = re.compile(r"(?:trayagg|scripts/run)\b([^|>#\[]*)")
    return sorted({found[1].strip() for line in lines if (found := pattern.match(line))})


@pytest.mark.parametrize("example", blocks("toml", [p for p in PAGES if p.stem != "senders"]))
def test_settings_examples_are_valid(example):
    assert schema.load(Settings, tomllib.loads(example)) != Settings()


@pytest.mark.parametrize("line", command_lines())
def test_commands_and_their_options_exist(line):
    command, words = main, shlex.split(line)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        command = command.get_command(click.Context(command), words.pop(0))
    assert command
    command.make_parser(click.Context(command)).parse_args(words)


def test_the_worked_example_gives_what_it_shows():
    page = [ROOT / "docs/clustering.md"]
    (recording,), (session,) = blocks("jsonl", page), blocks("console", page)
    with App() as app:
        app.env["TZ"] = "UTC"
        assert app.run("replay", "-", input=recording).stdout == session.partition("\n")[2]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
