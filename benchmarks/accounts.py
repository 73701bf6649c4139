"""How long apps wait for Notify's reply while one account of each type polls, against none.

    python -m benchmarks.accounts [SECONDS]

Needs dunst, dovecot, gitea and ntfy. The cases take turns, so that a busy machine hits all alike.
"""

import contextlib
import itertools
import multiprocessing
import statistics
import sys
import time

import psutil

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.servers import Dovecot, Gitea, Ntfy, mail
from tests.support.servers_polling import table
from tests.support.servers_web import Feed, GitHub, Mastodon, Webmentions
from tests.support.waiting import wait_for
from trayagg.ipc.protocol import GetHealth

ROUNDS = 3
PAUSE = 0.01  # seconds between calls
HELD = "[timing]\nwindow = 3600\n"
# The accounts' interval, and the seconds between news on all of them.
CASES = {
    "no accounts": (None, None),
    "polling every second, no news": (1, None),
    "polling every second, news every 2 s": (1, 2),
}


def serve(pipe):
    """In a process of its own, so that the stand-ins do not slow the client down."""
    with contextlib.ExitStack() as stack:
        kinds = (GitHub, Mastodon, Webmentions, Feed, Dovecot, Ntfy, Gitea)
        github, mastodon, mentions, feed, dovecot, ntfy, gitea = (
            stack.enter_context(kind()) for kind in kinds
        )
        feed.titles = [f"Old {number}" for number in range(2000)]
        gitea.add_user("ana")
        pipe.send(
            [
                ("github", github.url, {}),
                ("mastodon", mastodon.url, {}),
                ("webmention", mentions.url, {}),
                ("feed", feed.url, {"secret": None}),
                ("imap", dovecot.url, {"secret": dovecot.password, "user": "ana"}),
                ("ntfy", f"{ntfy.url}/open", {"secret": None}),
                ("gitea", gitea.url, {"secret": gitea.token("ana", "read:notification")}),
            ]
        )
        every = None
        for number in itertools.count():
            if pipe.poll(every):
                if (every := pipe.recv()) == "stop":
                    return
                continue
            text = f"News {number}"
            github.update(number, comment=text)
            mastodon.add("favourite", text)
            mentions.add("like-of", text)
            feed.titles.append(text)
            dovecot.append("ana", mail(text))
            ntfy.publish("open", text)
            gitea.call("POST", "/repos/ana/app/issues", title=text)


def measure(client, seconds):
    waits, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        start = time.perf_counter()
        client.notify("#general", f"Ana: message {len(waits)}")
        waits.append(1000 * (time.perf_counter() - start))
        time.sleep(PAUSE)
    return waits


def run(pipe, accounts, interval, news, seconds):
    """Reply times in milliseconds, and the service's memory in MB."""
    tables = [table(*each[:2], interval=interval, **each[2]) for each in accounts if interval]
    with contextlib.redirect_stdout(None), Desktop("dunst") as desktop, App(desktop.env) as app:
        app.configure(HELD + "".join(tables))
        service = psutil.Process(app.start().pid)
        wait_for(lambda: [each.state for each in app.ask(GetHealth())] == ["ok"] * len(tables))
        pipe.send(news)
        waits = measure(desktop.client(), seconds)
        pipe.send(None)
        assert (app.status()["waiting"] > len(waits)) == bool(news)
        return waits, service.memory_info().rss / 1e6


def main(seconds):
    pipe, theirs = multiprocessing.Pipe()
    servers = multiprocessing.Process(target=serve, args=(theirs,))
    servers.start()
    theirs.close()
    accounts = pipe.recv()
    waits, memory = {case: [] for case in CASES}, {}
    try:
        for _, case in itertools.product(range(ROUNDS), CASES):
            found, memory[case] = run(pipe, accounts, *CASES[case], seconds)
            waits[case] += found
    finally:
        pipe.send("stop")
        servers.join()
    print(f"{'reply in ms':40}{'median':>8}{'95%':>8}{'99%':>8}{'worst':>8}{'MB':>6}")
    for case, found in waits.items():
        cuts = statistics.quantiles(found, n=100)
        figures = "".join(f"{each:8.2f}" for each in (cuts[49], cuts[94], cuts[98], max(found)))
        print(f"{case:40}{figures}{memory[case]:6.0f}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10)
