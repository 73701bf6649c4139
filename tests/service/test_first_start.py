import pytest

from tests.service.rig import Desktop, configure, drawn, serve
from trayagg.desktops.base import Mode
from trayagg.ipc.protocol import Greet


@pytest.mark.parametrize(
    ("mode", "silenced", "waits"),
    [(Mode.FRONT, "false", True), (Mode.POLL, "true", True), (Mode.POLL, "false", False)],
)
def test_the_greeting_speaks_of_a_wait_only_if_there_is_one(paths, mode, silenced, waits):
    async def scene(service):
        await service.handle(Greet())
        (toast,) = await drawn(service)
        assert (toast.summary, "wait about 1 minute" in toast.body) == ("trayagg is on", waits)

    configure(paths, f"[general]\nbanners_silenced = {silenced}")
    serve(paths, scene, Desktop(mode))
