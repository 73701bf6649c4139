import pytest

from trayagg.core.settings.account import ACCOUNT_TYPES, COMMON_KEYS, Account
from trayagg.core.settings.schema import SettingError, declared, dump, load


def read(type, **values):
    return load(Account, {"type": type, "name": "mine", **values})


def test_every_key_is_in_some_form():
    keys = {field.key for about in ACCOUNT_TYPES.values() for field in about.fields}
    assert keys | set(COMMON_KEYS) == set(declared(Account))


def test_what_is_left_out_stays_out_of_the_file():
    account = read("GitHub")
    assert (account.base_url, account.period) == ("https://api.github.com", 60)
    assert dump(account) == {"type": "github", "name": "mine"}


@pytest.mark.parametrize(
    ("type", "url", "base"),
    [
        ("mastodon", "Social.example.test/", "https://social.example.test"),
        ("gitea", "HTTP://[::1]:3000/git/", "http://[::1]:3000/git"),
        ("imap", "ana@mail.example.test", "imaps://mail.example.test"),
        ("imap", "ana@mail.example.test:143", "imap://mail.example.test:143"),
        ("ntfy", "ntfy.example.test/alerts", "https://ntfy.example.test"),
    ],
)
def test_addresses_as_people_type_them(type, url, base):
    assert read(type, url=url).base_url == base


def test_a_url_may_carry_the_user_folder_or_topics():
    inbox = read("imap", url="imaps://ana%40example.test@mail.example.test/Lists/Python")
    assert (inbox.login, inbox.folder_name) == ("ana@example.test", "Lists/Python")
    assert read("ntfy", url="ntfy.sh/b,a").topic_names == read("ntfy", topics="a, b").topic_names


@pytest.mark.parametrize(
    ("type", "values", "key"),
    [
        ("feed", {}, "url"),
        ("feed", {"url": "file:///etc/passwd"}, "url"),
        ("feed", {"url": "https://ana:hunter2@example.test"}, "url"),
        ("feed", {"url": "example.test:port"}, "url"),
        ("mastodon", {"url": "@ana@example.test"}, "url"),
        ("imap", {"url": "mail.example.test"}, "user"),
        ("ntfy", {}, "topics"),
        ("ntfy", {"topics": ["a/b"]}, "topics"),
        ("github", {"folder": "INBOX"}, "folder"),
        ("github", {"interval": 0}, "interval"),
        ("github", {"name": "a\x1b[2J"}, "name"),
    ],
)
def test_a_mistake_names_its_key(type, values, key):
    with pytest.raises(SettingError) as error:
        read(type, **values)
    assert error.value.key == key
    assert "hunter2" not in str(error.value)


def test_a_host_that_only_starts_like_loopback_is_not_local():
    hosts = ("localhost", "127.0.0.1:80", "127.0.0.1.example.test", "localhost.example.test")
    assert [read("feed", url=host).is_local for host in hosts] == [True, True, False, False]


@pytest.mark.parametrize("path", ["/a,b", "/a,b/", "/a,b/json"])
def test_an_ntfy_address_may_name_the_topics(path):
    account = Account(type="ntfy", name="servers", url=f"https://ntfy.test{path}")
    assert (account.base_url, account.topic_names) == ("https://ntfy.test", ("a", "b"))
