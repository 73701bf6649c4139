from tests.support.host import hosting, stranger
from tests.support.waiting import wait_for
from trayagg.core.model.toast import Hold
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends import survey
from trayagg.desktops.linux.backends.base import FrontBackend
from trayagg.desktops.linux.dbus.names import REPLACE_EXISTING
from trayagg.desktops.linux.diagnosis import diagnose
from trayagg.desktops.linux.display.quirks import DaemonQuirks
from trayagg.desktops.linux.holds.holders import Holders

SHELL, QUIRKS = "org.example.Shell", DaemonQuirks("Example Shell")


class ExampleBackend(FrontBackend):
    @classmethod
    async def fits(cls, bus, owner):
        ours = owner and owner.connection == await bus.owner(SHELL)
        return cls.in_front(owner, QUIRKS) if ours else None

    async def run(self):
        await self.request(REPLACE_EXISTING)
        Holders(self.bus, self.toasts, Hold.SHARING).add("a hold of its own")
        self.do_not_disturb.set("its setting", True)
        await self.draw_through(self.first_owner, QUIRKS)
        await self.bus.until(SHELL, owned=False)


def test_a_listed_backend_serves_its_desktop_and_its_holds_end_with_it(desktop, monkeypatch):
    monkeypatch.setattr(survey, "BACKENDS", (ExampleBackend, *survey.BACKENDS))
    shell = stranger(desktop)
    shell.own(SHELL, 0)
    with hosting(desktop) as host:
        assert (host.desktop.mode, host.holds) == (Mode.FRONT, {Hold.SHARING, Hold.DO_NOT_DISTURB})
        host.show(1, "Ana")
        assert [drawn[3] for drawn in shell.drawn] == ["Ana"]
        assert "Example Shell draws" in host.desktop.description
        assert "Example Shell draws" in host.do(diagnose)[0].text
        shell.leave()
        wait_for(lambda: host.desktop.mode is Mode.OWN and not host.holds)
