import pytest

from tests.support.timeline import item
from trayagg.core.model.notification import CRITICAL, NORMAL, ForMe, Kind
from trayagg.core.model.toast import Traits
from trayagg.core.toasts.compose import COPY_CODE, MUTE, SNOOZE, compose

ROOMY = Traits(buttons=4, reply=True)


def toast(*arrivals, now=0, traits=ROOMY, digest=False):
    """Each arrival is a body, or a body with details."""
    pairs = [each if isinstance(each, tuple) else (each, {}) for each in arrivals]
    items = [item(number, 0, body, **more) for number, (body, more) in enumerate(pairs, 1)]
    return compose(1, items, now, traits, digest=digest).content


def actions(kind, names):
    return [(f"{name}: My post", {"kind": kind, "thread": "post"}) for name in names]


@pytest.mark.parametrize(
    ("names", "summary"),
    [
        ("Ana Ben", "Ana and Ben in #general"),
        ("Ana Ben Cy Ana", "Ana, Ben and Cy in #general"),
        ("Ana Ben Cy Di", "Ana, Ben and 2 others in #general"),
        ("Ana Ben Cy Di Ed Ben", "Ana, Ben and 3 others in #general"),
        ("Ana Ana", "Ana: 2 messages in #general"),
    ],
)
def test_a_thread_says_who_and_where(names, summary):
    assert toast(*(f"{name}: hi" for name in names.split())).summary == summary


def test_a_direct_message_shows_the_latest_lines_without_repeating_the_name():
    content = toast(*((f"Ana: line {n}", {"thread": "Ana"}) for n in range(1, 13)))
    assert content.summary == "Ana: 12 messages"
    assert content.body == "line 9\nline 10\nline 11\nline 12"


@pytest.mark.parametrize(
    ("kind", "names", "summary"),
    [
        (Kind.LIKE, ["Alex", *map(str, range(499))], "Alex and 499 others liked your post"),
        (Kind.LIKE, ["Alex", "Bo", "Alex"], "Alex and Bo liked your post"),
        (Kind.LIKE, ["Alex", "Alex"], "Alex liked your post"),
        (Kind.REPOST, ["Alex", "Bo", "Cy"], "Alex and 2 others reposted your post"),
        (Kind.FOLLOW, ["Alex", "Bo"], "Alex and Bo followed you"),
    ],
)
def test_reactions_count_people(kind, names, summary):
    content = toast(*actions(kind, names))
    assert (content.summary, content.body) == (summary, "My post")


@pytest.mark.parametrize("post", ["p", "post", "liked your", "e"])
def test_a_post_that_is_part_of_the_sentence_leaves_the_sentence_whole(post):
    likes = [
        (post, {"kind": Kind.LIKE, "actor": who, "summary": f"{who} liked your photo post"})
        for who in ("Alex", "Cy")
    ]
    assert toast(*likes).summary == "Alex and Cy liked your photo post"


def test_namesakes_with_their_own_ids_are_two_people():
    likes = [("Alex: post", {"kind": Kind.LIKE, "actor_id": who}) for who in "ab"]
    assert toast(*likes).summary == "Alex and Alex liked your post"


def test_several_threads_get_a_line_each_newest_first():
    content = toast(
        *((f"Ana: hi {n}", {"app": "Slack", "thread": f"#{n // 2}"}) for n in range(12))
    )
    assert content.summary == "Slack: 12 messages in 6 conversations"
    assert content.body.split("\n")[::4] == ["Ana in #5 (2): hi 11", "and 2 more"]


def test_several_apps_are_a_toast_of_trayaggs_own_without_a_mute_button():
    content = toast(("Ana: hi", {"app": "A"}), ("Ben: yo", {"app": "B"}), ("Cy: ho", {"app": "B"}))
    assert (content.app_name, content.summary) == ("trayagg", "3 notifications from 2 apps")
    assert content.body == "B · Cy and Ben in #general (2): ho\nA · Ana in #general: hi"
    assert list(dict(content.actions)) == ["default", SNOOZE]


def test_only_right_to_left_names_are_isolated():
    assert toast("דנה: hi", "Ben: hi").summary == "\u2068דנה\u2069 and Ben in #general"


def test_one_notification_is_the_original_with_its_buttons_before_ours():
    actions = (("default", "View"), ("yes", "Yes"), ("no", "No"))
    original = ("Ana: hi", {"actions": actions, "app_icon": "face", "urgency": CRITICAL})
    content = toast(original, traits=Traits(buttons=3))
    assert (content.summary, content.body, content.app_icon) == ("#general", "Ana: hi", "face")
    assert content.actions == (*actions, (SNOOZE, "Snooze"))
    assert content.urgency == CRITICAL


def test_the_reply_box_is_offered_only_where_the_desktop_has_one():
    chat = [("Ana: hi", {"actions": (("inline-reply", ""),)})] * 2
    assert list(dict(toast(*chat).actions)) == ["default", "inline-reply", SNOOZE, MUTE]
    assert list(dict(toast(*chat, traits=Traits()).actions)) == ["default"]


def test_a_senders_buttons_are_never_left_out():
    actions = (("always", "Always"), ("yes", "Accept"), ("no", "Deny"))
    prompt = ("Allow?", {"kind": Kind.PROMPT, "actions": actions})
    assert toast(prompt, traits=Traits(buttons=2)).actions == actions


def test_a_call_jumps_the_desktops_queue_but_does_not_stay_for_ever():
    content = toast(("Di is calling", {"kind": Kind.CALL}))
    assert (content.urgency, content.timeout) == (CRITICAL, 60_000)


def mail(sender, subject):
    return f"{sender}: text", {"kind": Kind.MAIL, "thread": subject, "app": "Mail"}


def test_one_senders_mails_fold_into_a_line_below_mail_from_a_person():
    builds = [mail("Jenkins", f"Build {n}") for n in range(5)]
    content = toast(mail("Maria Keller", "Budget"), *builds, mail("Acme Support", "Ticket"))
    assert content.body.split("\n") == [
        "Maria Keller: Budget",
        "Jenkins (5): Build 4",
        "Acme Support: Ticket",
    ]


def test_a_mention_is_in_the_title_and_the_first_line_whatever_follows():
    mention = (
        "Ana: sam: prod is down",
        {"for_me": ForMe.MENTION, "actor": "Ana", "text": "sam: prod is down"},
    )
    chatter = [f"{name}: lol" for name in ("Ben", "Cy", "Di", "Ed", "Ana")]
    content = toast("Bo: hi", mention, *chatter)
    assert content.summary == "Ana mentioned you in #general · 7 messages"
    assert content.body.split("\n") == [
        "Ana (2): “sam: prod is down”",
        "Cy: lol",
        "Di: lol",
        "Ed: lol",
    ]


def test_nobody_crowds_out_the_others_in_a_thread():
    content = toast("Ana: lunch?", "Ben: yes", *(f"Bot: build {n}" for n in range(9)))
    assert content.body == "Ana: lunch?\nBen: yes\nBot (9): build 7\nBot: build 8"


def test_threads_are_listed_by_importance_and_then_by_age():
    chatter = [("Ed: hi", {"thread": f"#{n}"}) for n in range(5)]
    direct, word = ("Maria: there?", {"thread": "Maria"}), ("Ana: outage", {"for_me": ForMe.WORD})
    assert toast(word, direct, *chatter).body.split("\n") == [
        "Ana in #general: outage",
        "Maria: there?",
        "Ed in #4: hi",
        "Ed in #3: hi",
        "and 3 more",
    ]


def test_among_several_apps_a_direct_message_has_a_line_of_its_own():
    chatter = [("Ed: hi", {"thread": f"#{n}"}) for n in range(3)]
    content = toast(("Maria: there?", {"thread": "Maria"}), *chatter, ("Bo: yo", {"app": "IRC"}))
    assert content.body.split("\n") == [
        "Chat · Maria: there?",
        "IRC · Bo in #general: yo",
        "Chat · 3 messages in 3 conversations",
    ]


def test_a_link_is_never_cut():
    link = "https://example.org/" + "a" * 300
    assert link in toast("Ana: hi", f"Ben: {'see ' * 25}{link} and more {'x' * 99}").body.split()


def test_a_call_that_was_held_does_not_ring_in_the_digest():
    assert toast(("Di is calling", {"kind": Kind.CALL}), digest=True).urgency == NORMAL


def test_a_code_can_be_copied_but_not_muted():
    content = toast(("Your code is 123456", {"kind": Kind.CODE, "code": "123456"}))
    assert content.actions == (("default", "Copy code"), (COPY_CODE, "Copy code"))


@pytest.mark.parametrize(
    ("now", "body"), [(61, "hi"), (300, "hi\n5 minutes ago"), (3600, "hi\n1 hour ago")]
)
def test_a_toast_that_was_held_long_says_how_old_it_is(now, body):
    assert toast("hi", now=now).body == body


def test_a_header_that_names_the_app_is_not_repeated_unless_it_names_the_browser():
    traits, threads = Traits(shows_app_name=True), [{"thread": "#a"}, {"thread": "#b"}]
    assert toast(*(("Ana: hi", each) for each in threads), traits=traits).summary == (
        "2 messages in 2 conversations"
    )
    from_a_site = toast(*(("Ana: hi", each | {"web": True}) for each in threads), traits=traits)
    assert from_a_site.summary.endswith(": 2 messages in 2 conversations")


@pytest.mark.parametrize(
    ("details", "digest", "ours"),
    [
        ({"entry": "chat"}, False, False),
        ({"entry": "chat"}, True, True),
        ({"entry": "chat", "link": "https://chat.test/1"}, False, True),
        ({"entry": "chat", "actions": (("default", "Open"),)}, False, True),
        ({}, False, True),
    ],
)
def test_a_shell_that_raises_the_app_gets_only_the_clicks_that_do_no_more(details, digest, ours):
    details = {"actions": ()} | details
    arrivals = ("Ana: hi", details), ("Ben: hi", details)
    content = toast(*arrivals, traits=Traits(raises_app=True), digest=digest)
    assert ("default" in dict(content.actions)) == ours
