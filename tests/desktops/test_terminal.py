import subprocess

from tests.support.app import App
from tests.support.desktop import Desktop


def test_output_that_nobody_reads_holds_up_neither_apps_nor_a_quit():
    with Desktop("headless") as desktop, App(desktop.env) as app:
        service, client = app.start(stdout=subprocess.PIPE), desktop.client()
        for number in range(50):
            client.notify("Down", "ö" * 1000, app=f"host{number}", hints={"urgency": 2})
        app.run("quit")
        service.wait(30)
        with service.stdout:
            assert 0 < service.stdout.read().count(b"] Down") < 50
