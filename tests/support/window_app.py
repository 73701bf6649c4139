"""A real GTK app with a window, for the system's Python. Its argument is its id, and the title.

Each line of input is JSON: the keywords of `notify` or, with "portal", of `through_portal`; or
{"close": id}. Each line of output is JSON too: what it is answered, and what it hears.
Like a chat app, it raises its window on a click, with the activation token that came with it.
"""

import json
import sys

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gio, GLib, Gtk  # noqa: E402

NAME, PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
PORTAL = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
PORTAL_NOTIFICATION = "org.freedesktop.portal.Notification"

app = Gtk.Application(application_id=sys.argv[1])
ours, portal = set(), []


def say(*what):
    print(json.dumps(what), flush=True)


def call(bus, name, path, interface, member, signature, *values):
    arguments = GLib.Variant(signature, values)
    return bus.call_sync(name, path, interface, member, arguments, None, 0, 60_000, None).unpack()


def notify(summary, body="", actions=(), hints=(), timeout=-1):
    signatures = {bool: "b", int: "y", str: "s"}
    hints = {"desktop-entry": sys.argv[1]} | dict(hints)
    typed = {key: GLib.Variant(signatures[type(value)], value) for key, value in hints.items()}
    values = "Chat", 0, "", summary, body, actions, typed, timeout
    bus = app.get_dbus_connection()
    (number,) = call(bus, NAME, PATH, NAME, "Notify", "(susssasa{sv}i)", *values)
    ours.add(number)
    return number


def through_portal(title, buttons, category=""):
    """With plain action names, as libnotify sends them from a Flatpak."""
    if not portal:  # outside a sandbox, a program names itself on a new connection
        flags = Gio.DBusConnectionFlags
        address = Gio.dbus_address_get_for_bus_sync(Gio.BusType.SESSION)
        how = flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
        portal.append(bus := Gio.DBusConnection.new_for_address_sync(address, how))
        registry = "org.freedesktop.host.portal.Registry"
        call(bus, *PORTAL, registry, "Register", "(sa{sv})", sys.argv[1], {})
        heard = "ActionInvoked", None, None, 0, lambda *its: say(its[4], *its[5].unpack()[:2])
        bus.signal_subscribe(PORTAL[0], PORTAL_NOTIFICATION, *heard)
    listed = [
        {"label": GLib.Variant("s", key), "action": GLib.Variant("s", key)} for key in buttons
    ]
    fields = {"title": GLib.Variant("s", title), "buttons": GLib.Variant("aa{sv}", listed)}
    fields |= {"default-action": GLib.Variant("s", "default")}
    fields |= {"category": GLib.Variant("s", category)} if category else {}
    call(portal[0], *PORTAL, PORTAL_NOTIFICATION, "AddNotification", "(sa{sv})", title, fields)
    return title


def on_line(channel, _):
    if not (line := channel.readline()):
        return app.quit()
    asked = json.loads(line)
    if "close" in asked:
        bus = app.get_dbus_connection()
        call(bus, NAME, PATH, NAME, "CloseNotification", "(u)", asked["close"])
        say("answer", asked["close"])
    else:
        say("answer", (through_portal if asked.pop("portal", False) else notify)(**asked))
    return True


def on_signal(_bus, _sender, _path, _interface, member, values):
    number, value = values.unpack()
    if number in ours:
        if member == "ActivationToken":
            app.get_active_window().set_startup_id(value)
        elif (member, value) == ("ActionInvoked", "default"):
            app.get_active_window().present()
        say(member, number, value)


def on_activate(_):
    if not app.get_windows():
        Gtk.ApplicationWindow(application=app, title=sys.argv[1]).set_default_size(360, 240)
        app.get_dbus_connection().signal_subscribe(NAME, NAME, None, None, None, 0, on_signal)
        events = GLib.IO_IN | GLib.IO_HUP
        GLib.io_add_watch(GLib.IOChannel.unix_new(0), GLib.PRIORITY_DEFAULT, events, on_line)
    app.get_windows()[0].present()


app.connect("activate", on_activate)
app.run([])
