"""The primary: one process and one loop that wires the core to the desktop and the history."""
