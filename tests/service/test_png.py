import io
import random

import pytest
from PIL import Image

from trayagg.core.model.parse import parse_pixels
from trayagg.service.storage import png


@pytest.mark.parametrize("seed", range(40))
def test_pixels_come_out_as_they_went_in(seed):
    rng = random.Random(seed)
    width, height, mode = rng.randint(1, 256), rng.randint(1, 40), rng.choice(["RGB", "RGBA"])
    stride = width * len(mode) + rng.choice([0, 1, 3, 64])
    data = rng.randbytes(height * stride)
    pixels = parse_pixels([width, height, stride, mode == "RGBA", 8, len(mode), data])
    written = png.of_pixels(pixels, compressed=seed % 2)
    Image.open(io.BytesIO(written)).verify()
    sent = Image.frombytes(mode, (width, height), data, "raw", mode, stride)
    assert Image.open(io.BytesIO(written)).tobytes() == sent.tobytes()


def test_large_pixels_are_shrunk():
    pixels = parse_pixels([1024, 512, 3072, False, 8, 3, bytes(3072 * 512)])
    assert Image.open(io.BytesIO(png.of_pixels(pixels))).size == (256, 128)
