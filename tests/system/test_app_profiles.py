import itertools
import re
import tomllib

import pytest

from trayagg.core.classify.facts import Cue
from trayagg.core.classify.language.templates import PIECES
from trayagg.core.classify.language.vocabulary import STEM, Vocabulary, words_of
from trayagg.core.classify.profile import AppProfile, squash
from trayagg.core.classify.rules import read_tables
from trayagg.core.classify.threads.layouts import OUTCOMES
from trayagg.core.classify.urgency.shapes import SHAPES
from trayagg.core.model.notification import Kind
from trayagg.core.model.parse import parse_notification
from trayagg.core.settings import schema
from trayagg.system.app_profiles import load_reader
from trayagg.system.paths import RESOURCES

FOLDER = RESOURCES / "senders"
LANGUAGES = sorted((FOLDER / "languages").glob("*.txt"))


def load(tmp_path, **files):
    (tmp_path / "senders").mkdir()
    for name, text in files.items():
        data = text if isinstance(text, bytes) else text.encode()
        (tmp_path / "senders" / f"{name}.toml").write_bytes(data)
    reader, problems = load_reader(tmp_path)
    return lambda app, *rest: reader.read(parse_notification(app, "", *rest))[1], problems


def test_a_user_adds_an_app(tmp_path):
    read, problems = load(
        tmp_path,
        mine='\ufeff[Wiki]\r\nName = "Team wiki"\r\nmatch = "wikid"\r\nkind = "Reply"\r\n'
        '[[Wiki.layouts]]\r\nsummary = "{place} // {actor}"\r\n',
    )
    meaning = read("wikid", "Roadmap // odo", "Agreed")
    assert problems == []
    assert (meaning.app, meaning.app_name, meaning.kind) == ("wiki", "Team wiki", "reply")
    assert (meaning.thread, meaning.actor) == ("wiki/Roadmap", "odo")
    assert meaning.why == 'profile wiki; layout "{place} // {actor}"'


def test_a_user_extends_a_built_in_app(tmp_path):
    read, _ = load(
        tmp_path,
        mine='[signal]\nprivate = false\n[mattermost]\nsites = ["https://Talk.example.org/x"]',
    )
    signal = read("Signal", "Ana in Family", "hi")
    assert (signal.private, signal.place) == (False, "Family")
    for site in ("talk.example.org", "mattermost.com"):
        assert read("Chromium", "Town Square", f"{site}\n\n@ana: hi").app == "mattermost"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[a]\nkind = 'mesage'", r'a\.kind: expected one of .*did you mean "message"'),
        ("[a]\nprivat = true", r'a\.privat: unknown key; did you mean "private"'),
        ("[a]\nlayouts = [{summary = '{who}'}]", r"a\.layouts\[1\]\.summary: expected .*\{actor\}"),
        ("[a]\nlayouts = [{body = '{actor} {actor}'}]", "each name used once"),
        ("[a]\nlayouts = [{body = '{text}!'}]", r"nothing follows \{text\}"),
        ("name = 'a'", "name: expected a table named for an app"),
        ("[a]\nname = ", "Invalid value"),
        ("[a]\nname = 'é'".encode("utf-16"), "expected text in UTF-8"),
    ],
)
def test_a_bad_file_is_skipped_whole_and_explained(tmp_path, text, problem):
    bad = text if isinstance(text, bytes) else f"{text}\n[b]\nname = 'Bad'"
    read, problems = load(tmp_path, bad=bad, good="[c]\nname = 'Good'")
    [message] = problems
    assert message.startswith(str(tmp_path / "senders" / "bad.toml"))
    assert re.search(problem, message)
    assert [read(app).app_name for app in "bc"] == ["b", "Good"]


def test_built_in_profiles_are_valid_and_share_no_name():
    owners = {}
    for path in FOLDER.glob("*.toml"):
        for app, values in tomllib.loads(path.read_text("utf-8")).items():
            profile = schema.load(AppProfile, values)
            for name in (squash(app), *map(squash, profile.match), *profile.sites):
                assert owners.setdefault(name, app) == app
    assert len(owners) > 100


@pytest.mark.parametrize("line", ["cal = appel", "call: appel", "liek = {actor} aime"])
def test_a_misspelt_cue_is_refused(line):
    with pytest.raises(ValueError, match=line[:3]):
        Vocabulary().learn(line)


def test_english_explains_every_cue():
    files = ("languages/en.txt", "languages/names.txt")
    named = {cue.upper() for name in files for cue, _ in lines_of(FOLDER / name)}
    assert named >= set(Cue.__members__)


def lines_of(path):
    lines = path.read_text("utf-8").splitlines()
    return [line.split(" = ", 1) for line in lines if line and not line.startswith("#")]


@pytest.mark.parametrize("path", LANGUAGES, ids=lambda path: path.stem)
def test_a_language_uses_long_enough_stems(path):
    for _, phrases in lines_of(path):
        if "{" not in phrases:
            stems = [each for each in phrases.split(", ") if "*" in each]
            assert all(len(stem) > STEM and " " not in stem for stem in stems)


@pytest.mark.parametrize("path", LANGUAGES, ids=lambda path: path.stem)
def test_every_wording_of_every_sentence_is_found(path):
    """A sentence is looked up by one of its words, which a careless alternative could split."""
    filling = {"actor": "Odo", "place": "Hut", "what": "post", "count": "3", "*": ""}
    for about, source in lines_of(path):
        if "{" in source:
            vocabulary = Vocabulary()
            vocabulary.learn(f"{about} = {source}")
            pieces = PIECES.split(source)
            choices = [each[1:-1].split("|") if each[:1] == "<" else [each] for each in pieces]
            for wording in itertools.product(*choices):
                text = re.sub(r"\{(.*?)\}", lambda hole: filling[hole[1]], "".join(wording))
                assert vocabulary.sentence(text, words_of(text), [about]), text


def test_only_the_last_two_holes_of_a_pattern_try_every_length(tmp_path):
    """With all five free, each of these texts would take minutes."""
    pattern = "<{actor}|x>{place}<{space}|x>{what}{title}!"
    read, problems = load(tmp_path, mine=f"[a]\nlayouts = [{{ body = '{pattern}' }}]")
    assert problems == []
    assert not any("layout" in read("a", "", letter * 520).why for letter in "abcdefgh")
    assert "layout" in read("a", "", "a" * 50 + "!").why


@pytest.mark.parametrize("term", ["cal", "sign.call|CRITICL", "-titel.call", "breif()"])
def test_a_misspelt_name_in_a_rule_is_refused(term):
    with pytest.raises(KeyError):
        read_tables(f"[kinds]\ncall: a rule\n    {term}", SHAPES)


def test_each_outcome_of_a_rule_is_known(tmp_path):
    known = {"layouts": {*OUTCOMES}, "codes": {"yes", "no"}, "kinds": {*Kind, "named", "laid_out"}}
    for name, table in load_reader(tmp_path)[0].tables.items():
        assert name == "slots" or {rule.outcome for rule in table.rules} <= known[name]
        assert not (table.rules[-1].needs or table.rules[-1].unless or table.rules[-1].shape)


@pytest.mark.parametrize("path", LANGUAGES, ids=lambda path: path.stem)
def test_each_phrase_is_heard_in_a_first_notification(path):
    """Punctuation in a phrase, or a Latin word on a line of another script, would hide it."""
    for cue, phrases in lines_of(path):
        for phrase in () if "{" in phrases else phrases.split(", "):
            vocabulary = Vocabulary()
            vocabulary.learn(f"{cue} = {phrases.split(', ')[0]}, {phrase}")
            assert vocabulary.heard(phrase.replace("*", "")) == Cue[cue.upper()], phrase
