"""The servers that trayagg knows, one module each."""

from trayagg.desktops.linux.known import dunst, lxqt, mako, mate, swaync, xfce

# Programs that do nothing but show notifications, and so may be restarted.
DAEMONS = tuple(module.PROFILE for module in (dunst, mako, swaync, xfce, mate, lxqt))
