"""Switches each daemon's own Do Not Disturb, as its users and its settings window do."""

MAKO_CONFIG = "[mode=focus]\ninvisible=1\n"
LXQT = "$HOME/.config/lxqt/notifications.conf"
BUDGIE = (
    "gdbus call -e -d org.budgie_desktop.Notifications -o /org/budgie_desktop/Notifications "
    "-m org.buddiesofbudgie.budgie.Dispatcher"
)
SWITCHES = {
    "dunst": "dunstctl set-paused $ON",
    "mako": "makoctl set-mode $($ON && echo focus || echo default)",
    "swaync": "swaync-client --dnd-$($ON && echo on || echo off) --skip-wait",
    "xfce": "xfconf-query -c xfce4-notifyd -p /do-not-disturb --create -t bool -s $ON",
    "mate": "gsettings set org.mate.NotificationDaemon do-not-disturb $ON",
    "lxqt": rf'printf "[General]\ndoNotDisturb=$ON\n" >{LXQT}.new && mv {LXQT}.new {LXQT}',
    "cinnamon": "gsettings set org.cinnamon.desktop.notifications display-notifications "
    "$($ON && echo false || echo true)",
    "budgie": f"{BUDGIE}.GetDoNotDisturb | grep -q $ON || {BUDGIE}.ToggleDoNotDisturb",
    "gnome": "gsettings set org.gnome.desktop.notifications show-banners "
    "$($ON && echo false || echo true)",
}


def switch(desktop, on):
    desktop.run("sh", "-c", f"ON={str(on).lower()}; {SWITCHES[desktop.kind]}", check=True)
