import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.senders import APPS, HOSTILE, new_reader
from trayagg.core.model.notification import Kind
from trayagg.core.model.parse import MAX_BODY, parse_notification
from trayagg.core.model.text import clean, strip_isolates


@pytest.mark.parametrize("app", ["Chat", "Slack", "Discord", "Anything", "notify-send"])
@pytest.mark.parametrize("actor", ["Ana", "user7", "Person 12", "bo_b", "דנה"])
@pytest.mark.parametrize("urgency", [1, 2])
def test_a_script_can_send_chat(read, app, actor, urgency):
    meaning = read(app, "#general", f"{actor}: hi: there", urgency=urgency)
    assert (meaning.kind, meaning.actor, meaning.text) == ("message", actor, "hi: there")
    assert (meaning.thread, meaning.place) == (f"{app.lower()}/#general", "#general")


@pytest.mark.parametrize(
    ("summary", "body", "actor", "place", "text"),
    [
        ("Odo", "hi", "Odo", None, "hi"),
        ("Odo (3)", "Note: hi", "Odo", None, "Note: hi"),
        ("Odo (work)", "hi", "Odo (work)", None, "hi"),
        ("Ana Ruiz", "Pancakes: yes", "Ana Ruiz", None, "Pancakes: yes"),
        ("Hut (2 new messages)", "Odo: hi", "Odo", "Hut", "hi"),
        ("Hut", "<b>Odo</b>\nhi", "Odo", "Hut", "hi"),
        ("Hut", "Odo sent a photo", "Odo", "Hut", "Odo sent a photo"),
        ("Odo (she/her) (Hut (old))", "hi", "Odo (she/her)", "Hut (old)", "hi"),
        ("odo dans #hut", "sam: hi", "odo", "#hut", "sam: hi"),
        ("#hut", "&lt;odo&gt; sam: hi", "odo", "#hut", "sam: hi"),
        ("Nouveau message dans #hut", "Odo: hi", "Odo", "#hut", "hi"),
        ("Uusi viesti käyttäjältä Odo", "hi", "Odo", None, "hi"),
        ("New message", "You have 3 new messages", None, None, "You have 3 new messages"),
    ],
)
def test_chat_layouts(read, summary, body, actor, place, text):
    meaning = read("notify-send", summary, body, category="im.received")
    assert (meaning.kind, meaning.actor, meaning.place) == ("message", actor, place)
    assert meaning.text == text
    assert meaning.thread == (actor and f"notify-send/{place or actor}")


def test_direct_messages_under_one_title_stay_apart(read):
    threads = {
        read("Mattermost", "Work: Direct Message", f"@{name}: hi").thread for name in ("a1", "b2")
    }
    assert threads == {"mattermost/Work/a1", "mattermost/Work/b2"}


@pytest.mark.parametrize(
    ("summary", "body", "kind"),
    [
        ("Alex liked your post", "First snow", "like"),
        ('Alex and 3 others liked your post: "First snow"', "", "like"),
        ("Alex just liked your post", "First snow", "like"),
        ("New like", "Alex liked your post\nFirst snow", "like"),
        ("Alex", "liked your post: First snow", "like"),
        ("Alex hat deinen Beitrag geteilt", "First snow", "repost"),
        ("Polubienie twojego wpisu przez Alex", "First snow", "like"),
    ],
)
def test_a_reaction_belongs_to_its_post(read, summary, body, kind):
    meaning = read("Social", summary, body)
    assert (meaning.kind, meaning.actor, meaning.text) == (kind, "Alex", "First snow")
    assert meaning.thread == "social/post/First snow"


def test_likes_without_a_quotation_still_share_a_thread(read):
    one, other = (read("Social", f"{name} liked your post").thread for name in ("Alex", "Bo"))
    assert one == other != read("Social", "Bo liked your photo").thread


def test_long_posts_that_start_alike_stay_apart(read):
    assert len({read("S", "Bo liked your post", "a" * 300 + end).thread for end in "xy"}) == 2


def test_what_a_person_writes_is_no_reaction(read):
    assert read("Slack", "Ana", "Bo liked your post").kind == "message"


@pytest.mark.parametrize("subject", ["Rent", "Re: rent", "AW: Fwd:  RE[2]: Rent", "[EXT] SV: Rent"])
def test_reply_prefixes_do_not_split_a_mail_thread(read, subject):
    meaning = read("Geary", "Odo Mast", subject)
    assert (meaning.kind, meaning.actor, meaning.thread) == ("mail", "Odo Mast", "geary/rent")


def test_mail_without_a_subject_is_not_merged(read):
    assert read("Geary", "Ana", "(no subject)").thread != read("Geary", "Bo", "(no subject)").thread


def test_a_pull_request_is_one_thread_across_apps(read):
    addresses = [
        "https://github.com/Acme/widgets/pull/12",
        "http://www.github.com/acme/widgets/pull/12/files?diff=split#r1",
        "https://github.com/acme/widgets/issues/12#issuecomment-3",
        "https://api.github.com/repos/acme/widgets/pulls/12",
    ]
    threads = {read("CI", "x", x_trayagg_thread=address).thread for address in addresses}
    threads.add(read("Geary", "Ana", "Re: [acme/widgets] Fix it (PR #12)").thread)
    threads.add(read("CI", "Checks passed", addresses[0]).thread)
    assert threads == {"https://github.com/acme/widgets/issues/12"}


def test_a_quoted_link_is_no_evidence(read):
    meaning = read("Slack", "Ana", "https://github.com/acme/widgets/pull/12")
    assert (meaning.thread, meaning.link) == ("slack/Ana", None)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("https://a.test/p/?b=2&a=1&utm_source=x#top", "http://A.test/p?a=1&b=2", True),
        ("https://a.test/p?id=1", "https://a.test/p?id=2", False),
        ("https://a.test/#/room/1", "https://a.test/#/room/2", False),
        ("https://g.test/a/b/-/issues/1", "https://g.test/a/b/-/merge_requests/1", False),
        (
            "https://g.test/a/b/-/merge_requests/1/diffs",
            "https://g.test/a/b/-/merge_requests/1",
            True,
        ),
        ("https://g.test/a/b/pulls/1", "https://h.test/a/b/pulls/1", False),
        ("http://[broken", "http://[broken", True),
    ],
)
def test_addresses_as_threads(read, one, other, same):
    threads = {read("A", "x", x_trayagg_thread=one).thread}
    threads.add(read("B", "y", x_trayagg_thread=other).thread)
    assert (len(threads) == 1) == same


def test_hints_win(read):
    hints = {"thread": "t", "actor": "Bo", "actor_id": "7", "place": "Hut", "kind": " Mention"}
    named = {f"x_trayagg_{name}": value for name, value in hints.items()}
    meaning = read("Dino", "Ana", "Incoming call", **named, x_trayagg_link="https://a.test/")
    assert (meaning.thread, meaning.actor, meaning.actor_id) == ("t", "Bo", "7")
    assert (meaning.place, meaning.kind, meaning.link) == ("Hut", "mention", "https://a.test/")


def test_a_bad_hint_costs_only_itself(read):
    meaning = read("Chat", "Ana", "hi", x_trayagg_kind="nope", x_trayagg_link="file:///x")
    assert (meaning.kind, meaning.actor, meaning.link) == ("message", "Ana", None)


WORDS = [
    *HOSTILE,
    "Ana",
    "Volume ",
    "45%",
    "Battery ",
    "connected",
    "Alarm",
    "From: ",
    " - ",
    "#hut",
]
TEXT = st.lists(st.sampled_from(WORDS) | st.text(max_size=2), max_size=6).map("".join)
HINTS = st.dictionaries(
    st.sampled_from(
        [
            *("urgency", "value", "category", "x-kde-origin-name", "x-kde-display-appname"),
            *("x-dunst-stack-tag", "x-trayagg-thread", "x-trayagg-kind", "x-trayagg-place"),
        ]
    ),
    TEXT | st.integers(0, 2) | st.sampled_from(["im", "email", "call.incoming", *map(str, Kind)]),
    max_size=3,
)


@pytest.fixture(scope="module")
def readers():
    return new_reader(), new_reader()


@settings(derandomize=True, max_examples=500, deadline=None)
@given(TEXT, TEXT, TEXT, st.sampled_from([{}, *APPS]), HINTS)
def test_any_text_is_read_the_same_whatever_came_before(readers, name, summary, body, app, hints):
    sent = parse_notification(name, "", summary, body, ["default", ""], app | hints)
    shown, meaning = readers[0].read(sent)
    readers[1].read(parse_notification(name, "", summary, "Odo: before", [], app))
    assert readers[1].read(sent) == (shown, meaning) == readers[0].read(sent)
    assert meaning.app and meaning.app == meaning.app.lower() and meaning.app_name
    assert "" not in (meaning.thread, meaning.place, meaning.actor, meaning.code, meaning.slot)
    assert meaning.slot or meaning.kind is not Kind.FEEDBACK
    assert (meaning.code or "") in f"{shown.summary}\n{shown.body}"
    for text in (shown.summary, shown.body, meaning.text, meaning.actor or "", meaning.app_name):
        assert strip_isolates(clean(text)) == text


@pytest.mark.parametrize("hints", APPS, ids=lambda hints: hints["desktop-entry"])
def test_hostile_text_is_read_to_the_end(reader, hints):
    """A pattern that backtracks without bound would never return. The benchmark has the times."""
    for piece in HOSTILE:
        text = piece * (MAX_BODY // len(piece))
        assert reader.read(parse_notification("", "", text, text, ["default", ""], hints))[1].why


@pytest.mark.parametrize(
    ("summary", "body", "actor"),
    [
        ("Kasimir Wolde", "Tram: 18:04 from the east station", "Kasimir Wolde"),
        ("Chess Club", "Odo: 18:04 works", "Odo"),
        ("Los Primos", "Odo: 5 minutos y llego", "Odo"),
    ],
)
def test_a_label_before_a_value_is_no_actor(read, summary, body, actor):
    assert read("Telegram", summary, body, entry="telegram").actor == actor


def test_two_capitals_are_a_person_only_over_something_a_person_would_write(read):
    assert read("Firefox", "Kuma Prime", "[shop] 200 OK", entry="firefox").actor is None
    assert read("Firefox", "Kuma Prime", "are you in?", entry="firefox").actor == "Kuma Prime"


@pytest.mark.parametrize("title", ["Your code is 482913", "Your bus is 42", "Back in 5 minutes"])
def test_a_number_in_a_title_is_no_count_of_others(read, title):
    meaning = read("Messages", title, "Do not share it")
    assert meaning.actor in (None, title)
    assert "482913" not in f"{meaning.actor} {meaning.thread}"


def test_telephone_numbers_that_differ_in_their_area_are_two_people(read):
    numbers = ("(202) 555-0143", "(415) 555-0143")
    assert tuple(read("Messages", number, "hi").actor for number in numbers) == numbers


@pytest.mark.parametrize("aside", ["she/her", "sie/ihr", "WA", "@ana:example.org"])
def test_what_follows_two_names_does_not_join_their_chats(read, aside):
    names = [f"{name} ({aside})" for name in ("Ana Ruiz", "Ines Holt")]
    threads = [read("Element", name, "hi", entry="element").thread for name in names]
    assert threads == [f"element/{name}" for name in names]


def test_a_group_that_is_named_by_its_other_members_is_one_thread(read):
    titles = ("Ana (to you and Bo and Cy)", "2 messages from Cy (to you and Ana and Bo)")
    assert {read("Zulip", title, "hi").place for title in titles} == {"Ana, Bo, Cy"}


def test_a_title_that_names_the_users_account_names_no_actor(read):
    meaning = read("Jami", "Sam Ward received a new message", "odo: hi")
    assert (meaning.actor, meaning.thread, meaning.text) == ("odo", "jami/odo", "hi")


@pytest.mark.parametrize(
    ("app", "summary", "body", "count"),
    [
        ("Thunderbird", "sam2@example.org received 3 new messages", "Rent from Ana", 3),
        ("Geary", "New messages", "12 new messages", 12),
        ("KMail", "KMail", '3 new emails in Inbox from "Work"', 3),
        ("Chat", "Ana", "5 new messages", 5),
        ("Chat", "Ana", "New messages: 4", 4),
        ("Chat", "#room", "Ana: message 31", 1),
        ("Chat", "3 neue Nachrichten", "", 3),
        ("Chat", "Ana", "I sent you 3 messages about the roof", 1),
        ("Geary", "Ana", "Rent\n(2 other new messages)", 1),  # each of those had its own
        ("Zulip", "2 messages from Ana (to you)", "hi", 1),  # likewise
    ],
)
def test_how_many_messages_it_stands_for(read, app, summary, body, count):
    assert read(app, summary, body).count == count


def test_a_mails_place_is_its_subject(read):
    assert read("Thunderbird", "Work received 1 new message", "Re: Rent from Ana").place == "Rent"
