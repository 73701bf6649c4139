"""A pytest plugin. A run that names no tests is the quick one, unless it has `--all`."""

from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
# The tests directly in tests/ are quick too, as is any with the mark.
QUICK_FOLDERS = ("core", "history", "ipc", "scripts", "service", "system")
LEFT_OUT = pytest.StashKey[str]()


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run every test, not only the quick ones")


def _folder(item):
    return item.path.relative_to(TESTS).parent.parts[:1]


def _is_quick(item):
    return set(_folder(item)) <= set(QUICK_FOLDERS) or item.get_closest_marker("quick")


def _names_tests(config):
    choices = ("keyword", "markexpr", "lf")
    given_paths = config.args_source is pytest.Config.ArgsSource.ARGS
    return given_paths or any(config.getoption(choice, None) for choice in choices)


@pytest.hookimpl(tryfirst=True)  # before -m is applied
def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.path.is_relative_to(TESTS) and _is_quick(item):
            item.add_marker("quick")
    if config.getoption("all") or _names_tests(config):
        return
    left_out = [item for item in items if not item.get_closest_marker("quick")]
    items[:] = [item for item in items if item.get_closest_marker("quick")]
    if left_out:
        config.hook.pytest_deselected(items=left_out)
        folders = ", ".join(sorted({f"{_folder(item)[0]}/" for item in left_out}))
        config.stash[LEFT_OUT] = (
            f"Left out {len(left_out)} slower tests in {folders}. `scripts/test --all` runs them."
        )


@pytest.hookimpl(wrapper=True, tryfirst=True)  # below the other summaries
def pytest_terminal_summary(terminalreporter, config):
    yield
    if LEFT_OUT in config.stash:
        terminalreporter.write_line(config.stash[LEFT_OUT])
