"""Each folder imports only what its job allows, and nothing reaches around a boundary."""

import ast
import graphlib
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from trayagg.core.engine.engine import Engine
from trayagg.core.settings.tables import Settings

PACKAGE = Path(__file__).parents[1] / "trayagg"
MAY_IMPORT = {
    "core": {"core"},
    "system": {"system", "core"},
    "ipc": {"ipc", "system", "core"},
    "history": {"history", "system", "core"},
    "desktops": {"desktops", "system", "core", "__version__"},
    "accounts": {"accounts", "system", "core", "__version__"},
    "ui": {"ui", "history", "ipc", "system", "core", "__version__"},
    "service": {"service", "accounts", "desktops", "history", "ipc", "system", "core"},
}
MAY_IMPORT["cli"] = {"cli", *MAY_IMPORT, "__version__"}
IMPURE = {"asyncio", "dbus_fast", "httpx", "os", "socket", "sqlite3", "subprocess", "time"}


def imports(folder):
    """Each file's name with each dotted name that it imports, also inside functions."""
    for file in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((file, f"{start}{alias.name}".split(".")) for alias in node.names)


def module_of(file):
    return ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


def import_graph():
    """Each module with those that it imports, also inside functions or only for types."""
    graph = {module_of(file): set() for file in PACKAGE.rglob("*.py")}
    for file, name in imports(""):
        if name[0] == "trayagg":
            candidates = (".".join(name), ".".join(name[:-1]))
            graph[module_of(file)].add(next(each for each in candidates if each in graph))
    return graph


def users_of(prefix):
    return {
        (module, used)
        for module, imported in import_graph().items()
        for used in imported
        if used.startswith(prefix) and not module.startswith(prefix)
    }


def test_every_module_is_in_a_layer():
    places = {file.relative_to(PACKAGE).parts[0] for file in PACKAGE.rglob("*.py")}
    assert places == {*MAY_IMPORT, "__init__.py", "__main__.py"}


def test_there_are_no_import_cycles():
    graph = import_graph()
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(graph)


def test_the_engine_is_used_only_through_its_methods():
    """ruff forbids the use of another class's private names."""
    assert {used for _, used in users_of("trayagg.core.engine")} == {"trayagg.core.engine.engine"}
    assert [name for name in vars(Engine(Settings(), 0)) if not name.startswith("_")] == []


def test_no_part_of_the_service_takes_the_whole():
    users = {module for module, _ in users_of("trayagg.service.app")}
    assert users == {"trayagg.service.main", "trayagg.cli.demo"}


def test_no_two_classes_share_a_name():
    trees = (ast.parse(file.read_text()) for file in PACKAGE.rglob("*.py"))
    classes = (node for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, n in Counter(each.name for each in classes).items() if n > 1] == []


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_layers(folder):
    ours = [(file.name, name[1]) for file, name in imports(folder) if name[0] == "trayagg"]
    assert ours
    assert [each for each in ours if each[1] not in MAY_IMPORT[folder]] == []


def test_the_core_has_no_bus_database_network_or_clock():
    assert [(file.name, name) for file, name in imports("core") if name[0] in IMPURE] == []
    sources = (file.read_text() for file in (PACKAGE / "core").rglob("*.py"))
    assert not any(".now(" in source or ".today(" in source for source in sources)


def test_only_the_interface_imports_qt():
    users = {file.relative_to(PACKAGE).parts[0] for file, name in imports("") if "PySide6" in name}
    assert users == {"ui"}


def test_the_service_loads_no_heavy_library_until_it_needs_one():
    script = "import sys, trayagg.cli.running, trayagg.service.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"PySide6", "PIL", "babel", "httpx", "keyring", "pulsectl", "re2", "tomlkit", "xcffib"}
    assert heavy.isdisjoint(loaded)
