"""`python -m benchmarks [PART...]` measures trayagg and its peers in one run."""

import sys

from benchmarks import bus, commands, endurance, rules, window

PARTS = {
    part.__name__: part
    for part in (
        *(bus.servers, bus.urgent, bus.idle, bus.untuned),
        *(commands.start, commands.command_line, commands.replay, commands.long_jobs),
        *(window.window, rules.rules),
        *(endurance.kills, endurance.failover, endurance.floods),
    )
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"unknown part {unknown.pop()}; expected some of: {' '.join(PARTS)}")
for name in sys.argv[1:] or PARTS:
    print(f"\n{name}: {PARTS[name].__doc__}\n", flush=True)
    PARTS[name]()
