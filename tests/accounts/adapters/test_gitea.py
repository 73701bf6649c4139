import time

from tests.support.servers_polling import account, hint
from tests.support.waiting import wait_for
from trayagg.accounts.mail_reader import mail_notification


def test_a_pull_request_is_one_thread_with_its_mail(gitea, polling):
    gitea.add_user("ana")
    token = gitea.token("ana", "read:notification", "read:issue", "read:repository")
    polling.start(account("gitea", gitea.url, token))
    pull = gitea.open_pull_request("ana", "Add a file", "Please look")
    opened = polling.toasted(1)[0]
    assert (opened.summary, opened.body) == ("ana/app#1: Add a file", "ben: Please look")
    assert hint(opened, "thread") == hint(opened, "link") == pull["html_url"]

    mailed = mail_notification("mail", wait_for(lambda: gitea.mails_to("ana"))[0])
    assert hint(mailed, "thread") == pull["html_url"]
    assert hint(mailed, "actor-id") == hint(opened, "actor-id")


def test_a_burst_of_several_pages_comes_once_and_stays_unread(gitea, polling):
    gitea.add_user("cy")
    settings = account("gitea", gitea.url, gitea.token("cy", "read:notification"))
    polling.start(settings)
    polling.configure()
    for number in range(25):
        gitea.call("POST", "/repos/cy/app/issues", title=f"Fault {number}")
    wait_for(lambda: gitea.call("GET", "/notifications/new", "cy")["new"] == 25)
    polling.sink.fail_every_other_write()
    polling.configure(settings)
    polling.toasted(25)
    polling.settle()
    titles = sorted(each.summary.partition(": ")[2] for each in polling.sink.toasted)
    assert titles == sorted(f"Fault {number}" for number in range(25))
    assert gitea.call("GET", "/notifications/new", "cy")["new"] == 25


def test_a_token_without_the_scope_is_explained(gitea, polling):
    gitea.add_user("di")
    polling.configure(account("gitea", gitea.url, gitea.token("di", "read:user")))
    assert "may read notifications" in polling.reaches("failing").text


def test_its_atom_feed_is_read(gitea, polling):
    gitea.add_user("ed")
    polling.start(account("feed", f"{gitea.url}/ed/app.atom", None))
    gitea.call("POST", "/repos/ed/app/issues", title="A fault")
    news = wait_for(lambda: [each for each in polling.sink.toasted if "issue" in each.summary])
    assert news[0].summary == "ben opened issue ed/app#1"
    assert hint(news[0], "link") == f"{gitea.url}/ed/app/issues/1"


def next_second():
    """Gitea's times are in whole seconds."""
    now = int(time.time())
    wait_for(lambda: int(time.time()) > now)


def test_a_pinned_thread_has_news_and_marking_one_is_none(gitea, polling):
    gitea.add_user("flo")
    polling.start(
        account("gitea", gitea.url, gitea.token("flo", "read:notification", "read:issue"))
    )
    gitea.call("POST", "/repos/flo/app/issues", title="A fault", body="It broke")
    polling.toasted(1)
    [thread] = gitea.call("GET", "/notifications", "flo")
    for status in ("read", "unread", "pinned"):
        next_second()
        gitea.call("PATCH", f"/notifications/threads/{thread['id']}?to-status={status}", "flo")
        polling.settle()
    next_second()
    gitea.call("POST", "/repos/flo/app/issues/1/comments", body="Again")
    assert [each.body for each in polling.toasted(2)] == ["ben: It broke", "ben: Again"]


def test_what_happened_is_said_and_what_concerns_the_user_is_a_mention(gitea, polling):
    def after(method, path, **body):
        polling.settle()
        count = len(polling.sink.toasted)
        next_second()
        gitea.call(method, f"/repos/gil/app/{path}", **body)
        news = polling.toasted(count + 1)[-1]
        return news.body, hint(news, "kind")

    gitea.add_user("gil")
    polling.start(
        account("gitea", gitea.url, gitea.token("gil", "read:notification", "read:issue"))
    )
    gitea.open_pull_request("gil", "Add a file", "Please look")
    assert hint(polling.toasted(1)[0], "kind") == "message"
    asked = after("POST", "pulls/1/requested_reviewers", reviewers=["gil"])
    assert asked == ("Your review was requested", "mention")
    assert after("POST", "issues/1/comments", body="Well, @gil?") == ("ben: Well, @gil?", "mention")
    assert after("POST", "pulls/1/reviews", event="COMMENT", body="Hm")[1] != "mention"
    assert after("POST", "contents/more.txt", content="aGk=", branch="change")[1] != "mention"
    wait_for(lambda: gitea.call("GET", "/repos/gil/app/pulls/1")["mergeable"])
    assert after("POST", "pulls/1/merge", Do="merge") == ("Merged", "other")
    assert after("POST", "issues", title="A fault") == ("ben: Opened", "message")
    assert after("PATCH", "issues/2", assignees=["gil"]) == ("Assigned to you", "mention")
    assert after("PATCH", "issues/2", state="closed") == ("Closed", "mention")
