import pytest

from tests.support.app import App
from tests.support.desktop import Desktop


@pytest.fixture
def desktop():
    with Desktop("dunst") as desktop:
        yield desktop


@pytest.fixture
def app(desktop, request):
    """Its timer never ends by itself, so a test says when. With no display it prints toasts."""
    with App(desktop.env) as app:
        app.configure('[timing]\nwindow = "1h"\n')
        if not request.node.get_closest_marker("starts_trayagg_itself"):
            app.toasts = desktop.recorder().toasts
            app.start()
        yield app
