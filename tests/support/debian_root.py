"""Builds a newer Debian, with its desktops and trayagg, in a folder that `booted.py` boots.

    python -m tests.support.debian_root            # trixie; at once if it is up to date
    python -m tests.support.debian_root forky

It needs root, debootstrap, about 2.5 GB, and the Debian mirror that this machine's apt uses.
The roots are kept in $TRAYAGG_ROOTS, and $TRAYAGG_SUITE says which one the tests boot.
"""

import fcntl
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
ROOTS = Path(os.environ.get("TRAYAGG_ROOTS", "/var/tmp/trayagg-desktops"))
SUITE = os.environ.get("TRAYAGG_SUITE", "trixie")
VENV, SOURCE, STAMP = "opt/trayagg/venv", "opt/trayagg/source", "opt/trayagg/built-from"
USER = 1000
PACKAGES = """
systemd-sysv libpam-systemd dbus dbus-user-session polkitd procps libglib2.0-bin libnotify-bin
python3-venv python3-gi gir1.2-gtk-4.0 fonts-dejavu-core adwaita-icon-theme librsvg2-common
libgl1-mesa-dri libegl1 libgl1 libxcb-cursor0 libxkbcommon-x11-0 libxcb-icccm4 libxcb-keysyms1
libxcb-shape0 xvfb xdotool scrot xwayland pipewire-pulse wireplumber pulseaudio-utils
gnome-shell gnome-session gjs xdg-desktop-portal-gnome xdg-desktop-portal-gtk
plasma-workspace plasma-desktop plasma-pa kwin-wayland qt6-wayland xdg-desktop-portal-kde
sway dunst mako-notifier sway-notification-center xfce4-notifyd
"""
# Run in the root's folder, in new namespaces. /dev is private, and the kernel's settings read-only.
MOUNTS = """
mount -t proc proc proc; mount --bind -o ro proc/sys proc/sys; mount -t sysfs -o ro sysfs sys
mount -t tmpfs -o mode=755 tmpfs dev; mkdir dev/pts dev/shm; ln -s pts/ptmx /proc/self/fd dev
cp -a /dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty dev
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
"""
INSTALL_PACKAGES = f"""
apt-get -qq update
apt-get -qq install --no-install-recommends {" ".join(PACKAGES.split())} >/dev/null
apt-get clean
test -d /home/user || useradd --create-home --uid {USER} --shell /bin/bash user
rm -f /etc/systemd/user/graphical-session.target.wants/*  # or every daemon would start
"""
INSTALL_TRAYAGG = f"""
python3 -m venv /{VENV}
/{VENV}/bin/pip install -qq --disable-pip-version-check --editable /{SOURCE}
ln -sf /{VENV}/bin/trayagg /usr/local/bin
rm -r /{SOURCE}
"""


def write(folder, files):
    for name, text in files.items():
        (file := folder / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text and f"{text}\n")  # an empty unit is masked
        file.chmod(0o755 if text.startswith("#!") else 0o644)


def copy_checkout(root):
    """The installation is an editable one, so each boot brings the source that it is to test."""
    for folder in ("trayagg", "resources"):
        compiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(
            CHECKOUT / folder, root / SOURCE / folder, ignore=compiled, dirs_exist_ok=True
        )
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / file, root / SOURCE)


@contextmanager
def locked(root, how):
    """A root must not change under a desktop that runs from it."""
    with root.with_suffix(".lock").open("w") as file:
        fcntl.flock(file, how)
        yield


def administer(root, script):
    """Run as root in the root itself, with this machine's network and certificates."""
    for name in ("etc/hosts", "etc/resolv.conf", "etc/ssl/certs/ca-certificates.crt"):
        with suppress(FileNotFoundError):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(f"/{name}", root / name)
    env = os.environ | {"DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C.UTF-8", "TMPDIR": "/tmp"}
    env["PATH"] = "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
    unshare = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-ec"]
    command = [*unshare, f'{MOUNTS} exec chroot . sh -ec "$1"', "sh", script]
    subprocess.run(command, cwd=root, env=env, stdin=subprocess.DEVNULL, check=True)


def bootstrap(root, suite):
    sources = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    if not (mirrors := subprocess.check_output(sources, text=True).split()):
        sys.exit("apt knows no Debian mirror. Run apt-get update.")
    # An older debootstrap has no script named after a newer suite, but all are the same.
    command = ["debootstrap", "--variant=minbase", suite, root, mirrors[0], "sid"]
    subprocess.run(["unshare", "--mount", *command], stdout=subprocess.DEVNULL, check=True)


def build(suite):
    root, needs = ROOTS / suite, (CHECKOUT / "pyproject.toml").read_text()
    wanted = INSTALL_PACKAGES + INSTALL_TRAYAGG + needs
    with suppress(FileNotFoundError):
        if (root / STAMP).read_text() == wanted:
            return
    print(f"Building {root}. This takes some minutes, once.", flush=True)
    os.umask(0o022)
    ROOTS.mkdir(parents=True, exist_ok=True)
    with locked(root, fcntl.LOCK_EX):
        (root / STAMP).unlink(missing_ok=True)
        if not (root / "usr/bin/apt-get").exists() or (root / "debootstrap").exists():
            bootstrap(root, suite)
        unread = "".join(
            f"\npath-exclude=/usr/share/{name}/*" for name in ("doc", "help", "locale")
        )
        dates = ["apt-config", "dump", "Acquire::Check-Valid-Until", "Acquire::Check-Date"]
        settings = {
            "etc/dpkg/dpkg.cfg.d/lean": f"force-unsafe-io{unread}",
            "usr/sbin/policy-rc.d": "#!/bin/sh\nexit 101",
            # The root checks the mirror's dates exactly as this machine does.
            "etc/apt/apt.conf.d/dates": subprocess.check_output(dates, text=True),
            "etc/apt/apt.conf.d/retries": 'Acquire::Retries "5";',
        }
        write(root, settings)
        copy_checkout(root)
        administer(root, INSTALL_PACKAGES)
        administer(root, INSTALL_TRAYAGG)  # apart, since a package replaces the certificates
        (root / STAMP).write_text(wanted)


if __name__ == "__main__":
    build(sys.argv[1] if sys.argv[1:] else SUITE)
