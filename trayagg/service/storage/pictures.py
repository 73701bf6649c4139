"""Copies a notification's pictures on arrival, because senders delete theirs.

A toast gets a full copy in the runtime folder, for as long as it needs one. The history gets a
small one, and only of a notification that is stored. Inline pixels that are stored need no second.
"""

import contextlib
import hashlib
import os
import re
import shutil
import stat
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from trayagg.core.model.notification import Item, Notification, Pixels, is_file
from trayagg.service.storage import png
from trayagg.system.paths import Paths, make_private

MOST_BYTES, MOST_PASSING_BYTES, MOST_STORED_BYTES = 8 * 2**20, 64 * 2**20, 256 * 2**10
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
_FLOOD_GAP = 0.002  # seconds


def has_pictures(notification: Notification) -> bool:
    return (
        bool(notification.pixels) or is_file(notification.image) or is_file(notification.app_icon)
    )


class Pictures:
    def __init__(self, paths: Paths, find: Callable[[int], Item | None]) -> None:
        """`find` gives a notification that waits or is on screen."""
        self._passing, self._stored, self._find = paths.passing_images, paths.images, find
        self._in_history = f"{paths.images}{os.sep}"
        self._sizes: dict[str, int] = {}  # of the copies for toasts
        self._encoded_at = 0.0
        self._room = MOST_PASSING_BYTES
        self._users: defaultdict[str, set[int]] = defaultdict(set)
        self._shrinking: dict[str, Future[None]] = {}
        self._thread = ThreadPoolExecutor(1)
        shutil.rmtree(self._passing, ignore_errors=True)

    def for_toast(self, item: Item, storable: Item | None = None) -> Item:
        """A file that cannot be copied is left for the desktop to read, as without trayagg."""
        sent = item.notification
        if sent.pixels:
            image = self._save(sent.pixels, stored=bool(storable and storable.notification.pixels))
        else:
            image = self._copy(sent.image)
        icon = self._copy(sent.app_icon)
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

    def _save(self, pixels: Pixels, *, stored: bool) -> str:
        shape = f"{pixels.width} {pixels.rowstride} {pixels.has_alpha}".encode()
        name = f"{_digest(shape + pixels.data)}.png"
        path = self._in_history + name
        if stored and (os.access(path, os.F_OK) or _write(path, self._as_png(pixels))):
            return path
        return self._pass(name, lambda: self._as_png(pixels))

    def _as_png(self, pixels: Pixels) -> bytes:
        """Compressing would take most of the time of a flood of new pictures."""
        data = png.of_pixels(pixels, compressed=time.monotonic() - self._encoded_at > _FLOOD_GAP)
        self._encoded_at = time.monotonic()
        return data

    def _copy(self, picture: str) -> str:
        if not is_file(picture):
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
            if not _write(path, data := content()):
                return ""
            self._sizes[path] = len(data)
            self._room -= len(data)
        return path

    def _store(self, picture: str) -> str:
        if picture not in self._sizes:
            lasts = not is_file(picture) or picture.startswith((*_LASTING, self._in_history))
            return picture if lasts else ""
        source = Path(picture)
        as_it_is, shrunk = self._stored / source.name, self._stored / f"{source.stem}.png"
        if as_it_is.exists():
            return str(as_it_is)
        if shrunk.exists() or picture in self._shrinking:
            return str(shrunk)
        small = self._sizes[picture] <= MOST_STORED_BYTES
        try:
            if source.suffix in _SHRINKABLE and (png.is_large(source) or not small):
                # Too slow for an app to wait.
                self._shrinking[picture] = self._thread.submit(_shrink, source, shrunk)
                return str(shrunk)
            return str(as_it_is) if small and _write(str(as_it_is), source.read_bytes()) else ""
        except Exception:  # a decoder may raise anything at a broken file
            return ""


def _paths_in(item: Item) -> tuple[str, str]:
    return item.notification.image, item.notification.app_icon


def _sort_of(head: bytes) -> str | None:
    return next((name for name, start in _SORTS.items() if re.match(start, head, re.S)), None)


def _shrink(source: Path, target: Path) -> None:
    _write(str(target), png.of_file(source))


def _write(target: str, data: bytes) -> bool:
    """With plain paths, since pathlib would take as long as the writing."""
    draft = f"{target}.draft"
    try:
        try:
            file = _create(draft)
        except FileNotFoundError:
            make_private(Path(target).parent)
            file = _create(draft)
        with file:
            file.write(data)
        os.replace(draft, target)  # noqa: PTH105
    except OSError:
        with contextlib.suppress(OSError):
            Path(draft).unlink()
        return False
    return True


def _create(path: str) -> BinaryIO:
    return open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
