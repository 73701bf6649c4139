import pytest
from dbus_fast import Message, unpack_variants
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.client import NAME, PATH, Drawn
from trayagg.core.model.notification import NORMAL, TOAST_HINT, Notification
from trayagg.core.model.toast import Toast
from trayagg.desktops.linux.backends.daemon.known import DAEMONS
from trayagg.desktops.linux.backends.plasma.backend import QUIRKS as PLASMA
from trayagg.desktops.linux.dbus.names import NOTIFY
from trayagg.desktops.linux.display.notify_arguments import SIGNATURES, notify_arguments

KNOWN = {daemon.name: daemon for daemon in DAEMONS}


def drawn(capabilities=(), quirks=KNOWN["dunst"], toast=(), **content):
    arguments = notify_arguments(
        Toast(1, Notification(**content), **dict(toast)), 0, quirks, capabilities
    )
    return Drawn(*unpack_variants(arguments))


@pytest.mark.parametrize(
    ("capabilities", "body"),
    [
        ([], "a < b"),
        (["body-markup"], "<b>a</b> &lt; b"),
        (["body-markup", "body-hyperlinks"], '<b>a</b> &lt; <a href="https://b.test">b</a>'),
    ],
)
def test_the_body_uses_only_the_markup_that_the_server_reads(capabilities, body):
    markup = '<b>a</b> &lt; <a href="https://b.test">b</a>'
    assert drawn(capabilities, body="a < b", markup=markup).body == body


def test_text_stays_text():
    assert drawn(["body-markup"], body="<img src=x>").body == "&lt;img src=x&gt;"
    assert drawn(["body-markup"], summary="<b>").summary == "<b>"
    assert "<b" not in drawn(quirks=KNOWN["lxqt-notificationd"], summary="<b>").summary


def test_the_site_is_put_back_only_where_it_would_not_show():
    content = {"summary": "Ana", "body": "Hi", "hints": {"x-kde-origin-name": "chat.test"}}
    assert drawn(**content).body == "chat.test\nHi"
    assert drawn(["x-kde-origin-name"], PLASMA, **content).body == "Hi"
    assert drawn(**content | {"summary": "chat.test: 3 messages"}).body == "Hi"


def test_a_phone_app_is_named():
    content = {"app_name": "KDE Connect", "hints": {"x-kde-display-appname": "Signal"}}
    assert drawn(**content, body="Hi")[::4] == ("Signal", "Signal\nHi")
    assert drawn(quirks=KNOWN["lxqt-notificationd"], **content, body="Hi")[::4] == ("Signal", "Hi")


def test_a_silent_toast_has_no_sound():
    hints = {"sound-name": "ding", "sound-file": "/ding.oga", "sender-pid": 7}
    assert drawn(hints=hints).hints.keys() >= {"sound-name", "sound-file"}
    silent = drawn(hints=hints, toast={"silent": True, "entry": "chat"}).hints
    assert silent == {
        TOAST_HINT: True,
        "urgency": NORMAL,
        "suppress-sound": True,
        "desktop-entry": "chat",
    }


def test_reply_is_a_plain_button_where_the_server_has_no_box():
    actions = (("default", ""), ("inline-reply", "Reply"))
    assert drawn(actions=actions).actions == ["default", "Open", "inline-reply", "Reply"]
    assert drawn(["inline-reply"], actions=actions).actions[2:] == ["inline-reply", "Reply"]


TEXT = st.text(st.characters(exclude_categories=()), max_size=12)
VALUES = TEXT | st.integers() | st.floats() | st.booleans()


@settings(derandomize=True, deadline=None, max_examples=150)
@given(TEXT, st.dictionaries(st.sampled_from(sorted(SIGNATURES)) | TEXT, VALUES), st.integers())
def test_any_content_can_be_sent_with_known_hints_typed(text, hints, timeout):
    content = Notification(text, text, text, text, "", ((text, text),), hints, timeout=timeout)
    arguments = notify_arguments(Toast(1, content), 0, KNOWN["dunst"], ["body-markup"])
    assert Message(NAME, PATH, NAME, "Notify", signature=NOTIFY, body=arguments)._marshall(False)
    assert "\0" not in "".join(arguments[2:5])
    assert all(v.signature == SIGNATURES.get(key, v.signature) for key, v in arguments[6].items())


def test_swaync_is_left_to_find_the_icon_of_the_desktop_entry(tmp_path, monkeypatch):
    (tmp_path / "applications").mkdir()
    (tmp_path / "applications/chat.desktop").write_text("[Desktop Entry]\nName=Chat\nIcon=its\n")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    swaync = next(daemon for daemon in DAEMONS if daemon.name == "swaync")
    for icon, sent in (("its", ""), ("another", "another")):
        content = Notification(summary="Ana", app_icon=icon, hints={"desktop-entry": "chat"})
        assert notify_arguments(Toast(1, content), 0, swaync, [])[2] == sent
