"""Copies a notification's pictures on arrival, because senders delete theirs.

A toast gets a full copy in the runtime folder, for as long as it needs one. The history gets a
small one, and only of a notification that is stored.
"""

import contextlib
import hashlib
import io
import re
import shutil
import stat
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trayagg.core.model.notification import Item, Notification, Pixels
from trayagg.system.paths import Paths, make_private, private_file

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES, MOST_PASSING_BYTES, MOST_STORED_BYTES = 8 * 2**20, 64 * 2**20, 256 * 2**10
LONGEST_SIDE = 256
_MOST_PIXELS = 64 * 2**20
_LASTING = ("/usr/", "/opt/", "/nix/store/", "/var/lib/flatpak/", "/snap/")
# How a file begins, by the suffix of its copy.
_SORTS = {
    ".png": rb"\x89PNG",
    ".jpg": rb"\xff\xd8\xff",
    ".gif": rb"GIF8",
    ".webp": rb"RIFF....WEBP",
    ".bmp": rb"BM....\0\0\0\0",
    ".ico": rb"\0\0\x01\0",
    ".tiff": rb"II\*\0|MM\0\*",
    ".ppm": rb"P[1-6]\s[\s\d#]",
    ".avif": rb"....ftyp(?:avi|hei|mif)",
    ".jxl": rb"\xff\x0a|....JXL ",
    ".xpm": rb"/\* XPM",
    ".svg": rb"(?:\xef\xbb\xbf)?\s*+(?=<)(?!<!doctype html|<html).*?<(?:svg:)?svg[\s>]",
}
_SHRINKABLE = (".png", ".jpg", ".gif", ".webp", ".bmp", ".ico", ".tiff", ".ppm")
_HEAD = 4096


def has_pictures(notification: Notification) -> bool:
    return bool(notification.pixels) or "/" in (notification.image[:1], notification.app_icon[:1])


class Pictures:
    def __init__(self, paths: Paths, find: Callable[[int], Item | None]) -> None:
        """`find` gives a notification that waits or is on screen."""
        self._passing, self._stored, self._find = paths.passing_images, paths.images, find
        self._sizes: dict[str, int] = {}  # of the copies for toasts
        self._room = MOST_PASSING_BYTES
        self._users: defaultdict[str, set[int]] = defaultdict(set)
        self._shrinking: dict[str, Future[None]] = {}
        self._thread = ThreadPoolExecutor(1)
        shutil.rmtree(self._passing, ignore_errors=True)

    def for_toast(self, item: Item) -> Item:
        """A file that cannot be copied is left for the desktop to read, as without trayagg."""
        sent = item.notification
        image, icon = self._copy(sent.pixels or sent.image), self._copy(sent.app_icon)
        item = replace(item, notification=replace(sent, image=image, app_icon=icon, pixels=None))
        self.used_by(item)
        return item

    def used_by(self, item: Item) -> None:
        for path in self._sizes.keys() & _paths_in(item):
            self._users[path].add(item.id)

    def for_history(self, item: Item | None) -> Item | None:
        """A picture that cannot be stored is left out."""
        if not item or not has_pictures(sent := item.notification):
            return item
        image, icon = self._store(sent.image), self._store(sent.app_icon)
        return replace(item, notification=replace(sent, image=image, app_icon=icon, pixels=None))

    def remove_unused(self) -> None:
        self._shrinking = {path: job for path, job in self._shrinking.items() if not job.done()}
        for path in self._sizes.keys() - self._shrinking.keys():
            users = filter(None, map(self._find, self._users[path]))
            if not any(path in _paths_in(item) for item in users):
                Path(path).unlink(missing_ok=True)
                self._room += self._sizes.pop(path)
                del self._users[path]

    def close(self) -> None:
        self._thread.shutdown()
        shutil.rmtree(self._passing, ignore_errors=True)

    def _copy(self, picture: Pixels | str) -> str:
        if isinstance(picture, Pixels):
            shape = f"{picture.width} {picture.rowstride} {picture.has_alpha}".encode()
            name = f"{_digest(shape + picture.data)}.png"
            return self._pass(name, lambda: _as_png(_image_of(picture)))
        if not picture.startswith("/"):
            return picture
        try:
            about = Path(picture).stat()
            if not stat.S_ISREG(about.st_mode):  # reading a pipe or a device could block for ever
                return ""
            if picture.startswith(_LASTING) or about.st_size > min(MOST_BYTES, self._room):
                return picture
            with Path(picture).open("rb") as file:
                if not (suffix := _sort_of(head := file.read(_HEAD))):
                    return picture
                data = head + file.read(MOST_BYTES)
        except OSError:
            return ""
        return self._pass(f"{_digest(data)}{suffix}", lambda: data) or picture

    def _pass(self, name: str, content: Callable[[], bytes]) -> str:
        if (path := str(self._passing / name)) not in self._sizes:
            if not _write(Path(path), data := content()):
                return ""
            self._sizes[path] = len(data)
            self._room -= len(data)
        return path

    def _store(self, picture: str) -> str:
        if picture not in self._sizes:
            return picture if picture[:1] != "/" or picture.startswith(_LASTING) else ""
        source = Path(picture)
        as_it_is, shrunk = self._stored / source.name, self._stored / f"{source.stem}.png"
        if as_it_is.exists():
            return str(as_it_is)
        if shrunk.exists() or picture in self._shrinking:
            return str(shrunk)
        small = self._sizes[picture] <= MOST_STORED_BYTES
        try:
            if source.suffix in _SHRINKABLE:
                with _open(source) as image:
                    if not small or max(image.size) > LONGEST_SIDE:  # too slow for an app to wait
                        self._shrinking[picture] = self._thread.submit(_shrink, source, shrunk)
                        return str(shrunk)
            return str(as_it_is) if small and _write(as_it_is, source.read_bytes()) else ""
        except Exception:  # a decoder may raise anything at a broken file
            return ""


def _paths_in(item: Item) -> tuple[str, str]:
    return item.notification.image, item.notification.app_icon


def _sort_of(head: bytes) -> str | None:
    return next((name for name, start in _SORTS.items() if re.match(start, head, re.S)), None)


def _open(file: Path) -> "Image":
    """Reads only the header."""
    from PIL import Image  # slow to load, and many users never need it

    Image.MAX_IMAGE_PIXELS = _MOST_PIXELS
    return Image.open(file)


def _image_of(pixels: Pixels) -> "Image":
    from PIL import Image

    mode, size = "RGBA" if pixels.has_alpha else "RGB", (pixels.width, pixels.height)
    data = pixels.data.ljust(pixels.height * pixels.rowstride, b"\0")
    return Image.frombytes(mode, size, data, "raw", mode, pixels.rowstride)


def _as_png(image: "Image") -> bytes:
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()


def _shrink(source: Path, target: Path) -> None:
    from PIL.ImageOps import exif_transpose

    with _open(source) as image:
        image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))  # a JPEG need not be decoded whole
        upright = exif_transpose(image).convert("RGBA" if image.has_transparency_data else "RGB")
    _write(target, _as_png(upright))


def _write(target: Path, data: bytes) -> bool:
    draft = target.with_suffix(".draft")
    try:
        make_private(target.parent)
        private_file(draft).write_bytes(data)
        draft.replace(target)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
        return False
    return True


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
