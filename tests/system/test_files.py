import threading

import pytest

from trayagg.system.files import remove, replacing


def replace(file):
    with replacing(file) as draft:
        draft.write_text("new")


@pytest.mark.parametrize(("change", "left"), [(replace, ["new"]), (remove, [])])
def test_a_reader_does_not_keep_a_file_from_changing(tmp_path, change, left):
    """Only on Windows could it."""
    (file := tmp_path / "config.toml").write_text("old")
    with file.open() as reader:
        threading.Timer(0.1, reader.close).start()
        change(file)
    assert [each.read_text() for each in tmp_path.iterdir()] == left
