import pytest

from tests.support.servers_polling import account, hint
from tests.support.servers_web import Mastodon


@pytest.fixture
def mastodon(serve):
    return serve(Mastodon())


def test_500_favourites_come_once_each_though_polls_are_cut_short(mastodon, polling):
    for number in range(30):
        mastodon.add("follow", f"Old {number}", None)
    polling.start(account("mastodon", mastodon.url))
    polling.sink.fail_every_other_write()
    for number in range(500):
        mastodon.add("favourite", f"Fan {number}")
    likes = polling.toasted(500)
    polling.settle()
    assert [each.summary for each in likes] == [f"Fan {n} liked your post" for n in range(500)]
    assert len({(hint(each, "thread"), hint(each, "kind"), each.body) for each in likes}) == 1
    assert len(polling.sink.backlog) == 10


def test_each_type_has_its_kind_and_thread(mastodon, polling):
    polling.start(account("mastodon", mastodon.url))
    mastodon.add("reblog", "Ana")
    mastodon.add("mention", "Ben", "2", in_reply_to_id="1", content="<p>a &lt; b<br>so</p>")
    mastodon.add("mention", "Cy", "3", spoiler_text="Ending", content="<p>He dies</p>")
    mastodon.add("mention", "Di", "4", visibility="direct")
    mastodon.add("follow", "Ed", None)
    mastodon.add("yet_to_come", "Flo", None)
    found = polling.toasted(6)
    kinds = ["repost", "reply", "mention", "message", "follow", "other"]
    assert [hint(each, "kind") for each in found] == kinds
    assert hint(found[0], "thread") == hint(found[1], "thread") != hint(found[2], "thread")
    assert [found[1].body, found[2].body] == ["a < b\nso", "Content warning: Ending"]
    assert hint(found[4], "link") == "https://far.test/@ed"


def test_a_bad_field_costs_only_itself(mastodon, polling):
    polling.start(account("mastodon", mastodon.url))
    mastodon.events.append({"id": "1", "type": "favourite", "account": None, "status": [1]})
    mastodon.add("mention", "Half \ud83d", url="javascript:alert(1)", content=None)
    nameless, odd = polling.toasted(2)
    assert nameless.summary == "Someone liked your post"
    assert (odd.summary, hint(odd, "link")) == ("Half \ufffd mentioned you", None)


def test_a_server_that_ignores_min_id_repeats_nothing(mastodon, polling):
    mastodon.override = lambda _: (200, {}, mastodon.events[::-1])
    mastodon.add("follow", "Old", None)
    polling.start(account("mastodon", mastodon.url))
    mastodon.add("follow", "Ana", None)
    polling.toasted(1)
    polling.settle()
    assert [each.summary for each in polling.sink.toasted] == ["Ana followed you"]


def test_the_users_filters_are_obeyed(mastodon, polling):
    def matching(action, context="notifications"):
        return [{"filter": {"title": "Sport", "context": [context], "filter_action": action}}]

    polling.start(account("mastodon", mastodon.url))
    mastodon.add("mention", "Ana", filtered=matching("hide"))
    mastodon.add("mention", "Ben", filtered=matching("warn"))
    mastodon.add("mention", "Cy", filtered=matching("hide", "home"))
    assert [(hint(each, "actor"), each.body) for each in polling.toasted(2)] == [
        ("Ben", "Filtered: Sport"),
        ("Cy", "My post"),
    ]


def test_a_reaction_is_worded_and_names_lose_their_emoji_codes(mastodon, polling):
    mastodon.add("pleroma:emoji_reaction", "Ana :cat: 10:30:00")
    mastodon.events[0]["emoji"] = "🎉"
    mastodon.events[0]["account"]["emojis"] = [{"shortcode": "cat"}]
    polling.start(account("mastodon", mastodon.url))
    [found] = polling.sink.backlog
    assert (found.summary, found.body) == ("Ana 10:30:00 reacted to your post", "🎉 My post")
