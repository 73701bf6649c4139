from types import SimpleNamespace

import pytest

from tests.support.systems import not_on_windows
from tests.support.timeline import settings
from trayagg.system.user_names import with_names

pytestmark = not_on_windows("it is about Unix's accounts")


@pytest.mark.parametrize(
    ("comment", "config", "names"),
    [
        ("Sam Ward,,,", "", ("Sam Ward", "Sam")),
        ("Dr. J Ana Ruiz,Room 4", "", ("Dr. J Ana Ruiz", "Ana")),
        ("Sam", "", ("Sam",)),
        (",,,", "", ()),
        ("Sam Ward", "[me]\nnames = []", ()),
        ("Sam Ward", "[me]\nnames = 'samw'", ("samw",)),
    ],
)
def test_names_that_are_left_out_are_the_accounts(monkeypatch, comment, config, names):
    monkeypatch.setattr("os.getuid", lambda: 1000)
    monkeypatch.setattr("pwd.getpwuid", lambda _: SimpleNamespace(pw_gecos=comment))
    assert with_names(settings(config)).me.names == names
