"""A pytest plugin. A test that drives a desktop or a third party's server is tried once more.

Such a program can fail by its own chance. A rig that starts one calls `allow`.
"""

import contextlib
import functools

import pytest

_starts = []
# A node with a fixture of its scope that has started one, or a test that has itself, with None.
_starters = set()


def allow():
    _starts.append(True)


@contextlib.contextmanager
def _noting(node, fixture):
    before = len(_starts)
    try:
        yield
    finally:
        if len(_starts) > before:
            _starters.add((node, fixture))


def _is_allowed(item):
    fixtures = (None, *item.fixturenames)
    return any((node, each) in _starters for node in item.listchain() for each in fixtures)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("usepdb"):  # with which pytest-rerunfailures refuses to run
        for item in items:
            condition = functools.partial(_is_allowed, item)
            item.add_marker(pytest.mark.flaky(reruns=1, condition=condition))


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(request):
    with _noting(request.node, request.fixturename):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    with _noting(item, None):
        return (yield)
