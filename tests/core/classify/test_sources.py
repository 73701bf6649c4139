import pytest

from tests.test_translations import speaking
from trayagg.core.model.parse import parse_notification
from trayagg.system.app_profiles import load_reader

CHROMIUM = {"desktop-entry": "chromium"}
PHONE = {"desktop-entry": "org.kde.kdeconnect.daemon", "x-kde-eventId": "notification"}


def test_the_desktop_entry_gives_name_icon_and_usual_kind(read):
    meaning = read("", "odo", "hi", entry="org.example.Natter")
    assert (meaning.app, meaning.app_name, meaning.icon) == ("natter", "Natter", "natter-icon")
    assert (meaning.entry, meaning.kind, meaning.actor) == ("org.example.Natter", "message", "odo")


def test_nameless_apps_are_told_apart(read):
    entries = ["org.a.One", "org.a.Two", "org.a.Calendar", "io.b.Calendar", "com.c.Client"]
    apps = [read("", "x", entry=entry).app for entry in entries]
    assert apps == ["one", "two", "a-calendar", "b-calendar", "c"]


@pytest.mark.parametrize(
    "entry", ["slack", "Slack.desktop", "com.slack.Slack", "slack_slack", None]
)
def test_packaging_does_not_change_the_app(read, entry):
    assert read("Slack", "x", entry=entry).app == "slack"


@pytest.mark.parametrize(
    ("body", "hints"),
    [
        ('<a href="https://www.news.test/">news.test</a>\n\n1 &lt; 2', {}),
        ("www.news.test\n\n1 &lt; 2", {}),
        ("1 &lt; 2", {"x-kde-origin-name": "www.news.test"}),
    ],
)
def test_a_web_notification_belongs_to_its_site(reader, body, hints):
    shown, meaning = reader.read(
        parse_notification("Chromium", "", "t", body, [], CHROMIUM | hints)
    )
    assert (shown.body, shown.markup) == ("1 < 2", "")
    assert (meaning.app, meaning.link) == ("news.test", "https://www.news.test/")
    assert (meaning.entry, meaning.icon) == ("chromium", "chromium")


def test_a_page_cannot_pose_as_another_site(read):
    body = "web.whatsapp.com\n\nhi"
    assert read("Firefox", "Ana", body, entry="firefox").app == "firefox"
    assert read("Chromium", "Ana", f"evil.test\n\n{body}", entry="chromium").app == "evil.test"
    assert read("Chromium", "Ana", "slack.com.evil.test\n\nhi").app == "slack.com.evil.test"


def test_a_phone_mirror_matches_the_desktop_app(reader, read):
    body = "Family: &lt;b&gt;Ana&lt;/b&gt;&lt;br/&gt;fish &amp;amp; chips"
    shown, phone = reader.read(parse_notification("KDE Connect", "", "Signal", body, [], PHONE))
    desktop = read("Signal", "Ana in Family", "fish &amp; chips", entry="signal-desktop")
    assert (shown.summary, shown.body) == ("Family", "Ana\nfish & chips")
    assert shown.markup == "<b>Ana</b>\nfish &amp; chips"
    for field in ("app", "thread", "actor", "text", "private"):
        assert getattr(phone, field) == getattr(desktop, field)
    assert (phone.private, phone.mirrored, desktop.mirrored) == (True, True, False)


def test_a_close_means_read_only_where_the_profile_says_so(read):
    assert read("Telegram Desktop", "Ana", "hi").close_means_read
    assert not read("discord", "Ana", "hi").close_means_read
    assert not read("Chromium", "Ana", "web.telegram.org\n\nhi").close_means_read
    assert read("Thunderbird", "Ana", "hi", entry="thunderbird-default").close_means_read
    assert read("Gajim", "Ana", "hi").close_means_read
    dino = read("Dino", "Ana", "hi")
    assert (dino.close_means_read, dino.close_means_focus) == (False, True)
    assert read("nheko", "Ana", "hi").replace_means_edit


def test_isolates_are_not_kept(reader):
    shown, meaning = reader.read(
        parse_notification(
            "Signal", "", "\u2068דנה\u2069 ב\u2068Hut in Alps\u2069", "\u2068x\u2069"
        )
    )
    assert (shown.summary, shown.body) == ("דנה בHut in Alps", "x")
    assert (meaning.actor, meaning.place) == ("דנה", "Hut in Alps")


def test_an_ordinary_notification_is_returned_as_it_is(reader):
    sent = parse_notification("Chat", "", "Café", "Zoë: hi")
    assert reader.read(sent)[0] is sent


@pytest.mark.parametrize(
    ("title", "body", "icon", "app", "text"),
    [
        ("Pinebank", "Your card is ready", "", "sms", "Your card is ready"),
        ("Pinebank", "Note: your card is ready", "sms-symbolic", "sms", "Note: your card is ready"),
        ("Ana Ruiz", "Shopping list: milk", "", "sms", "Shopping list: milk"),
        ("Natter", "Ana Ruiz: hi", "", "natter", "hi"),
    ],
)
def test_gsconnect_puts_the_sender_of_an_sms_over_its_text(read, title, body, icon, app, text):
    meaning = read("GSConnect", title, body, entry="gsconnect", image_path=icon)
    assert (meaning.app, meaning.kind, meaning.text) == (app, "message", text)


def test_an_app_without_a_name_is_called_so_in_the_users_language(tmp_path):
    reader = load_reader(tmp_path)[0]
    with speaking("de"):
        meaning = reader.read(parse_notification("", "", "Done"))[1]
    assert (meaning.app, meaning.app_name) == ("unknown", "Unbekannte App")
