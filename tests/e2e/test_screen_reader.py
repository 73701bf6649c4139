"""The windows as a screen reader sees them, over the real accessibility bus."""

import json
from pathlib import Path

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from tests.ui import made_up
from trayagg.ipc.protocol import PageName, ShowPage

LAUNCHER = "/usr/libexec/at-spi-bus-launcher"
PROGRAM = Path(__file__).parents[1] / "support/screen_reader.py"
CONTROLS = {"push button", "button", "check box", "radio button", "combo box", "text", "list"}
LANDMARKS = {
    PageName.HISTORY: "Unread, #general",
    PageName.TIMING: "Wait for more",
    PageName.ME: "My people",
    PageName.RULES: "Add a rule",
}


@pytest.mark.skipif(not Path(LAUNCHER).exists(), reason="needs at-spi2-core")
def test_rows_and_controls_have_names():
    with Desktop("dunst") as desktop:
        desktop.spawn(LAUNCHER, "--launch-immediately")
        wait_for(lambda: desktop.owner_pid("org.a11y.Bus"), "the accessibility bus")
        environment = desktop.env | {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}

        def showing(landmark):
            nodes = json.loads(desktop.run("/usr/bin/python3", PROGRAM).stdout or "[]")
            return nodes if any(each["name"].startswith(landmark) for each in nodes) else None

        with App(environment) as app:
            with made_up.Writer(app.paths) as writer:
                made_up.ordinary_day(writer)
            app.start(tray=True)
            for page, landmark in LANDMARKS.items():
                app.ask(ShowPage(page))
                nodes = wait_for(lambda landmark=landmark: showing(landmark), landmark, 60)
                controls = [it for it in nodes if it["focusable"] and it["role"] in CONTROLS]
                assert len(controls) > 5
                assert [each for each in controls if not each["name"]] == []
