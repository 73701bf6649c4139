import asyncio

import pytest

from tests.support.host import hosting, stranger
from trayagg.desktops.linux.diagnosis import diagnose


def examine(desktop, monkeypatch):
    monkeypatch.setattr("os.environ", desktop.env)
    return asyncio.run(diagnose())


@pytest.mark.parametrize("desktop", ["dunst"], indirect=True)
def test_doctor_names_the_daemon_whether_or_not_the_service_runs(desktop, monkeypatch):
    before = desktop.owner_pid()
    with monkeypatch.context() as patch:
        server, *_ = examine(desktop, patch)
    assert server.ok and "dunst owns" in server.text and "front" in server.text
    assert desktop.owner_pid() == before
    with hosting(desktop) as host:
        server, *_ = host.do(diagnose)
    assert server.ok and "trayagg owns" in server.text and "dunst draws" in server.text


def test_doctor_gives_remedies(desktop, monkeypatch):
    stranger(desktop)
    server, _ = examine(desktop, monkeypatch)
    assert not server.ok and "watch" in server.text and server.remedy
    desktop.bus_process.kill()
    desktop.bus_process.wait()
    (bus,) = examine(desktop, monkeypatch)
    assert not bus.ok and bus.remedy
