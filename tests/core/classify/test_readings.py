"""Every labelled case against a snapshot of its whole reading, and every rule against its absence.

After a change that is meant, `python -m tests.core.classify.test_readings` rewrites the snapshots.
"""

import functools
import shutil

import msgspec
import pytest

from benchmarks.senders import RECORDINGS, cases_of, disagreements, new_reader, pairwise_f1
from trayagg.system import app_profiles

SNAPSHOTS = RECORDINGS[0].parent / "readings"
OWN = [path for path in RECORDINGS if path.stem in ("rules", "languages")]
LANGUAGES = sorted((app_profiles.BUILT_IN / "languages").glob("*.txt"))
# The user's corrections are in no recording; test_corrections.py fails without these.
CORRECTED = ("the user said that it is urgent", "the user said that it is no chat")


def snapshot(reader, path):
    """A line for each case: its reading, and what its label says instead."""
    for sent, label in cases_of(path):
        meaning = reader.read(sent)[1]
        reading = msgspec.to_builtins(meaning)
        if wrong := disagreements(label, meaning):
            reading["label says"] = {key: label[key] for key in wrong}
        yield msgspec.json.encode(reading).decode()


@functools.cache
def rightly_read():
    reader = new_reader()
    cases = (case for path in RECORDINGS for case in cases_of(path))
    readings = ((sent, label, reader.read(sent)[1]) for sent, label in cases)
    return [(s, label, m) for s, label, m in readings if not disagreements(label, m)]


def misreads(reader, cases):
    return any(disagreements(label, reader.read(sent)[1]) for sent, label, _ in cases)


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.stem)
def test_each_case_is_read_as_its_snapshot_says(path):
    expected = (SNAPSHOTS / path.name).read_text("utf-8").splitlines()
    for number, pair in enumerate(zip(snapshot(new_reader(), path), expected, strict=True), 1):
        assert pair[0] == pair[1], f"line {number}"


@pytest.mark.parametrize("path", OWN, ids=lambda path: path.stem)
def test_the_cases_for_rules_and_languages_are_read_as_labelled(path):
    assert [line for line in snapshot(new_reader(), path) if "label says" in line] == []


@pytest.mark.parametrize("name", ["layouts", "codes", "kinds", "slots"])
def test_some_case_is_misread_without_each_rule(name):
    reader, needless = new_reader(), []
    table = reader.tables[name]
    whole = table.rules
    for rule in whole[:-1]:  # the last one fits everything
        table.rules = [each for each in whole if each is not rule]
        table.candidates.cache_clear()
        if rule.name not in CORRECTED and not misreads(reader, reversed(rightly_read())):
            needless.append(rule.name)
    assert needless == []


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda path: path.stem)
def test_some_case_is_misread_without_each_language(language, tmp_path, monkeypatch):
    cases = rightly_read()
    own = [case for case in cases if case[1].get("lang") == language.stem]
    copy = shutil.copytree(
        app_profiles.BUILT_IN, tmp_path / "senders", ignore=shutil.ignore_patterns(language.name)
    )
    monkeypatch.setattr(app_profiles, "BUILT_IN", copy)
    assert misreads(new_reader(), own or cases)


def test_pairwise_f1_punishes_merging_and_splitting():
    assert pairwise_f1([("a", 1), ("a", 1), (None, None), (None, None)]) == 1
    assert pairwise_f1([("a", 1), ("a", 1), ("b", 1)]) == 0.5
    assert pairwise_f1([("a", 1), ("a", 2)]) == 0


if __name__ == "__main__":
    for recording in RECORDINGS:
        lines = snapshot(new_reader(), recording)
        (SNAPSHOTS / recording.name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
