"""Whether an app records from a microphone, on PulseAudio or on PipeWire's stand-in for it."""

from typing import Any

import pulsectl

from trayagg.desktops.linux.holds.activity.sources import Changes

NONE = 2**32 - 1
# How PipeWire marks level meters, and the streams of its own filters and loopbacks.
NOT_AN_APP = "stream.monitor", "resample.peaks", "node.passive", "node.virtual"


def recording_changes() -> Changes[bool]:
    with pulsectl.Pulse("trayagg", connect=False) as server:
        changed = True

        def on_event(_event: object) -> None:
            nonlocal changed
            changed = True
            server.event_listen_stop()

        server.connect(autospawn=False)
        server.event_callback_set(on_event)
        server.event_mask_set("source_output")
        while True:
            while changed:  # events also arrive during a question
                changed = False
                streams, sources = server.source_output_list(), server.source_list()
            microphones = {each.index for each in sources if each.monitor_of_sink == NONE}
            yield any(each.source in microphones and _is_an_apps(each) for each in streams)
            server.event_listen()


def _is_an_apps(stream: Any) -> bool:
    return not (
        stream.corked
        or stream.client == NONE  # a module's, such as the echo canceller's
        or stream.resample_method == "peaks"
        or any(stream.proplist.get(mark) == "true" for mark in NOT_AN_APP)
    )
