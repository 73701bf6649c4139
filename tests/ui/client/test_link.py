from trayagg.ui.client.link import Memory


def test_a_damaged_memory_is_as_good_as_none(tmp_path):
    (file := tmp_path / "windows.json").write_text('{"looked": "x"')
    memory = Memory(file)
    memory.looked = 7
    memory.save()
    assert Memory(file).looked == 7
