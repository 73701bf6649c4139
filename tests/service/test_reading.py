"""Only what the user has seen is read, and the rest can still be opened."""

import pytest

from tests.service.rig import Sender, configure, drawn, records, serve
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Closed
from trayagg.core.replay import tally
from trayagg.core.settings.tables import Settings
from trayagg.history.preview import last_week
from trayagg.history.rows import Query, View
from trayagg.ipc.protocol import Act, Flush, OpenPage, PageName, Pause

CLICKABLE = (("default", "Open"),)


class App(Sender):
    invoked = False

    def invoke(self, _key, _token):
        self.invoked = True
        return True


def send(service, title, body, app="Slack"):
    service.host.receive(Notification(app, "", title, body, actions=CLICKABLE), sender := App())
    return sender


async def unread(service):
    await records(service)
    groups = service.history.ask(lambda store: list(store.groups(Query(View.UNREAD))))
    return sorted(group.newest.notification.summary for group in groups)


def click(service):
    service.host.toast_acted(1, "default")


def dismiss(service):
    service.host.toast_closed(1, Closed.DISMISSED)


@pytest.mark.parametrize("act", [click, dismiss])
def test_a_toast_of_one_thread_reads_it(paths, act):
    async def scene(service):
        senders = [send(service, "#dev", f"{name}: hi") for name in ("Ana", "Ben")]
        await service.handle(Flush())
        act(service)
        assert await unread(service) == []
        assert [each.closed for each in senders] == [[Closed.DISMISSED]] * 2

    serve(paths, scene)


@pytest.mark.parametrize(("act", "left"), [(click, ["#dev"]), (dismiss, ["#dev", "Maria Keller"])])
def test_of_several_threads_a_click_reads_the_most_important_alone(paths, act, left):
    async def scene(service):
        maria, ben = send(service, "Maria Keller", "there?"), send(service, "#dev", "Ben: haha")
        await service.handle(Flush())
        act(service)
        assert await unread(service) == left
        assert (maria.invoked, ben.invoked, ben.closed) == (act is click, False, [])

    serve(paths, scene)


def test_a_digest_opens_the_history_on_its_contents_unread_and_alive(paths):
    async def scene(service):
        told = []
        service.subscribers.tell_tray = lambda event: told.append(event) or True
        await service.handle(Pause())
        senders = [send(service, "#dev", "Ben: hi"), send(service, "Maria Keller", "there?")]
        await service.handle(Pause(0))
        await drawn(service)
        click(service)
        assert await unread(service) == ["#dev", "Maria Keller"]
        assert OpenPage(PageName.HISTORY, None, [1, 2]) in told
        assert [(each.invoked, each.closed) for each in senders] == [(False, [])] * 2
        await service.handle(Act(1))
        assert senders[0].invoked

    serve(paths, scene)


def test_an_answer_in_an_opened_thread_comes_at_once_and_the_preview_knows(paths):
    async def scene(service):
        send(service, "#dev", "Ana: ready?")
        await service.handle(Flush())
        click(service)
        send(service, "#dev", "Ana: great")
        assert [each.body for each in await drawn(service)] == ["Ana: ready?", "Ana: great"]
        week = service.history.ask(lambda store: last_week(store, 0))
        assert tally(week, Settings()).typical_wait == 0

    serve(paths, scene)


def test_mute_says_what_still_comes_and_can_be_for_an_hour(paths):
    configure(paths, '[me]\nnames = "sam"')

    async def scene(service):
        service.desktop.traits = type(service.desktop.traits)(buttons=4)
        send(service, "#dev", "Ana: hi")
        await service.handle(Flush())
        service.host.toast_acted(1, "x-trayagg-mute")
        assert "Mentions and your people" in (await drawn(service))[-1].body
        service.host.toast_acted(2, "hour")
        assert paths.config.read_text().count("[[rule]]") == 1
        assert "until" in paths.config.read_text()
        send(service, "#dev", "Ana: lol")
        send(service, "#dev", "Ana: sam?")
        assert (await drawn(service))[-1].body == "Ana: sam?"
        assert service.status().waiting == 0

    serve(paths, scene)


def test_a_silent_pause_outlasts_a_restart(paths):
    async def pause(service):
        await service.handle(Pause(silent=True))

    async def scene(service):
        service.host.receive(Notification("Phone", "", "Incoming call", "Di is calling"))
        assert (await drawn(service), service.status().silent) == ([], True)

    serve(paths, pause)
    serve(paths, scene)


@pytest.mark.parametrize(
    ("deed", "expected"),
    [
        ("reacted 😢 to your message", "Ana and Ben reacted 😢 to your message"),
        ("starred your repository", "Ana and Ben starred your repository"),
        ("requested to follow you", "Ana and Ben requested to follow you"),
        ("liked your post", "Ana and Ben liked your post"),
    ],
)
def test_a_verb_stays_what_it_was(paths, deed, expected):
    async def scene(service):
        for name in ("Ana", "Ben"):
            send(service, f"{name} {deed}", "" if "follow" in deed else "My dog", app="Social")
        await service.handle(Flush())
        assert [each.summary for each in await drawn(service)] == [expected]
        send(service, "Cy reacted 🎉 to your message", "My dog", app="Social")
        await records(service)
        groups = service.history.ask(lambda store: list(store.groups(Query())))
        assert [each.summary for each in groups] == ["Cy reacted 🎉 to your message", expected]

    serve(paths, scene)


def test_a_players_track_change_does_not_pass_a_pause_but_the_volume_does(paths):
    async def scene(service):
        await service.handle(Pause())
        service.host.receive(Notification("Spotify", "", "Blue in Green", "Miles Davis"))
        service.host.receive(Notification("notify-send", "", "Volume", hints={"value": 40}))
        await service.handle(Pause(0))
        assert [each.summary for each in await drawn(service)] == ["Volume"]

    serve(paths, scene)


def test_the_focus_spares_an_apps_toast_but_not_a_browsers(paths):
    async def scene(service):
        slack = send(service, "#dev", "Ana: hi")
        send(service, "#web", "Ben: hi", app="Firefox")
        service.host.focused(["slack", "firefox"])
        assert (service.status().waiting, await unread(service)) == (1, ["#dev", "#web"])
        assert slack.closed == []

    serve(paths, scene)


def test_what_is_taken_for_feedback_by_its_words_is_kept_but_lights_no_badge(paths):
    async def scene(service):
        service.host.receive(Notification("notify-send", "", "Volume 45%"))
        assert len(await records(service)) == 1
        assert service.status().unread == service.status().muted == 1

    serve(paths, scene)
