import socket
import threading

import psutil
import pytest

from tests.support.servers import Dovecot, certificate, mail
from tests.support.servers_polling import account, hint
from tests.support.servers_web import Site
from tests.support.waiting import wait_for


@pytest.fixture
def user(request):
    return f"user{abs(hash(request.node.name))}"


@pytest.fixture
def inbox(dovecot, user):
    def inbox(url=dovecot.url, secret=dovecot.password, **settings):
        return account("imap", url, secret, **{"user": user} | settings)

    return inbox


def subjects(notifications):
    return [hint(each, "place") for each in notifications]


def test_a_burst_comes_once_and_stays_unread(dovecot, user, inbox, polling):
    dovecot.append(user, *(mail(f"old {n}") for n in range(30)))
    polling.start(inbox())
    polling.configure()
    dovecot.append(user, mail("read on the phone"), flags=r"\Seen")
    dovecot.append(user, *(mail(f"new {n}") for n in range(70)))
    polling.sink.fail_every_other_write()
    polling.configure(inbox())
    polling.toasted(70)
    polling.settle()
    assert subjects(polling.sink.backlog) == [f"old {n}" for n in range(20, 30)]
    assert subjects(polling.sink.toasted) == [f"new {n}" for n in range(70)]
    with dovecot.client(user) as client:
        assert b"UNSEEN 100" in client.status("INBOX", "(UNSEEN)")[1][0]


def test_mail_does_not_wait_for_the_interval(dovecot, user, inbox, polling):
    polling.start(inbox(interval=3600))
    for count in (1, 2):
        dovecot.append(user, mail(f"mail {count}", "x" * 200_000))
        assert subjects(polling.toasted(count))[-1] == f"mail {count}"


def test_removing_the_account_hangs_up(dovecot, inbox, polling):
    def connected():
        connections = psutil.Process().net_connections()
        return any(each.raddr and each.raddr.port == dovecot.port for each in connections)

    polling.start(inbox(interval=3600))
    assert connected()
    polling.configure()
    wait_for(lambda: not connected())


def test_a_folder_made_anew_repeats_nothing(dovecot, user, inbox, polling):
    folder = "Entw&APw-rfe"
    with dovecot.client(user) as client:
        client.create(folder)
        dovecot.append(user, mail("a"), mail("b"), mail("c"), folder=folder)
        polling.start(inbox(folder="Entwürfe"))
        polling.configure()
        client.delete(folder)
        client.create(folder)
    dovecot.append(user, mail("a"), folder=folder)
    polling.start(inbox(folder="Entwürfe"))
    dovecot.append(user, mail("d"), folder=folder)
    assert subjects(polling.toasted(1)) == ["d"]
    assert subjects(polling.sink.backlog) == ["a", "b", "c"]


def test_an_ascii_password_logs_in(inbox, polling):
    polling.start(inbox(secret="plain-password", user="ascii"))
    assert polling.sink.troubles == []


def test_a_wrong_password_and_a_wrong_folder_are_explained(inbox, polling):
    polling.configure(inbox(secret="wrong-one"), inbox(name="other", folder="Nowhere"))
    assert "refused the secret" in polling.reaches("failing").text
    assert "cannot open the folder Nowhere" in polling.reaches("retrying", 1).text


def test_certificates_are_verified(dovecot, inbox, polling, tmp_path):
    from_the_start = f"imaps://127.0.0.1:{dovecot.tls_port}"
    polling.configure(
        inbox(from_the_start),
        inbox(from_the_start, name="trusted", ca_file=str(dovecot.cert)),
        inbox(name="starttls", ca_file=str(dovecot.cert)),
        inbox(name="wrong authority", ca_file=str(certificate(tmp_path)[0])),
    )
    polling.reaches("ok", 1)
    polling.reaches("ok", 2)
    for number in (0, 3):
        assert "is not trusted" in polling.reaches("retrying", number).text


def test_an_outsized_reply_is_refused(inbox, polling):
    def answer():
        with server.accept()[0] as connection, connection.makefile("rwb", 0) as stream:
            stream.write(b"* OK ready\r\n")
            for line in stream:
                if b"CAPABILITY" in line:
                    stream.write(b"* CAPABILITY IMAP4rev1\r\n%s OK done\r\n" % line.split()[0])
                else:
                    stream.write(b"* 1 FETCH (BODY[] {99999999999}\r\n")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=answer, daemon=True).start()
        polling.configure(inbox(f"imap://127.0.0.1:{server.getsockname()[1]}", interval=60))
        assert "more than was asked for" in polling.reaches("retrying").text


def test_a_user_name_may_have_a_space(dovecot, inbox, polling):
    dovecot.append("ana lima", mail("deleted"), flags=r"\Deleted")
    dovecot.append("ana lima", mail("kept"))
    polling.start(inbox(user="ana lima", secret="plain"))
    assert subjects(polling.sink.backlog) == ["kept"]


@pytest.mark.parametrize("mechanism", ["xoauth2", "oauthbearer"])
def test_oauth_logs_in_with_a_fresh_token_each_time(mechanism, serve, polling, tmp_path):
    def token_info(request):
        good = request.query["token"] == valid
        return 200 if good else 401, {}, {"email": "ana"} if good else {"error": "invalid_token"}

    provider, token = serve(Site(token_info)), tmp_path / "token"
    (tmp_path / "oauth.conf").write_text(f"tokeninfo_url = {provider.url}/?token=\n")
    passdb = f"driver = oauth2\nmechanisms = {mechanism}\nargs = {tmp_path}/oauth.conf"
    server = serve(Dovecot(f"auth_mechanisms = plain {mechanism}\npassdb {{\n{passdb}\n}}"))
    server.append("ana", mail("Hello"))
    token.write_text(valid := "first")
    settings = account(
        "imap", server.url, user="ana", oauth=True, secret_command=("cat", str(token))
    )
    polling.start(settings)
    assert subjects(polling.sink.backlog) == ["Hello"]

    token.write_text(valid := "second")
    polling.sink.fail_every_other_write()  # which ends the connection
    server.append("ana", mail("Again"))
    assert subjects(polling.toasted(1)) == ["Again"]
    assert polling.sink.troubles == []

    valid = "third"
    polling.refresh("imap")
    assert "current access token" in polling.reaches("failing").text


def test_a_server_without_oauth_is_explained(inbox, polling):
    polling.configure(inbox(oauth=True))
    assert "does not offer OAuth" in polling.reaches("failing").text
