import logging

from tests.support.servers_polling import account, hint
from tests.support.servers_web import TOKEN, Webmentions


def test_a_burst_comes_once_and_in_order(serve, polling, caplog):
    caplog.set_level(logging.DEBUG)
    site = serve(Webmentions())
    for number in range(30):
        site.add("like-of", f"Old {number}")
    polling.start(account("webmention", site.url, domain="https://Me.test/"))
    polling.sink.fail_every_other_write()
    for number in range(230):
        site.add("like-of", f"Fan {number}")
    likes = polling.toasted(230)
    polling.settle()
    assert [each.summary for each in likes] == [f"Fan {n} liked your post" for n in range(230)]
    assert {hint(each, "thread") for each in likes} == {"https://me.test/post/"}
    assert polling.sink.backlog[-1].summary == "Old 29 liked your post"
    assert TOKEN not in caplog.text + repr(polling.sink.cursors)


def test_a_reply_has_its_text_and_opens_its_source(serve, polling):
    site = serve(Webmentions())
    polling.start(account("webmention", site.url))
    site.add("in-reply-to", "", content={"html": "<p>Well said</p>"})
    [reply] = polling.toasted(1)
    assert (reply.summary, reply.body) == ("people.test replied", "Well said")
    assert (hint(reply, "kind"), hint(reply, "link")) == ("reply", "https://people.test/1/note")
