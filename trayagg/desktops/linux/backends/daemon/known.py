"""The notification servers that may be restarted, since no window or panel goes with them."""

from trayagg.desktops.linux.dbus.names import ALLOW_REPLACEMENT, DO_NOT_QUEUE, REPLACE_EXISTING
from trayagg.desktops.linux.display.quirks import DaemonQuirks

DAEMONS = (
    # dunst draws no buttons: actions are in its context menu, which has room for any number.
    DaemonQuirks("dunst", keeps_invented_ids=True, buttons=8, actions_in_menu=True),
    # mako draws no buttons: actions are in `makoctl menu`, which has room for any number.
    DaemonQuirks(
        "mako",
        needs="WAYLAND_DISPLAY",
        name_flags=DO_NOT_QUEUE,
        buttons=8,
        actions_in_menu=True,
        # Given both, it replaces the notification with itself, and uses freed memory.
        tags_instead_of_id=("x-dunst-stack-tag", "x-canonical-private-synchronous"),
    ),
    # SwayNotificationCenter moves a toast to its panel after ten seconds, without a signal.
    DaemonQuirks(
        "swaync",
        needs="WAYLAND_DISPLAY",
        name_flags=0,
        buttons=3,
        visible_for=10,
        finds_icon_by_entry=True,
    ),
    # Xfce's daemon draws the default action as a button too.
    DaemonQuirks(
        "xfce4-notifyd",
        folders=("lib*/xfce4/notifyd", "lib/*/xfce4/notifyd"),
        session="XFCE",
        keeps_invented_ids=True,
        name_flags=REPLACE_EXISTING,
        buttons=3,
    ),
    # MATE's daemon exits after 30 idle seconds, and is started again when there is a toast.
    DaemonQuirks(
        "mate-notification-daemon",
        folders=("libexec", "lib*/mate-notification-daemon", "libexec/mate-notification-daemon"),
        session="MATE",
        name_flags=ALLOW_REPLACEMENT,
        leaves_when_idle=True,
        buttons=3,
    ),
    # LXQt's daemon turns more than two actions into a drop-down list.
    DaemonQuirks(
        "lxqt-notificationd",
        session="LXQt",
        keeps_invented_ids=True,
        buttons=2,
        shows_app_name=True,
        rich_summary=True,
        visible_for=10,
    ),
    # Budgie's daemon also draws Alt-Tab, the volume display and the logout dialog.
    DaemonQuirks(
        "budgie-daemon",
        folders=("libexec/budgie-desktop",),
        session="Budgie",
        name_flags=ALLOW_REPLACEMENT,
        only_in_session=True,
        keeps_invented_ids=True,
        buttons=3,
        default_action_last=True,
        stand_in_name="Unknown",
    ),
)
