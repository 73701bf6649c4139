"""Real senders' notifications, read and then played in virtual time."""

import pytest

from benchmarks.senders import new_reader
from tests.support.timeline import settings
from trayagg.accounts.mail_reader import mail_notification
from trayagg.core.engine.engine import Engine
from trayagg.core.model.effects import State
from trayagg.core.model.grouping import total_of
from trayagg.core.model.notification import Item, Notification
from trayagg.core.replay import replay
from trayagg.core.toasts.summaries import headline

READER = new_reader()


def phone(app, title, text):
    return Notification("KDE Connect", "", title, text, hints={"x-kde-display-appname": app})


def desktop(app, title, text):
    return Notification(app, "", title, text, hints={"desktop-entry": app.lower()})


def thunderbird(subject, preview, count=1):
    title = f"Work 2 received {count} new messages"
    return desktop("Thunderbird", title, f"{subject} from Ana Ruiz\n\n{preview}")


def account(subject, text):
    mail = f"From: Ana Ruiz <ana@example.org>\nSubject: {subject}\nMessage-ID: <1@x>\n\n{text}"
    return mail_notification("Work", mail.encode())


def items(*arrivals):
    return [Item(n, at, *READER.read(sent)) for n, (at, sent) in enumerate(arrivals, 1)]


def duplicates(*arrivals):
    engine = Engine(settings(), 0)
    return [it.id for it in items(*arrivals) if engine.receive(it).state is State.DUPLICATE]


def test_one_mail_from_an_account_a_mail_client_and_a_phone_is_shown_once():
    assert duplicates(
        (0, account("Re: Rent", "Could you pay\nby Friday, please? The landlord has asked.")),
        (5, phone("Gmail", "Ana Ruiz", "Re: Rent")),
        (590, thunderbird("Rent", "Could you pay by Friday, please? The…")),
    ) == [2, 3]


def test_her_next_mail_in_the_thread_is_another():
    first, second = "Could you pay?", "Never mind"
    assert duplicates((0, account("Rent", first)), (9, thunderbird("Rent", second))) == []
    arrivals = [(0, account("Rent", first)), (1, account("Rent", second))]
    arrivals += [(at, desktop("Geary", "Ana Ruiz", "Rent")) for at in (2, 3, 4)]
    assert duplicates(*arrivals) == [3, 4]


@pytest.mark.parametrize("text", ["lunch?", "Your code is 482913"])
def test_what_a_phone_sends_three_times_is_shown_once(text):
    sent = phone("Messages", "Mira", text)
    assert duplicates((0, sent), (4, sent), (30, sent), (400, sent)) == [2, 3]


def test_the_phone_may_repeat_what_the_desktop_app_has_said():
    sent = phone("Telegram", "Mira", "lunch?")
    assert duplicates((0, desktop("Telegram", "Mira", "lunch?")), (1, sent), (2, sent)) == [2, 3]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (desktop("Slack", "Ana", "ok"), phone("WhatsApp", "Ana", "ok")),
        (desktop("Telegram", "Ana", "ok"), phone("Telegram", "Family", "Ana: ok")),
        (desktop("Telegram", "Ana", "ok"), desktop("Telegram", "Ana", "ok")),
    ],
)
def test_equal_words_elsewhere_are_another_message(one, other):
    assert duplicates((0, one), (90, other)) == []


def test_three_new_messages_count_as_three():
    arrivals = items((0, thunderbird("Rent", "One", count=3)), (1, thunderbird("Rent", "Two")))
    [(_, show)] = replay(arrivals, settings())
    assert "4 messages" in show.toast.content.summary
    assert [each.meaning.close_means_read for each in arrivals] == [False, True]


def test_a_running_count_that_replaces_itself_is_not_added_up():
    counts = (desktop("Evolution", "New email", f"You have {n} new messages.") for n in (1, 3, 4))
    engine = Engine(settings(), 0)
    stored = [engine.receive(it, replaces=it.id - 1).stored for it in items(*enumerate(counts))]
    assert [each.meaning.count for each in stored] == [1, 2, 1]


@pytest.mark.parametrize(
    ("count", "summary"), [(1, "Ana Ruiz: Rent"), (3, "Ana Ruiz: Rent, and 2 more")]
)
def test_a_mails_group_has_its_subject_and_its_count(count, summary):
    [mail] = items((0, thunderbird("Rent", "One", count)))
    assert headline(mail, total_of([mail]), ["Ana Ruiz"], 1) == summary
