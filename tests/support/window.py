"""Real apps with a window, on X11 and on Wayland."""

import subprocess

from tests.support.servers import program

# GTK takes the X11 class and the Wayland app id alike from the program's name.
SCRIPT = """
import gi, os, sys
from gi.repository import GLib
GLib.set_prgname(sys.argv[1])
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

def obey(*_):
    for order in os.read(0, 1000).decode().split():
        getattr(window, order)()
    return True

window = Gtk.Window()
window.show()
GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_IN, obey)
Gtk.main()
"""


def open_window(desktop, name):
    """The process. Its `order` takes a method of the window, such as `fullscreen`."""
    app = desktop.spawn("/usr/bin/python3", "-c", SCRIPT, name, stdin=subprocess.PIPE, text=True)
    app.order = lambda order: print(order, file=app.stdin, flush=True)
    return app


def play_film(desktop):
    """In a window, by a player that keeps the screen on."""
    output = "wlshm" if "WAYLAND_DISPLAY" in desktop.env else "x11"
    film = "av://lavfi:color=red:size=320x200:rate=2"
    return desktop.spawn(program("mpv"), "--no-config", "--no-audio", f"--vo={output}", film)
