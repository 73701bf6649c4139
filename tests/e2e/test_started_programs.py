"""What trayagg starts runs as if the user had started it."""

import re
from pathlib import Path

from tests.support.app import App
from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from trayagg.core.model.notification import LINK_HINT
from trayagg.ipc.protocol import Act


def status_of(pid):
    return dict(re.findall(r"(\w+):\s(.*)", Path(f"/proc/{pid}/status").read_text()))


def test_the_daemon_and_an_opened_app_get_the_users_umask_and_environment():
    with Desktop("dunst", server=False) as desktop:
        desktop.write("bin/xdg-open", "#!/bin/sh\nexec sleep 600\n")
        (desktop.home / "bin/xdg-open").chmod(0o700)
        desktop.env |= {"LANG": "C", "PATH": f"{desktop.home}/bin:{desktop.env['PATH']}"}
        desktop.spawn("dunst", umask=0o027)
        wait_for(lambda: desktop.owned(NAME))
        with App(desktop.env | {"DESKTOP_AUTOSTART_ID": "10a", "INVOCATION_ID": "7"}) as app:
            app.start(umask=0o002)
            wait_for(lambda: app.status()["mode"] == "front")
            desktop.client().notify("Review", hints={LINK_HINT: "https://example.org/1"})
            app.ask(Act(1, "default"))
            (opened,) = wait_for(lambda: desktop.programs("sleep"), "the app")
            app.run("quit")

        (daemon,) = desktop.programs("dunst")
        assert [status_of(each.pid)["Umask"] for each in (daemon, opened)] == ["0027", "0002"]
        assert daemon.environ().keys() == desktop.env.keys()
        assert opened.environ().keys() - {"PWD", "TRAYAGG_TEST_RUN"} == desktop.env.keys()
