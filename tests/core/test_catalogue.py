import pytest

from trayagg.core.catalogue import Catalogue
from trayagg.core.language import PROBLEM

HEADER = 'msgid ""\nmsgstr ""\n"Plural-Forms: nplurals=2; plural={};\\n"\n\n'
MAILS = 'msgid "{count:,} mail"\nmsgid_plural "{count:,} mails"\n'


def catalogue(text, rule="n != 1"):
    return Catalogue("de", HEADER.format(rule) + text)


def test_it_reads_a_file_as_editors_write_it():
    read = catalogue(
        '#: a.py\nmsgid ""\n"One "\n"line"\nmsgstr ""\n"Eine \\"ganze\\" "  \n"Zeile\\n"\n\n'
        '#, fuzzy, python-brace-format\nmsgid "Guess"\nmsgstr "Geraten"\n'
        'msgctxt "verb"\nmsgid "Open"\nmsgstr "Öffnen"\n'
        'msgid "Open"\nmsgstr "Offen"\n\n#~ msgid "Old"\n#~ msgstr "Alt"\n'
    )
    assert read.gettext("One line") == 'Eine "ganze" Zeile\n'
    assert (read.pgettext("verb", "Open"), read.gettext("Open")) == ("Öffnen", "Offen")
    assert (read.gettext("Guess"), read.gettext("Old")) == ("Guess", "Old")


@pytest.mark.parametrize(
    "broken",
    [
        "",
        "{App}",
        "{app",
        "app}",
        "{}",
        "{app.x}",
        "{app[9]}",
        "{app:d}",
        "\\u0000",
        "\\ud800",
        "\\q",
    ],
)
def test_a_broken_translation_gives_way_to_english(broken):
    assert (
        catalogue(f'msgid "Mute {{app}}"\nmsgstr "{broken}"').gettext("Mute {app}") == "Mute {app}"
    )


def test_a_translation_cannot_ask_for_more_values_than_there_are():
    assert catalogue('msgid "{} replied"\nmsgstr "{} {}"').gettext("{} replied") == "{} replied"


@pytest.mark.parametrize("rule", ["", "n +", "1 / (n - 2)", "7", "0 - n", "open('x')"])
def test_a_broken_plural_rule_gives_way_to_english(rule):
    read = catalogue(MAILS + 'msgstr[0] "Post"\nmsgstr[1] "Briefe"', rule)
    assert read.ngettext("{count:,} mail", "{count:,} mails", 2) == "{count:,} mails"


def test_digits_are_grouped_as_the_language_does():
    read = catalogue(MAILS + 'msgstr[0] "ein Brief"\nmsgstr[1] "{count:,} Briefe"')
    told = [
        read.ngettext("{count:,} mail", "{count:,} mails", n).format(count=n) for n in (1, 1234)
    ]
    assert told == ["ein Brief", "1.234 Briefe"]


@pytest.mark.parametrize(
    ("english", "expected"),
    [
        ("Work: a.org does not answer. Try it.", "Work: Schweigen bei a.org. Versuche es."),
        ("Who knows. a.org does not answer. Odd.", "Who knows. Schweigen bei a.org. Odd."),
        ("Try it. failed: it stopped.", "Versuche es. failed: gestoppt."),
        ("The command it stopped failed: it stopped.", "Fehler in it stopped: gestoppt."),
        ("it stopped early", "it stopped early"),
        ("{x} does not answer.", "Schweigen bei {x}."),
        ("", ""),
    ],
)
def test_a_problem_is_translated_by_its_parts(english, expected):
    known = {
        "{host} does not answer.": "Schweigen bei {host}.",
        "Try it.": "Versuche es.",
        "The command {name} failed: {problem}.": "Fehler in {name}: {problem}.",
        "it stopped": "gestoppt",
    }
    text = "".join(f'msgctxt "problem"\nmsgid "{a}"\nmsgstr "{b}"\n' for a, b in known.items())
    assert catalogue(text).pgettext(PROBLEM, english) == expected
