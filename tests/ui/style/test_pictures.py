import os

from PIL import Image

from trayagg.ui.style.pictures import decode


def test_pictures_that_are_too_large_or_no_files_are_refused(qapp, tmp_path):
    Image.new("RGB", (1000, 500), "red").save(tmp_path / "photo", "JPEG")
    Image.new("1", (9000, 9000)).save(tmp_path / "bomb.png")
    (tmp_path / "text.png").write_text("no picture")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.png")
    assert decode(str(tmp_path / "photo")).size().toTuple() == (128, 64)
    for name in ("bomb.png", "text.png", "pipe.png", "missing.png"):
        assert decode(str(tmp_path / name)).isNull()
