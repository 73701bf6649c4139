"""How well and how fast notifications are understood.

python benchmarks/senders.py            scores the labelled recordings, then times reading
python benchmarks/senders.py FILE...    scores these recordings and lists each mistake
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from trayagg.core.model.notification import URGENT
from trayagg.core.model.parse import MAX_BODY, MAX_SUMMARY, parse_notification
from trayagg.system.app_profiles import load_reader

RECORDINGS = sorted((Path(__file__).parent.parent / "tests" / "data").glob("*senders.jsonl"))
ARGUMENTS = ("app_name", "app_icon", "summary", "body", "actions", "hints", "expire_timeout")

# Repeated up to the limits, each provokes some pattern to try again and again.
HOSTILE = (
    *("a", " ", "(", "(a) ", "a (", "#a, (", "a: ", "a\n", "é", "\u0301", "1", "1 ", "1:1 - "),
    *("<", "<b>", "<b ", "<b>a</b>\n", '<a href="', "&", "&amp;", "&#1", "\x1b[", "a.", "@", "/"),
    *(":a:", f"{':a:' * 40} liked message from ", f"{'(a)' * 30} (#a, "),
    *("验证码1234", "着信", "disk low 1%", "cpu 9", "[firing", "call from ", "Ana: 1"),
    *("Re: ", "[a] ", "a from ", "a in ", "a liked your ", "a hat deinen ", "a mentioned you in "),
    *(
        "new message from a in ",
        "code 123456 ",
        "code is 1234-",
        "incoming call from ",
        "\u2068a\u2069",
    ),
)
APPS = (
    *({"desktop-entry": name} for name in ("discord", "thunderbird", "zulip", "mattermost")),
    *({"desktop-entry": name} for name in ("chromium", "signal", "gsconnect", "unlisted")),
)


class Scores(NamedTuple):
    cases: int
    urgent_passed: float
    others_passed: float
    app_f1: float
    thread_f1: float
    actors_exact: float
    mistakes: list[str]


def new_reader():
    with tempfile.TemporaryDirectory() as empty:
        return load_reader(Path(empty))[0]


def pairwise_f1(pairs):
    """From (labelled, found) for each case. None is in no group."""

    def together(values):
        return sum(count * (count - 1) // 2 for count in Counter(values).values())

    both = together(pair for pair in pairs if None not in pair)
    labelled, found = (together(p[side] for p in pairs if p[side] is not None) for side in (0, 1))
    return 2 * both / (labelled + found) if labelled + found else 1.0


def share(facts):
    return sum(facts) / max(len(facts), 1)


def score(path):
    reader, cases, mistakes = new_reader(), [], []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        sent = json.loads(line)
        shown, meaning = reader.read(parse_notification(*map(sent.get, ARGUMENTS)))
        label = sent["label"]
        cases.append((label, meaning))
        found = {"now": meaning.kind in URGENT, "actor": meaning.actor, "kind": meaning.kind}
        found["code"] = meaning.code
        wrong = {key: found[key] for key in found if key in label and label[key] != found[key]}
        if not label["now"] and (label["thread"] is None) != (meaning.thread is None):
            wrong["thread"] = meaning.thread
        if wrong:
            mistakes.append(f"{number}: {shown.summary!r} {shown.body!r}: {wrong} ({meaning.why})")
    held = [(label, meaning) for label, meaning in cases if not label["now"]]
    return Scores(
        len(cases),
        share([meaning.kind in URGENT for label, meaning in cases if label["now"]]),
        share([meaning.kind in URGENT for _, meaning in held]),
        pairwise_f1([(label["app"], meaning.app) for label, meaning in cases]),
        pairwise_f1([(label["thread"], meaning.thread) for label, meaning in held]),
        # Where neither names anybody there is nothing to get right.
        share([each["actor"] == m.actor for each, m in cases if each["actor"] or m.actor]),
        mistakes,
    )


def microseconds(reader, notifications, rounds=7):
    """For each notification, in the quickest round."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        for sent in notifications:
            reader.read(parse_notification(*sent))
        times.append(time.process_time() - start)
    return min(times) / len(notifications) * 1e6


def time_ordinary(reader):
    text = "I pushed the change this morning, could you have a look before lunch? No rush {}"
    hints = {"desktop-entry": "slack", "urgency": 1, "sender-pid": 4958}
    sorts = {
        "chat": lambda n: (
            *("Slack", "", f"[acme] in #team-{n % 7}", f"Ana Ruiz: {text.format(n)}"),
            *(["default", "View"], hints, -1),
        ),
        "chat from a script": lambda n: (
            *("Chat", "", f"#team-{n % 7}", f"Ana: {text.format(n)}", [], {"urgency": 1}, -1),
        ),
        "chat in Russian": lambda n: (
            *("Telegram Desktop", "", "Соседи", f"<b>Анна</b>\n{'Кто дома после обеда? ' * 4}{n}"),
            *([], {"desktop-entry": "org.telegram.desktop"}, -1),
        ),
        "likes, each from another person": lambda n: (
            *("Social", "", f"Fan{n} liked your post", text, [], {}, -1),
        ),
        "a plain notice": lambda n: (f"App {n % 5}", "", f"Notice {n % 7}", text.format(n), [], {}),
    }
    for name, make in sorts.items():
        print(f"{name}: {microseconds(reader, [make(n) for n in range(5000)]):.1f} µs")


def time_hostile(reader):
    def slowest(part):
        def cost(piece, hints):
            def fill(size):
                return (piece * size)[: size // part]

            sent = [
                ("", "", f"{n}{fill(MAX_SUMMARY)}", fill(MAX_BODY), ["default", ""], hints, -1)
                for n in range(3)  # a title that repeats would be remembered
            ]
            return min(microseconds(reader, [each], 1) for each in sent)

        return max((cost(piece, hints), piece) for piece in HOSTILE for hints in APPS)

    for part in (10, 1):
        cost, piece = slowest(part)
        print(f"slowest hostile text of {MAX_BODY // part} characters: {cost:.0f} µs ({piece!r})")


def time_start():
    program = (
        "import time, pathlib, msgspec, tomllib\n"
        "import trayagg.system.paths, trayagg.core.settings.tables\n"
        "start = time.process_time()\n"
        "import trayagg.system.app_profiles\n"
        "trayagg.system.app_profiles.load_reader(pathlib.Path('no such folder'))\n"
        "print(time.process_time() - start)"
    )
    runs = [float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(7)]
    print(f"import and load, on top of the settings: {min(runs) * 1000:.0f} ms")


def main(files):
    for path in files or RECORDINGS:
        scores = score(path)
        print(
            f"{path.name}: {scores.cases} cases, urgent passed {scores.urgent_passed:.1%}, "
            f"others passed {scores.others_passed:.1%}, app F1 {scores.app_f1:.3f}, "
            f"thread F1 {scores.thread_f1:.3f}, actors exact {scores.actors_exact:.1%}"
        )
        if files:
            print(*scores.mistakes, sep="\n")
    if not files:
        reader = new_reader()
        time_ordinary(reader)
        time_hostile(reader)
        time_start()


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
