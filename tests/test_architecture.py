"""Each folder imports only what its job allows."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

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
IMPURE = {"asyncio", "dbus_fast", "httpx", "os", "socket", "sqlite3", "subprocess", "time"}


def imports(folder):
    """Each file's name with each dotted name that it imports, also inside functions."""
    for file in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((file, f"{start}{alias.name}".split(".")) for alias in node.names)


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
    assert {"PySide6", "PIL", "babel", "httpx", "keyring", "tomlkit"}.isdisjoint(loaded)
