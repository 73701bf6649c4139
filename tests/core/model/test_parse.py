import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trayagg.core.model import parse
from trayagg.core.model.notification import CRITICAL, NORMAL, Notification, Pixels
from trayagg.core.model.parse import parse_notification, plain_notification
from trayagg.core.model.text import clean


def with_hints(hints):
    return parse_notification(summary="kept", hints=hints)


def test_the_title_is_plain_and_the_body_is_decoded_once():
    parsed = parse_notification(summary="a &lt; b\n<img src=", body="a &lt; b")
    assert (parsed.summary, parsed.body) == ("a &lt; b <img src=", "a < b")


def test_plain_text_is_cleaned_but_not_decoded():
    parsed = plain_notification("Mail", "s", "<b>a</b> &amp;\0", hints={"k": 1}, urgency=CRITICAL)
    assert parsed == Notification("Mail", "", "s", "<b>a</b> &amp;", hints={"k": 1}, urgency=2)


def test_long_text_is_cut_and_marked():
    parsed = parse_notification("a" * 200_000, "", "b" * 200_000, "c" * 200_000)
    assert parsed.app_name == "a" * (parse.MAX_NAME - 1) + "…"
    assert parsed.summary == "b" * (parse.MAX_SUMMARY - 1) + "…"
    assert parsed.body == "c" * (parse.MAX_BODY - 1) + "…"


def test_actions_and_hints_are_limited():
    names = [str(number) for number in range(1000)]
    hints = (
        dict.fromkeys(names[:60], "x" * 9999) | {"category": "im"} | dict.fromkeys(names[60:], 1)
    )
    parsed = parse_notification(actions=names, hints=hints)
    assert len(parsed.actions) == parse.MAX_ACTIONS
    assert (len(parsed.hints["0"]), parsed.hints["category"]) == (parse.MAX_VALUE, "im")
    assert len(str(parsed.hints)) < parse.MAX_HINTS_LENGTH and "999" not in parsed.hints


@pytest.mark.parametrize(
    ("flat", "actions"),
    [
        (["open"], ()),
        ([""], ()),
        (["a", "A", "a", "again", "b"], (("a", "A"),)),
        ([1, "one", "x\0", "X", "default", None], (("default", ""),)),
        ("default", ()),
    ],
)
def test_actions(flat, actions):
    assert parse_notification(actions=flat).actions == actions


@pytest.mark.parametrize(
    ("sent", "urgency"), [(0, 0), (2, 2), (9, NORMAL), (-1, NORMAL), ("2", NORMAL), ([], NORMAL)]
)
def test_urgency(sent, urgency):
    assert with_hints({"urgency": sent}) == Notification(summary="kept", urgency=urgency)


@pytest.mark.parametrize(
    ("sent", "timeout"), [(0, 0), (2**31 - 1, 2**31 - 1), (2**70, 2**31 - 1), (-5, -1), ("x", -1)]
)
def test_timeout(sent, timeout):
    assert parse_notification(expire_timeout=sent).timeout == timeout


def test_only_scalar_hints_stay():
    hints = {"s": "x", "i": 3, "b": True, "f": 0.5}
    assert with_hints({**hints, "l": ["x"], "n": float("nan"), "big": 2**80, 4: 4}).hints == hints


@pytest.mark.parametrize("name", ["image-data", "image_data", "icon_data"])
@pytest.mark.parametrize("data", [bytes(21), bytes(24), [0] * 21])
def test_the_last_row_of_pixels_may_lack_its_padding(name, data):
    parsed = with_hints({name: [3, 2, 12, False, 8, 3, data]})
    assert (parsed.pixels, parsed.hints) == (Pixels(3, 2, 12, False, bytes(21)), {})


@pytest.mark.parametrize(
    "picture",
    [
        (3, 2, 12, False, 8, 3, bytes(20)),
        (1, 1, 6, False, 16, 3, bytes(6)),
        (1, 1, 4, False, 8, 4, bytes(4)),
        (2, 1, 3, False, 8, 3, bytes(6)),
        (0, 0, 0, False, 8, 3, b""),
        (5000, 1, 15000, False, 8, 3, bytes(15000)),
        (1, 1, 3, False, 8, 3, [1, 2, 300]),
        (1, 1, 3, False, 8, 3, "abc"),
        "a string",
    ],
)
def test_a_bad_picture_costs_only_itself(picture):
    parsed = with_hints({"image-data": picture, "image-path": "face-smile"})
    assert parsed == Notification(summary="kept", image="face-smile")


@pytest.mark.parametrize(
    ("sent", "icon"),
    [
        ("file:///tmp/a%20b.png", "/tmp/a b.png"),
        ("file://localhost/tmp/a.png", "/tmp/a.png"),
        ("/tmp/100%25.png", "/tmp/100%25.png"),
        ("mail-unread", "mail-unread"),
        ("file://elsewhere/a.png", ""),
        ("https://a.test/a.png", ""),
        ("../a.png", ""),
        ("file:///tmp/a%00.png", ""),
    ],
)
def test_icons(sent, icon):
    parsed = parse_notification(app_icon=sent, hints={"image_path": sent})
    assert parsed.app_icon == parsed.image == icon


TEXT = st.text(st.characters(categories=("C", "L", "M", "P", "S", "Z")), max_size=8)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.binary(max_size=8) | TEXT,
    lambda inner: st.lists(inner, max_size=7),
    max_leaves=8,
)
HINTS = st.dictionaries(st.sampled_from(["urgency", "image-data", "image-path"]) | TEXT, ANYTHING)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.tuples(*[ANYTHING] * 5, HINTS | ANYTHING, ANYTHING))
def test_anything_gives_a_clean_notification_that_can_be_stored(arguments):
    parsed = parse_notification(*arguments)
    assert msgspec.json.decode(msgspec.json.encode(parsed), type=Notification) == parsed
    texts = [parsed.app_name, parsed.app_icon, parsed.summary, parsed.body, parsed.image]
    texts += [str(each) for pair in (*parsed.actions, *parsed.hints.items()) for each in pair]
    assert texts == [clean(text) for text in texts]
