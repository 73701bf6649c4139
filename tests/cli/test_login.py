import pytest

from tests.support.app import App
from tests.support.systems import about_linux


@pytest.mark.parametrize("command", ["autostart", pytest.param("launcher", marks=about_linux)])
def test_it_is_switched_and_told(command):
    with App() as app:
        app.env |= dict.fromkeys(("XDG_DATA_DIRS", "XDG_CONFIG_DIRS"), str(app.root / "system"))
        assert app.json(command) == [{command: False}]
        assert app.run(command, "ON").stdout == f"{command.capitalize()} is on.\n"
        assert app.json(command) == [{command: True}]
        assert app.json(command, "off") == [{command: False}]
        assert not list(app.root.rglob("*.desktop"))
        assert "'on', 'off'" in app.run(command, "maybe", check=False).stderr
