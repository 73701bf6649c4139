"""Reads the English out of the source, and reads and writes gettext's files."""

import copy
import re
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from trayagg.core.language import PROBLEM

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "resources" / "locale"
TEMPLATE = FOLDER / "trayagg.pot"
_WORDS = {"_": None, "N_": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
_HEADER = "# trayagg's words. docs/translating.md says how to work on this file."
# They would change with every update, or hold nothing but an example.
_NOISE = re.compile(
    r'^"(POT?-\w+-Date|Report-Msgid-Bugs-To|Language-Team|Generated-By):.*\n', re.MULTILINE
)


def languages():
    return sorted(path.stem for path in FOLDER.glob("*.po"))


def path_of(language):
    return FOLDER / f"{language}.po"


def extract():
    template = Catalog(project="trayagg", header_comment=_HEADER, fuzzy=False)
    for path in sorted((ROOT / "trayagg").rglob("*.py")):
        place = [(path.relative_to(ROOT).as_posix(), None)]
        for keywords, usual in ((_WORDS, None), ({"E_": None}, PROBLEM)):
            found = extract_from_file("python", path, keywords, ["Translators:"], None, True)
            for _, english, comments, context in found:
                template.add(english, None, place, (), comments, context=context or usual)
    return template


def read(language):
    with path_of(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def updated(language, template):
    if path_of(language).exists():
        catalog = read(language)
    else:
        catalog = Catalog(language, project="trayagg", header_comment=_HEADER, fuzzy=False)
    catalog.update(copy.deepcopy(template), no_fuzzy_matching=True)  # it keeps the messages
    return catalog


def write(catalog, path):
    with path.open("wb") as file:
        write_po(file, catalog, width=10_000, ignore_obsolete=True, include_lineno=False)
    text = _NOISE.sub("", path.read_text("utf-8")).replace("trayagg VERSION", "trayagg")
    path.write_text(text.rstrip() + "\n", "utf-8", newline="\n")
