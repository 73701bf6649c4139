"""The names of the Desktop Notifications Specification and of the standard interfaces."""

NAME = "org.freedesktop.Notifications"  # of the bus name and the interface alike
PATH = "/org/freedesktop/Notifications"
NOTIFY = "susssasa{sv}i"
PROPERTIES = "org.freedesktop.DBus.Properties"
INTROSPECTABLE = "org.freedesktop.DBus.Introspectable"


# The flags of RequestName.
ALLOW_REPLACEMENT, REPLACE_EXISTING, DO_NOT_QUEUE = 1, 2, 4
