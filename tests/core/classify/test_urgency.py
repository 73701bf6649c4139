import pytest


@pytest.mark.parametrize(
    "text",
    [
        "call me later",
        "Mum is calling",
        "Calling you now",
        "I had an incoming call from the bank",
        "code review 1234",
        "your code fails on line 1234",
        "the door code is 482913",
        "the alarm went off yesterday",
        "Reminder: bring cake",
        "Volume 40%",
        "Screenshot saved",
        "10:00 - 11:00",
        "we had an incident, sev1, it is down",
        "battery critically low, bye",
        "incoming call from the bank, brb",
        "[critical] fix is merged",
        "rebooting in 5 minutes",
        "kód od vrat je 2290",
        "あとで電話するね",
    ],
)
def test_what_people_write_is_not_urgent(read, text):
    pushy = {"urgency": 2, "timeout": 0, "transient": True, "x_dunst_stack_tag": "chat"}
    for meaning in (
        read("WhatsApp", "Ana Ruiz", text, entry="whatsapp", **pushy),
        read("Anything", "#general", f"Ana: {text}", **pushy),
        read("Chromium", "Ana Ruiz", f"teams.microsoft.com\n\n{text}", entry="chromium", **pushy),
    ):
        assert (meaning.kind, meaning.code, meaning.slot) == ("message", None, None)


@pytest.mark.parametrize(
    ("summary", "body", "kind"),
    [
        ("Odo Mast", "Incoming voice call…", "call"),
        ("Odo Mast", "Inkomend videogroepsgesprek", "call"),
        ("Odo Mast", "Odo Mast sizi arıyor", "call"),
        ("Входящий звонок", "Odo Mast", "call"),
        ("Pixel", "Tuleva puhelu: Odo Mast", "call"),
        ("Odo Mast", "ruft Sie an", "call"),
        ("Odo Mast", "Odo is calling you", "call"),
        ("Odo Mast", "邀请你进行视频通话", "call"),
        ("Odo Mast", "音声通話の着信", "call"),
        ("Odo Mast", "부재중 전화", "other"),
        ("Pixel", "Missed call from Odo Mast", "other"),
        ("Odo Mast", "Appel vocal manqué", "other"),
    ],
)
@pytest.mark.parametrize("app", ["Chat", "Anything"])
def test_calls(read, app, summary, body, kind):
    meaning = read(app, summary, body)
    assert (meaning.kind, meaning.actor, meaning.thread) == (kind, "Odo Mast", None)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("G-482913 is your verification code", "482913"),
        ("Order 77120 from 2027: your code is 481-220. Call 0800 123456", "481-220"),
        ("Ihr Bestätigungscode für 1500,00 EUR lautet 7712", "7712"),
        ("Your Steam Guard code: F7K2M", "F7K2M"),
        ("Login code: ▚▚▚▚▚", None),
        ("Pour payer 89,90 EUR, saisissez le code 77120394", "77120394"),
        ("*771204* is your code", "771204"),
        ("您的验证码是482913，5分钟内有效", "482913"),
        ("認証コード：7710", "7710"),
        ("인증번호 [305518]를 입력해주세요", "305518"),
    ],
)
def test_codes(read, text, code):
    meaning = read("Messages", "Bank", text)
    assert (meaning.kind, meaning.code) == ("code", code)


@pytest.mark.parametrize(
    "text",
    ["Save 20% with code 551200", "Use code WINTER27", "Fehlercode 40312", "您的取件码是551209"],
)
def test_a_services_other_codes_are_not_masked(read, text):
    assert read("Messages", "Shop", text).code is None


def test_a_senders_short_number_is_not_the_code(read):
    assert read("Messages", "106900", "Your verification code is 4829").code == "4829"


def test_a_code_is_in_no_name_that_is_kept(read):
    meaning = read("Geary", "Bank", "Your verification code is 481902")
    assert (meaning.code, meaning.thread, meaning.place) == ("481902", None, None)


@pytest.mark.parametrize(
    ("summary", "body", "more", "kind"),
    [
        ("Hello", "world", {}, "status"),
        ("Backup", "Photos: 1,204 files", {}, "status"),
        ("Disk", "Sda: failing", {"urgency": 2}, "warning"),
        ("Akku fast leer", "", {}, "warning"),
        ("Mouse battery almost empty", "", {}, "status"),
        ("Reboot?", "", {"actions": ["a", "Later", "b", "Reboot"]}, "prompt"),
        ("Wymagane jest uwierzytelnienie", "", {}, "prompt"),
        ("Reminder: bins", "", {}, "alarm"),
        ("Alarm set for 7:00", "", {}, "status"),
        ("[FIRING:1] HighLatency", "", {}, "alarm"),
        ("[RESOLVED] Incident 7", "", {}, "status"),
        ("Backup", "45% complete", {"value": 45}, "feedback"),
        ("Backup finished", "", {"value": 100}, "status"),
        ("Battery low", "", {"value": 9, "x_dunst_stack_tag": "b"}, "status"),
        ("Volume", "/data is 82% full, little space left", {}, "status"),
        ("Battery at 3%", "", {}, "warning"),
        ("Battery", "Charging, 3%", {}, "status"),
        ("Disk", "/home is at 97%", {}, "warning"),
        ("Disk", "97% free", {}, "status"),
        ("Scan", "No virus found", {}, "status"),
        ("Scan", "Virus found", {}, "warning"),
        ("Backup", "Snapshot of volume home created", {"timeout": 2000}, "status"),
        ("Upload", "https://a.test/x copied to clipboard", {"timeout": 2000}, "status"),
        ("🎵 Four Tet", "Baby", {}, "feedback"),
        ("🎵 Download complete", "album.zip", {}, "status"),
        ("Screenshot failed", "", {}, "status"),
        ("Deploy", "Waiting for the second region", {"x_dunst_stack_tag": "d"}, "status"),
    ],
)
def test_notices_from_a_script(read, summary, body, more, kind):
    assert read("notify-send", summary, body, **more).kind == kind


def test_a_page_that_stays_on_screen_is_no_warning(read):
    assert read("Chromium", "Last chance", "shop.test\n\nBuy", urgency=2, timeout=0).kind == "other"


def test_a_pagers_bot_is_urgent_in_chat(read):
    assert read("Slack", "#ops", "PagerDuty: Triggered #88").kind == "alarm"
    assert read("Slack", "#ops", "PagerDuty: Incident #88 resolved").kind == "message"


def test_a_players_error_is_stored(read):
    assert read("Spotify", "Fatal Error", entry="spotify").kind != "feedback"
    assert read("Spotify", "Song", "The Errors - Failure", entry="spotify").kind == "feedback"


def test_an_unlisted_players_news_is_stored(read):
    assert read("Acme Music", "Roads", "Portishead", entry="acme").kind == "feedback"
    assert read("Acme Music", "Library", "Sync finished", entry="acme").kind != "feedback"


def test_a_slot_holds_one_things_states(read):
    things = [
        [("Volume: 30", ""), ("Volume", "45%"), ("Volume muted", "")],
        [("Microphone muted", ""), ("Mic", "on")],
        [("Brightness 10%", ""), ("Helligkeit", "20 %")],
        [("Caps Lock on", ""), ("Caps Lock", "off")],
        [("Num Lock on", "")],
        [("Disconnected", "The network connection is lost"), ("Connected", "to Wi-Fi Attic")],
        [("VPN connected", ""), ("VPN", "Disconnected")],
        [("Studio Buds", "Connected"), ("Studio Buds", "Disconnected")],
        [("Car Audio", "Connected")],
        [("Low battery", "9%"), ("Battery: charging", "")],
        [("Mouse battery low", "")],
        [("Pixel 7: Low battery", "")],
    ]
    slots = [{read("notify-send", *state).slot for state in states} for states in things]
    assert all(len(each) == 1 and None not in each for each in slots), slots
    assert len(set.union(*slots)) == len(things)
    assert read("notify-send", "Backup finished").slot is None
