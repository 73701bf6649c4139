"""Undoes what an inhibition does to sound.

Plasma mutes notification sounds while it is inhibited, and notes that in its settings. The sound
server stores the mute, so one that lasts until the logout would never end.
"""

import asyncio
import contextlib
import logging

from trayagg.desktops.linux.backends.plasma import notifyrc
from trayagg.desktops.linux.dbus.bus import Bus
from trayagg.system.call_thread import CallThread

log = logging.getLogger(__name__)

STREAM = "sink-input-by-media-role:event"
NOTE = "DoNotDisturb", "NotificationSoundsMuted"
# Plasma's note may come before its mute, and a sound that is starting stores the old state again.
PAUSES = (0, 0.1, 0.3, 0.6)


async def set_muted(bus: Bus, muted: bool) -> None:
    """As Plasma would. What the user muted stays muted."""
    if notifyrc.PlasmaSettings().flag(*NOTE, default=False) == muted:
        return
    try:
        with CallThread() as thread:
            if muted:  # while the note stands, Plasma ends the mute even after a crash
                if not await thread.run(lambda: _change(muted)):
                    return
                notifyrc.change(bus, NOTE[0], {NOTE[1]: True})
            for pause in PAUSES:
                await asyncio.sleep(pause)
                await thread.run(lambda: _change(muted))
    except Exception as error:  # no sound server, or not even its library
        log.info("notification sounds were left as they are: %s", type(error).__name__)
        return
    if not muted:
        notifyrc.change(bus, NOTE[0], {NOTE[1]: False})


def _change(muted: bool) -> bool:
    """False if the stored state was that already."""
    import pulsectl

    with pulsectl.Pulse("trayagg", connect=False) as server:
        server.connect(autospawn=False)
        stored = (each for each in server.stream_restore_list() if each.name == STREAM)
        if stream := next((each for each in stored if bool(each.mute) != muted), None):
            stream.mute = muted
            server.stream_restore_write(stream, mode="replace")
        for playing in server.sink_input_list():
            if playing.proplist.get("media.role") == "event" and bool(playing.mute) != muted:
                with contextlib.suppress(pulsectl.PulseError):  # it has ended
                    server.mute(playing, muted)
        return stream is not None
