import pytest

from tests.support.app import App
from tests.support.desktop import Desktop


@pytest.fixture
def desktop():
    with Desktop("dunst") as desktop:
        yield desktop


@pytest.fixture
def app(desktop):
    """Its timer never ends by itself, so a test says when."""
    with App(desktop.env) as app:
        app.configure('[timing]\nwindow = "1h"\n')
        app.toasts = desktop.recorder().toasts
        app.start()
        yield app
