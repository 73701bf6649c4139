"""Copies a notification's pictures on arrival, because senders delete theirs."""

import hashlib
import io
import stat
from pathlib import Path

from msgspec.structs import replace

from trayagg.core.model.notification import Notification, Pixels
from trayagg.system.paths import make_private, private_file

MOST_BYTES = 8 * 2**20
LONGEST_SIDE = 256
_LASTING = ("/usr/", "/opt/", "/nix/store/", "/var/lib/flatpak/", "/snap/")


def has_pictures(notification: Notification) -> bool:
    return bool(notification.pixels) or "/" in (notification.image[:1], notification.app_icon[:1])


def keep_pictures(notification: Notification, folder: Path) -> Notification:
    """A picture that cannot be kept is left out."""
    return replace(
        notification,
        image=_keep(notification.pixels or notification.image, folder),
        app_icon=_keep(notification.app_icon, folder),
        pixels=None,
    )


def _keep(picture: Pixels | str, folder: Path) -> str:
    try:
        if isinstance(picture, Pixels):
            shape = f"{picture.width} {picture.rowstride} {picture.has_alpha}".encode()
            target = folder / f"{_digest(shape + picture.data)}.png"
            return str(target) if target.exists() else _write(target, _as_png(picture))
        if not picture.startswith("/"):
            return picture
        if not _is_small_file(Path(picture)):
            return ""
        if picture.startswith(_LASTING):
            return picture
        data = Path(picture).read_bytes()
        target = folder / f"{_digest(data)}{Path(picture).suffix[:8]}"
        return str(target) if target.exists() else _write(target, data)
    except OSError:
        return ""


def _is_small_file(path: Path) -> bool:
    """Reading a pipe or a device could block for ever."""
    about = path.stat()
    return stat.S_ISREG(about.st_mode) and 0 < about.st_size <= MOST_BYTES


def _as_png(pixels: Pixels) -> bytes:
    from PIL import Image  # slow to load, and many users never need it

    mode = "RGBA" if pixels.has_alpha else "RGB"
    data = pixels.data.ljust(pixels.height * pixels.rowstride, b"\0")
    image = Image.frombytes(
        mode, (pixels.width, pixels.height), data, "raw", mode, pixels.rowstride
    )
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()


def _write(target: Path, data: bytes) -> str:
    make_private(target.parent)
    draft = target.with_name("draft")
    private_file(draft).write_bytes(data)
    draft.replace(target)
    return str(target)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
