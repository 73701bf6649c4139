import pytest

from tests.support.servers_polling import account, hint
from tests.support.servers_web import GitHub
from trayagg.accounts.adapters.github import api_of
from trayagg.core.settings.account import Account


@pytest.fixture
def github(serve):
    return serve(GitHub())


def places(notifications):
    return [hint(each, "place") for each in notifications]


def test_a_first_sync_keeps_the_newest_few_and_the_rest_never_come(github, polling):
    for number in range(120):
        github.update(number, step=number % 2)
    polling.start(account("github", github.url))
    github.update(500)
    assert places(polling.toasted(1)) == ["octo/app#500"]
    assert places(polling.sink.backlog) == [f"octo/app#{n}" for n in range(110, 120)]


def test_a_comment_has_its_author_thread_and_link(github, polling):
    polling.start(account("github", github.url))
    github.update(7, comment="Looks <b>good</b>", by="Ben", reason="mention")
    [comment] = polling.toasted(1)
    assert (comment.summary, comment.body) == ("octo/app#7: Change 7", "Ben: Looks <b>good</b>")
    assert [hint(comment, name) for name in ("thread", "link", "actor-id", "kind")] == [
        "https://github.com/octo/app/pull/7",
        "https://github.com/octo/app/pull/7#issuecomment-0",
        "ben@github.com",
        "mention",
    ]


def test_later_activity_is_not_credited_to_the_last_commenter(github, polling):
    polling.start(account("github", github.url))
    github.update(7, comment="Ship it")
    polling.toasted(1)
    github.update(7, step=5)
    merge = polling.toasted(2)[1]
    assert (merge.body, hint(merge, "actor")) == ("Updated", None)


def test_a_burst_comes_once_and_in_order_though_polls_are_cut_short(github, polling):
    polling.start(account("github", github.url))
    polling.sink.fail_every_other_write()
    numbers = range(130)
    with github.lock:
        for number in numbers:
            github.update(number, step=int(number % 45 == 0))
    polling.toasted(130)
    polling.settle()
    assert places(polling.sink.toasted) == [f"octo/app#{n}" for n in numbers]


def test_an_update_that_shows_up_after_a_newer_one_still_comes(github, polling):
    polling.start(account("github", github.url))
    github.update(1, step=100)
    polling.toasted(1)
    github.update(2, step=-20)
    assert places(polling.toasted(2)) == ["octo/app#1", "octo/app#2"]


def test_what_was_read_elsewhere_is_left_out(github, polling):
    polling.start(account("github", github.url))
    github.update(1, unread=False)
    github.update(2)
    assert places(polling.toasted(1)) == ["octo/app#2"]


def test_quiet_polls_are_conditional_and_write_nothing(github, polling):
    github.update(1)
    polling.start(account("github", github.url))
    polling.settle()
    assert github.requests[-1].status == 304
    assert polling.sink.writes == 1


def test_a_subject_without_an_address_links_to_its_section(github, polling):
    github.update(1)
    github.threads[1]["subject"] |= {"type": "Discussion", "url": None}
    polling.start(account("github", github.url))
    assert hint(polling.sink.backlog[0], "link") == "https://github.com/octo/app/discussions"


def test_a_comment_on_another_server_is_not_fetched(github, serve, polling):
    other = serve(GitHub())
    github.update(1)
    github.threads[1]["subject"]["latest_comment_url"] = f"{other.url}/repos/octo/app/comments/1"
    polling.start(account("github", github.url))
    assert (len(polling.sink.backlog), other.requests) == (1, [])


@pytest.mark.parametrize(
    ("url", "api"),
    [
        (None, "https://api.github.com"),
        ("GitHub.com/ana", "https://api.github.com"),
        ("https://corp.ghe.com", "https://api.corp.ghe.com"),
        ("git.example.test", "https://git.example.test/api/v3"),
        ("https://git.example.test/api/v3/", "https://git.example.test/api/v3"),
    ],
)
def test_the_url_may_be_the_web_site(url, api):
    assert api_of(Account(type="github", name="work", url=url)) == api


def test_pages_are_asked_for_as_the_link_says(github, polling):
    polling.start(account("github", github.url))

    def one_a_page(request):
        if request.path == "/notifications":
            threads, at = list(github.threads.values()), int(request.query.get("after", 0))
            link = f'<{github.url}/notifications?after={at + 1}>; rel="next"'
            return 200, {"Link": link} if threads[at + 1 :] else {}, threads[at : at + 1]
        return None

    with github.lock:
        for number in range(3):
            github.update(number)
            del github.threads[number]["unread"]  # a missing field costs only itself
        github.override = one_a_page
    assert places(polling.toasted(3)) == [f"octo/app#{n}" for n in range(3)]


def test_what_happened_is_said_and_a_lasting_reason_only_once(github, polling):
    def after(**change):
        count = len(polling.sink.toasted)
        github.update(7, step=100, reason="review_requested", **change)
        news = polling.toasted(count + 1)[-1]
        return news.body, hint(news, "kind")

    pull = github.comments["/repos/octo/app/pulls/7"] = {"state": "open"}
    polling.start(account("github", github.url))
    assert after() == ("Your review was requested", "mention")
    assert after(comment="Done") == ("ben: Done", "message")
    assert after() == ("Updated", "other")
    pull |= {"requested_reviewers": [], "requested_teams": []}
    assert after() == ("Updated", "other")
    pull["requested_reviewers"] = [{"login": "me"}]
    assert after() == ("Your review was requested", "mention")
    pull["state"] = "closed"
    assert after() == ("Closed", "other")
    pull["state"] = "open"
    assert after() == ("Reopened", "other")
    pull |= {"state": "closed", "merged_at": "2023-11-14T22:23:20Z"}
    assert after() == ("Merged", "other")


def test_a_merge_an_assignment_and_a_release_that_are_seen_first(github, polling):
    when = "2023-11-14T22:13:21Z"
    github.update(1, reason="review_requested")
    github.comments["/repos/octo/app/pulls/1"] = {"merged_at": when, "closed_at": when}
    github.update(2, reason="assign")
    github.update(3)
    github.threads[3]["subject"]["type"] = "Release"
    polling.start(account("github", github.url))
    assert [(each.body, hint(each, "kind")) for each in polling.sink.backlog] == [
        ("Merged", "other"),
        ("Assigned to you", "mention"),
        ("Released", "other"),
    ]
