import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.servers import mail
from tests.support.servers_polling import hint
from trayagg.accounts.html_text import html_text
from trayagg.accounts.mail_reader import MAX_HEADER, mail_notification
from trayagg.core.classify.threads.naming import named_thread
from trayagg.core.engine.engine import Engine
from trayagg.core.model.notification import Item
from trayagg.core.settings.tables import Settings
from trayagg.system.app_profiles import load_reader


def read(raw):
    return mail_notification("mail", raw)


def test_a_reply_joins_its_thread_without_the_quote_and_signature():
    first = read(mail("Lunch", Message_ID="<1@example.test>"))
    references = "<1@example.test>\r\n <2@example.test>"
    reply = read(mail("Re: AW: Lunch", "Yes\r\n> Hello\r\n-- \r\nBen", References=references))
    assert hint(first, "thread") == hint(reply, "thread") == "mid:1@example.test"
    assert (hint(reply, "place"), reply.body) == ("Lunch", "Re: AW: Lunch\nYes")
    assert hint(reply, "link") == "mailto:ana@example.test?subject=Re%3A%20Lunch"


@pytest.mark.parametrize("text", ["=?iso-8859-1?q?Z=F6e?=", "Zöe"])
def test_headers_are_decoded(text):
    found = read(mail(text, sender=f"{text} <Zoe@Example.test>"))
    assert found.summary == hint(found, "place") == "Zöe"
    assert hint(found, "actor-id") == "zoe@example.test"


def test_mail_from_github_is_about_its_pull_request():
    found = read(
        mail(
            "Re: [octo/app] Change (PR #7)",
            sender="Ben Ito <notifications@github.com>",
            Message_ID="<octo/app/pull/7/c123@github.com>",
            In_Reply_To="<octo/app/pull/7@github.com>",
            List_Archive="https://github.com/octo/app",
            X_GitHub_Sender="Ben",
        )
    )
    assert hint(found, "thread") == hint(found, "link") == "https://github.com/octo/app/pull/7"
    assert hint(found, "actor-id") == "ben@github.com"


def test_a_quoted_link_is_no_thread():
    found = read(mail("See", "https://github.com/octo/app/pull/7", Message_ID="<1@example.test>"))
    assert hint(found, "thread") == "mid:1@example.test"


def test_html_mail_that_is_cut_off_gives_its_words():
    raw = (
        b'From: a@example.test\r\nContent-Type: multipart/mixed; boundary="b"\r\n\r\n--b\r\n'
        b"Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
        b"<style>p {}</style><!--[if mso]><b>x</b><![endif]--><p>Your code is <b>4821=\r\n93</b>"
    )
    assert read(raw).body == "(no subject)\nYour code is 482193"


def test_a_less_than_sign_in_html_is_text():
    assert html_text("<p>a < b &amp; c</p><p>I <3 it</p>R&D") == "a < b & c\nI <3 it\nR&D"


PIECES = [
    *(b"From: ", b"Subject: ", b"References: ", b"Content-Type: text/html; charset=", b"\r\n"),
    *(b"=?utf-8?b?", b"=?x?q?", b"?=", b"<", b">", b"@", b'"', b"(", b":;", b"\xff", b"<![", b"a"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map(b"".join))
def test_any_mail_gives_a_notification(raw):
    assert read(raw).summary


def test_an_endless_header_is_cut():
    found = read(mail("s" * 20_000, X_Padding=";" * 20_000))
    assert found.body == "s" * MAX_HEADER + "\nHello"


def test_a_code_in_the_subject_is_not_stored_in_the_reply_link(tmp_path):
    raw = b"From: Shop <shop@example.test>\nSubject: Your code is 482913\n\nDo not share it"
    item = Item(1, 0, *load_reader(tmp_path)[0].read(mail_notification("mail", raw)))
    assert item.meaning.code == "482913"
    assert "482913" not in repr(Engine(Settings(), 0).storable(item))


def test_a_pull_request_is_known_by_the_subject_as_in_a_mail_app():
    found = read(b"Subject: Re: [octo/app] Fix it (PR #7)\nMessage-ID: <1@relay.test>\n\nDone")
    assert named_thread(hint(found, "thread")) == named_thread("https://github.com/octo/app/pull/7")
