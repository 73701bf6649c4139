"""Writes the reference pages from the code's own definitions: `python -m scripts.reference`."""

from pathlib import Path

from scripts.reference import commands, man, settings

ROOT = Path(__file__).parents[2]
# What stands above this line in a page is written by hand.
MARK = "<!-- The rest of this page is written by `python -m scripts.reference`. -->"


def current_pages() -> dict[Path, str]:
    pages = {ROOT / "packaging/trayagg.1": man.page()}
    for name, text in (("commands.md", commands.markdown()), ("settings.md", settings.markdown())):
        path = ROOT / "docs" / name
        introduction = path.read_text("utf-8").partition(MARK)[0]
        pages[path] = f"{introduction}{MARK}\n\n{text}\n"
    return pages
