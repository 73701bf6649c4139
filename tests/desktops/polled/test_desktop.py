"""Windows and macOS, on databases with the real schemas that are written to while we read."""

import asyncio
import dataclasses
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from tests.service.rig import serve
from tests.support.servers_polling import Sink, hint
from tests.support.system_databases import Mac, Windows, xml
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Toast
from trayagg.desktops.polled import macos, windows
from trayagg.desktops.polled.desktop import PolledDesktop
from trayagg.desktops.polled.display import NativeScreen
from trayagg.ipc.protocol import Flush
from trayagg.system import app_id

SAMPLES = Path(__file__).parents[4] / "shared" / "data"


class Host(Sink):
    def __init__(self):
        super().__init__()
        self.fallback, self.drawn = self, []

    async def show(self, toast):
        self.drawn.append(toast.content)

    def titles(self):
        return [each.summary for each in self.toasted]


@pytest.fixture
def host():
    return Host()


@pytest.fixture(params=[Windows, Mac])
def system(request, tmp_path):
    (folder := tmp_path / "a folder #1").mkdir()
    made = request.param(folder / "db")
    yield made
    made.database.close()


def only(kind):
    return pytest.mark.parametrize("system", [kind], indirect=True)


def play(host, source, steps=None):
    """Run a desktop during `steps`. Stopping it reads once more."""

    async def run():
        desktop = PolledDesktop(host, source, interval=0.002)
        await desktop.start()
        assert desktop.mode == "poll"
        try:
            await asyncio.sleep(0)
            if steps:
                await asyncio.wait_for(steps(desktop), 60)
        finally:
            await desktop.stop()

    asyncio.run(run())


async def until(condition):
    while not condition():
        await asyncio.sleep(0.002)


@pytest.mark.parametrize(
    ("module", "file", "first", "last"),
    [
        (
            windows,
            "wpndatabase.db",
            ("Settings", "Setting up a device", "We're setting up 'PCI Device'."),
            "An app default was reset",
        ),
        (
            macos,
            "mac_notificationcenter.db",
            ("SantaGUI", "Santa", "KeePassXC can now be run"),
            "Santa",
        ),
    ],
)
def test_real_databases(module, file, first, last, host, tmp_path):
    if not (SAMPLES / file).exists():
        pytest.skip("the sample databases are not here")
    copy = Path(shutil.copyfile(SAMPLES / file, tmp_path / file))
    source = dataclasses.replace(module.DATABASE, locate=lambda: copy)
    play(host, source)
    found = host.backlog
    assert (len(found), host.toasted, found[-1].summary) == (6, [], last)
    assert (found[0].app_name, found[0].summary, found[0].body) == first
    assert source.check().ok
    assert copy.read_bytes() == (SAMPLES / file).read_bytes()


def test_rows_written_while_we_read_come_once_across_restarts_and_failed_writes(system, host):
    for number in range(30):
        system.add(f"old {number}")
    play(host, system.source)
    host.fail_every_other_write()
    system.add("0")

    async def steps(_):
        await asyncio.to_thread(lambda: [system.add(str(n)) for n in range(1, 300)])
        await until(lambda: len(host.toasted) >= 300)

    play(host, system.source, steps)
    play(host, system.source)
    assert host.titles() == [str(n) for n in range(300)]
    assert [each.summary for each in host.backlog] == [f"old {n}" for n in range(20, 30)]
    assert {each.app_name.lower() for each in host.toasted} == {"slack"}


def test_a_reused_row_number_is_news(system, host):
    system.add("same")
    play(host, system.source)
    system.clear()
    system.add("same")
    play(host, system.source)
    assert host.titles() == ["same"]


def test_a_database_that_goes_missing_is_told_once_and_found_again(system, host):
    async def steps(_):
        system.destroy()
        await until(lambda: host.troubles)
        assert system.source.check().remedy in host.troubles[0][1]
        system.create()
        system.add("back")
        await until(lambda: host.toasted)

    play(host, system.source, steps)
    assert [text is None for _, text in host.troubles] == [False, True]


def test_our_own_toasts_are_known_by_their_sender_alone(system, host):
    async def steps(desktop):
        await desktop.show(Toast(1, Notification(summary="Ana")))
        system.add(f"Slack: {host.drawn[0].summary}", system.ours)  # as the tray words it
        system.add("Ana")
        system.add("Ana", "NotifyIconGeneratedAumid_123")
        system.add("Last")
        await until(lambda: "Last" in host.titles())

    play(host, system.source, steps)
    assert host.titles() == ["Ana", "Ana", "Last"]


def test_windows_is_told_the_id_by_which_our_toasts_are_known(monkeypatch):
    registry, shell = MagicMock(), MagicMock()
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "winreg", registry)
        patch.setattr("ctypes.windll", SimpleNamespace(shell32=shell), raising=False)
        patch.setattr(sys, "platform", "win32")
        app_id.claim_app_id()
        assert app_id.forget_app_id()
    shell.SetCurrentProcessExplicitAppUserModelID.assert_called_once_with(Windows.ours)
    assert registry.DeleteKey.call_args == registry.CreateKey.call_args


def test_a_broken_row_costs_only_itself(system, host):
    play(host, system.source)
    system.add("", payload=b"<toast bplist00")
    system.add("whole")
    play(host, system.source)
    assert host.titles() == ["whole"]
    assert "cannot read" in host.troubles[0][1]


@only(Windows)
def test_windows_payloads(system, host):
    header = '<header id="c1" title="#general"/>'
    system.add(
        "", payload=xml("Zoë & co", 'launch="https://example.test/"', header).encode("utf-16")
    )
    system.add("", payload=xml("Ana", 'scenario="incomingCall" launch="app:x"').encode("utf-16-le"))
    system.add("tile", type="tile")
    system.add("{who} wrote {this}", app=r"{GUID}\Tools\chat.exe", group="Notifications")
    system.add("named", group="room 1")
    system.database.execute("INSERT INTO NotificationData VALUES (4, 'who', 'Ben')")
    system.database.execute("INSERT INTO HandlerAssets VALUES (5, 'DisplayName', 'Team Chat')")
    play(host, system.source)
    web, call, bound, named = host.backlog
    assert (web.summary, hint(web, "place")) == ("Zoë & co", "#general")
    assert (hint(web, "link"), hint(call, "link")) == ("https://example.test/", None)
    assert hint(call, "kind") == "call"
    assert (bound.app_name, bound.summary) == ("chat", "Ben wrote {this}")
    assert [bool(hint(each, "thread")) for each in (web, bound, named)] == [True, False, True]
    assert named.app_name == "Team Chat"


@only(Mac)
def test_macos_records(system, host):
    system.add("Ana", subt="#general", thre="c1", durl="https://example.test/")
    system.add(["%@ is low", "KEY", ["Mouse"]], "_system_center_:com.apple.battery")
    system.add("scheduled", delivered=None)
    play(host, system.source)
    chat, battery = host.backlog
    assert (chat.body, hint(chat, "place")) == ("#general\nBody", "#general")
    assert hint(chat, "thread") == "macos:com.tinyspeck.slackmacgap/c1"
    assert (battery.app_name, battery.summary) == ("Battery", "Mouse is low")
    system.database.execute("UPDATE record SET delivered_date = 0 WHERE delivered_date IS NULL")
    play(host, system.source)
    assert host.titles() == ["scheduled"]


def test_without_full_disk_access_macos_says_how_to_grant_it(monkeypatch, tmp_path, host):
    monkeypatch.setenv("HOME", str(tmp_path))
    check = macos.DATABASE.check()
    assert not check.ok
    assert "Full Disk Access" in check.remedy
    assert check.remedy in PolledDesktop(host, macos.DATABASE).description


def test_a_native_toast_fits_windows_buffers(monkeypatch):
    calls = []
    plyer = SimpleNamespace(notification=SimpleNamespace(notify=lambda **call: calls.append(call)))
    monkeypatch.setitem(sys.modules, "plyer", plyer)
    asyncio.run(NativeScreen().show(Toast(1, Notification(summary="😀" * 99, body="x" * 999))))
    assert (calls[0]["title"], calls[0]["message"]) == ("😀" * 31 + "…", "x" * 254 + "…")


def test_a_click_on_a_toast_without_a_link_opens_its_app(system, host, paths, monkeypatch):
    opened = []
    monkeypatch.setattr("trayagg.service.actions.items.open_app", opened.append)
    play(host, system.source)
    system.add("Ana", "com.example.Chat")
    play(host, system.source)

    async def scene(service):
        toasts = []
        monkeypatch.setattr(service.presenter, "draw", lambda toast, *_: toasts.append(toast))
        service.host.receive(*host.toasted)
        await service.handle(Flush())
        service.host.toast_acted(toasts[0].id, "default")

    serve(paths, scene)
    assert opened == ["com.example.Chat"]
