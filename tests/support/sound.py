"""A real PipeWire in a private session, with a microphone and a speaker that are not there."""

from tests.support.servers import program
from tests.support.waiting import wait_for


class Sound:
    def __init__(self, desktop):
        self._desktop = desktop
        self._programs = [program(each) for each in ("pipewire", "wireplumber", "pipewire-pulse")]
        program("pactl")
        desktop.env["PULSE_SERVER"] = f"unix:{desktop.root}/run/pulse/native"

    def start(self):
        desktop, (pipewire, *others) = self._desktop, self._programs
        (socket := desktop.root / "run/pipewire-0").unlink(missing_ok=True)
        # The machine's own sound cards and cameras are left alone.
        for kind in ("alsa", "v4l2", "libcamera"):
            desktop.write(
                f".config/wireplumber/main.lua.d/60-{kind}.lua", f"{kind}_monitor.enabled = false"
            )
        desktop.write(".config/wireplumber/bluetooth.lua.d/90-enable-all.lua", "")
        self._processes = [desktop.spawn(pipewire)]
        wait_for(socket.exists, "PipeWire")
        self._processes += map(desktop.spawn, others)
        wait_for(lambda: desktop.run("pactl", "info").returncode == 0, "its PulseAudio server")
        for options in ("sink_name=speaker", "sink_name=mic media.class=Audio/Source/Virtual"):
            desktop.run("pactl", "load-module", "module-null-sink", *options.split(), check=True)
        wait_for(lambda: "mic" in self._list("sources"), "the microphone")

    def kill(self):
        for process in self._processes:
            process.kill()
            process.wait()

    def record(self, *command):
        """Return the process, once the server lists it."""
        before = self._list("source-outputs").count("\n")
        recorder = self._desktop.spawn(*command)
        wait_for(lambda: self._list("source-outputs").count("\n") > before, "the recording")
        return recorder

    def _list(self, kind):
        return self._desktop.run("pactl", "list", "short", kind).stdout
