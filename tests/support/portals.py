"""A system whose portal sends notifications to the shell, as GNOME's does."""

from trayagg.system.portal import FOLDER, KEY


def install_portals(root):
    """Return the variables of a session on it."""
    (folder := root / "share" / FOLDER / "portals").mkdir(parents=True)
    (folder.parent / "gnome-portals.conf").write_text("[preferred]\ndefault=gnome;gtk;\n")
    for name in ("gnome", "gtk"):
        (folder / f"{name}.portal").write_text(f"[portal]\nInterfaces={KEY};\n")
    folders = dict.fromkeys(("XDG_DATA_DIRS", "XDG_CONFIG_DIRS"), str(root / "share"))
    return folders | {"XDG_CURRENT_DESKTOP": "GNOME"}
