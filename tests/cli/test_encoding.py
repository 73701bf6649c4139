import os
import subprocess
import sys

from tests.support.systems import WINDOWS, own_windows_folders


def test_redirected_output_is_utf_8_whatever_the_code_page(tmp_path):
    env = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "PYTHONIOENCODING": "cp1252"}
    env["XDG_RUNTIME_DIR"] = str(tmp_path)
    if WINDOWS:
        env = own_windows_folders(tmp_path)

    def run(*arguments):
        command = [sys.executable, "-m", "trayagg", "account", *arguments]
        return subprocess.run(command, env=env, capture_output=True, stdin=subprocess.DEVNULL)

    added = run("add", "feed", "日本語", "--url", "http://127.0.0.1/feed", "--no-test")
    assert "日本語" in added.stdout.decode()
    assert "中文" in run("remove", "中文").stderr.decode()
