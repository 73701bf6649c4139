"""Builds a real Flatpak in a desktop's home folder, from this system's `notify-send`."""

import shutil

import pytest

from tests.support.waiting import wait_for

APP, RUNTIME = "org.example.Sandboxed", "org.example.Platform"
PORTAL = {
    "/usr/libexec/xdg-desktop-portal-gtk": "org.freedesktop.impl.portal.desktop.gtk",
    "/usr/libexec/xdg-desktop-portal": "org.freedesktop.portal.Desktop",
}
BUILD = f"""
mkdir ~/build; cd ~/build; arch=$(flatpak --default-arch)
mkdir -p runtime/files runtime/usr/bin app/files app/export/share/applications
cp /usr/bin/notify-send runtime/usr/bin; cp /usr/sbin/ldconfig runtime/usr/bin
for library in $(ldd /usr/bin/notify-send | grep -o '/[^ ]*'); do
    install -D "$library" "runtime/usr${{library#/usr}}"
done
printf '[Runtime]\\nname={RUNTIME}\\n' >runtime/metadata
printf '[Application]\\nname={APP}\\ncommand=notify-send\\n' >app/metadata
echo "runtime={RUNTIME}/$arch/master" >>app/metadata
printf '[Desktop Entry]\\nType=Application\\nName=Sandboxed\\nExec=notify-send\\n' \\
    >app/export/share/applications/{APP}.desktop
flatpak build-export --runtime repo runtime
flatpak build-export repo app
flatpak --user remote-add --no-gpg-verify local repo
flatpak --user install --noninteractive local {APP}
"""


def install(desktop):
    """With the portal, through which its libnotify sends."""
    if not all(map(shutil.which, ("flatpak", "notify-send", *PORTAL))):
        pytest.skip("needs flatpak, notify-send and the portal")
    if desktop.run(
        "bwrap", "--unshare-all", "--bind", "/", "/", "--proc", "/proc", "true"
    ).returncode:
        pytest.skip("may not make a sandbox")
    done = desktop.run("sh", "-ec", BUILD, timeout=120)
    assert done.returncode == 0, done.stderr
    for program, name in PORTAL.items():
        desktop.spawn(program, env={"XDG_CURRENT_DESKTOP": "GNOME"})
        wait_for(lambda name=name: desktop.owned(name), program, 60)


def notify(desktop, summary, body):
    """The app then waits for a click."""
    words = "flatpak", "run", APP, "--action=default=Open", summary, body
    desktop.spawn(*words)
