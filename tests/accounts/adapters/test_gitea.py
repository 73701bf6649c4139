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
