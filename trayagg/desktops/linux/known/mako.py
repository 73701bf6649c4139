"""mako draws no buttons: actions are in `makoctl menu`, which has room for any number."""

from trayagg.desktops.linux.profile import Profile
from trayagg.desktops.linux.protocol import DO_NOT_QUEUE

PROFILE = Profile("mako", "mako", needs="WAYLAND_DISPLAY", name_flags=DO_NOT_QUEUE, buttons=8)
