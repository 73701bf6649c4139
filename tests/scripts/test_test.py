"""Which tests run, and which get a second try, with this project's settings on a made-up suite."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from scripts.reference import ROOT

SUITE = {
    "test_top.py": "def test_top(): pass",
    "core/inner/test_a.py": "def test_core(): pass",
    "e2e/test_b.py": "import pytest\n@pytest.mark.quick\ndef test_main(): pass\n"
    "def test_slow(): pass",
    "novel/test_c.py": "def test_novel(): pass",
}
FAILING = """
import pytest
from tests.support import second_tries

@pytest.fixture(scope="module")
def shared(): second_tries.allow()
@pytest.fixture(params=["real", "fake"])
def either(request): request.param == "real" and second_tries.allow()
@pytest.fixture
def broken(): second_tries.allow(); assert False

def test_before(): assert False
def test_own(): second_tries.allow(); assert False
def test_first(shared): assert False
def test_second(shared): assert False
def test_either(either): assert False
def test_start(broken): pass
def test_after(): assert False
"""


@pytest.fixture
def run(tmp_path):
    def run(files, *arguments):
        for name, text in files.items():
            (file := tmp_path / "tests" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        shutil.copy(ROOT / "pyproject.toml", tmp_path)
        shutil.copytree(ROOT / "tests/support", tmp_path / "tests/support")
        plugins = "pytest_rerunfailures,pytest_timeout"  # the others take long to load
        env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_PLUGINS": plugins}
        command = [sys.executable, "-m", "pytest", "-v", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout

    return run


@pytest.mark.parametrize(
    ("arguments", "ran"),
    [
        ("-x", "core main top"),
        ("-m quick", "core main top"),
        ("--all", "core main novel slow top"),
        ("tests/e2e", "main slow"),
        ("-k novel", "novel"),
    ],
)
def test_it_runs_what_is_named_or_else_the_quick_ones(run, arguments, ran):
    printed = run(SUITE, *arguments.split())
    assert sorted(re.findall(r"::test_(\w+) PASSED", printed)) == ran.split()
    assert ("Left out 2 slower tests in e2e/, novel/." in printed) == (arguments == "-x")


def test_only_tests_of_third_parties_programs_are_tried_again_and_they_are_named(run):
    summary = run({"test_failing.py": FAILING}).partition("rerun test summary")[2]
    named = re.findall(r"^RERUN \S+::test_(\S+)", summary, re.MULTILINE)
    assert named == ["own", "first", "second", "either[real]", "start"]
    assert "7 failed" in summary and "5 rerun" in summary
