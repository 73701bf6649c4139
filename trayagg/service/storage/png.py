"""Turns pictures into small PNG files."""

import io
import struct
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from trayagg.core.model.notification import Pixels

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 256
_MOST_PIXELS = 64 * 2**20


def of_pixels(pixels: Pixels, *, compressed: bool = True) -> bytes:
    width, height, stride, data = pixels.width, pixels.height, pixels.rowstride, pixels.data
    mode = "RGBA" if pixels.has_alpha else "RGB"
    if max(width, height) > LONGEST_SIDE:
        from PIL import Image  # slow to load, and many users never need it

        whole = data.ljust(height * stride, b"\0")
        return _shrunk(Image.frombytes(mode, (width, height), whole, "raw", mode, stride))
    # Pillow tries each filter on each row, which takes five times as long.
    length = width * len(mode)
    rows = b"\0".join([b"", *[data[at : at + length] for at in range(0, len(data), stride)]])
    header = struct.pack(">IIBBxxx", width, height, 8, 6 if pixels.has_alpha else 2)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows, int(compressed)), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )


def of_file(file: Path) -> bytes:
    from PIL.ImageOps import exif_transpose

    with _open(file) as image:
        image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))  # a JPEG need not be decoded whole
        upright = exif_transpose(image).convert("RGBA" if image.has_transparency_data else "RGB")
    return _shrunk(upright)


def is_large(file: Path) -> bool:
    with _open(file) as image:
        return max(image.size) > LONGEST_SIDE


def _open(file: Path) -> "Image":
    """Reads only the header."""
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = _MOST_PIXELS
    return Image.open(file)


def _shrunk(image: "Image") -> bytes:
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()
