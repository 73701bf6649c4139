"""Undoes what an inhibition does to sound.

Plasma mutes notification sounds while it is inhibited, and notes that in its settings. The sound
server stores the mute, so one that lasts until the logout would never end.
"""

import asyncio
import logging

from trayagg.desktops.linux.backends.plasma import notifyrc
from trayagg.desktops.linux.dbus.bus import PATIENCE, Bus

log = logging.getLogger(__name__)

STREAM = "sink-input-by-media-role:event"
NOTE = "DoNotDisturb", "NotificationSoundsMuted"
PAUSES = (0.05,) * 20  # Plasma's note may come before its mute


async def set_muted(bus: Bus, muted: bool) -> None:
    """As Plasma would. What the user muted stays muted."""
    if notifyrc.PlasmaSettings().flag(*NOTE, default=False) == muted:
        return
    try:
        for pause in PAUSES:
            if (changed := await asyncio.to_thread(_change, muted)) or muted:
                break
            await asyncio.sleep(pause)
    except Exception as error:  # no sound server, or not even its library
        log.info("notification sounds were left as they are: %s", type(error).__name__)
        return
    if changed or not muted:
        notifyrc.change(bus, NOTE[0], {NOTE[1]: muted})


def _change(muted: bool) -> bool:
    import pulsectl

    with pulsectl.Pulse("trayagg", connect=False) as server:
        server.connect(autospawn=False, timeout=PATIENCE)
        for stream in server.stream_restore_list():
            if stream.name == STREAM and bool(stream.mute) != muted:
                stream.mute = muted
                server.stream_restore_write(stream, mode="replace", apply_immediately=True)
                return True
    return False
