"""A real GLib app, for the system's Python. It prints each action that it is sent.

Each line of input is JSON: {"id", "title", "action"} to notify, or {"id"} to withdraw.
"""

import json
import sys

from gi.repository import Gio, GLib

app = Gio.Application(application_id=sys.argv[1])
app.register()
action = Gio.SimpleAction.new("open", GLib.VariantType("s"))
action.connect("activate", lambda _, target: print("open", target.unpack(), flush=True))
app.add_action(action)


def on_line(channel, _):
    asked = json.loads(channel.readline())
    if "title" in asked:
        notification = Gio.Notification.new(asked["title"])
        notification.set_body("1 < 2")
        notification.set_icon(Gio.BytesIcon.new(GLib.Bytes(b"\x89PNG")))
        notification.set_default_action(asked["action"])
        app.send_notification(asked["id"], notification)
    else:
        app.withdraw_notification(asked["id"])
    return True


GLib.io_add_watch(GLib.IOChannel.unix_new(0), GLib.PRIORITY_DEFAULT, GLib.IO_IN, on_line)
GLib.MainLoop().run()
