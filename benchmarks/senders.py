"""How well and how fast notifications are understood.

python benchmarks/senders.py            scores the labelled recordings, then times reading
python benchmarks/senders.py FILE...    scores these recordings and lists each mistake

The recordings of other people's texts are scored too, if they are in ../shared/data.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

from trayagg.core.model.notification import URGENT
from trayagg.core.model.parse import MAX_BODY, MAX_SUMMARY, parse_notification, recorded
from trayagg.core.policy.codes import typed
from trayagg.system import app_profiles

ROOT = Path(__file__).resolve().parent.parent
RECORDINGS = sorted((ROOT / "tests" / "data").glob("*.jsonl"))
SHARED = ROOT.parent / "shared" / "data"
OTHERS = [SHARED / "from-source.jsonl", SHARED / "real-text.jsonl"]
MAIN_LANGUAGES = re.compile("cs|da|de|en|es|fi|fr|it|ja|ko|nl|no|pl|pt|ru|sv|tr|uk|zh")
ORDINARY = ("sms", "mail", "bank")  # the other sets that are not urgent look like urgent ones

# Repeated up to the limits, each provokes some pattern to try again and again.
HOSTILE = (
    *("a", " ", "(", "(a) ", "a (", "#a, (", "a: ", "a\n", "é", "\u0301", "1", "1 ", "1:1 - "),
    *("<", "<b>", "<b ", "<b>a</b>\n", '<a href="', "&", "&amp;", "&#1", "\x1b[", "a.", "@", "/"),
    *(":a:", f"{':a:' * 40} liked message from ", f"{'(a)' * 30} (#a, "),
    *("\u0f73", "\uff9e\u0301", "\u0f73" * 29 + "\xad"),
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


def new_reader(folder=None):
    """It knows none of this machine's desktop entries."""
    with (
        tempfile.TemporaryDirectory() as empty,
        mock.patch.object(app_profiles, "find_entry", {}.get),
    ):
        return app_profiles.load_reader(folder or Path(empty))[0]


def cases_of(path):
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    return [(recorded(line), line["label"]) for line in lines]


def disagreements(label, meaning):
    """What was read, wherever the label says something else."""
    found = {"now": meaning.kind in URGENT, "actor": meaning.actor, "kind": meaning.kind}
    found |= {"guessed": meaning.guessed, "slot": meaning.slot}
    wrong = {key: found[key] for key in found if key in label and label[key] != found[key]}
    if "code" in label and typed(label["code"] or "") != typed(meaning.code or ""):
        wrong["code"] = meaning.code
    if "thread" in label and not label["now"] and (label["thread"] is None) != (not meaning.thread):
        wrong["thread"] = meaning.thread
    return wrong


def pairwise_f1(pairs):
    """From (labelled, found) for each case. None is in no group."""

    def together(values):
        return sum(count * (count - 1) // 2 for count in Counter(values).values())

    both = together(pair for pair in pairs if None not in pair)
    labelled, found = (together(p[side] for p in pairs if p[side] is not None) for side in (0, 1))
    return 2 * both / (labelled + found) if labelled + found else 1.0


def share(facts):
    return f"{sum(facts) / len(facts):.1%} ({sum(facts)}/{len(facts)})" if facts else "-"


def score_senders(name, cases):
    held = [(label, meaning) for label, meaning in cases if not label["now"]]
    threads = [(label["thread"], m.thread) for label, m in held if "thread" in label]
    apps = [(label["app"], meaning.app) for label, meaning in cases if "app" in label]
    # Where neither names anybody there is nothing to get right.
    named = [(label["actor"], m.actor) for label, m in cases if "actor" in label]
    print(
        f"{name}: urgent passed {share([m.kind in URGENT for label, m in cases if label['now']])}, "
        f"others passed {share([meaning.kind in URGENT for _, meaning in held])}, "
        f"app F1 {pairwise_f1(apps):.3f}, "
        f"thread F1 {pairwise_f1(threads):.3f}, "
        f"actors exact {share([said == found for said, found in named if said or found])}"
    )


def score_texts(name, cases):
    """Each pair is for the main languages and the others, or for ordinary texts and look-alikes."""
    passed, unmasked, needless = ({True: [], False: []} for _ in range(3))
    for label, meaning in cases:
        main, urgent = bool(MAIN_LANGUAGES.fullmatch(label["lang"])), meaning.kind in URGENT
        if label["now"]:
            passed[main].append(urgent)
        else:
            needless[label["set"] in ORDINARY].append(urgent or bool(meaning.code))
        if label["code"]:
            unmasked[main].append("code" in disagreements(label, meaning))
    rows = {"urgent passed": passed, "codes missed": unmasked, "others passed or masked": needless}
    figures = (f"{what} {share(row[True])}; {share(row[False])}" for what, row in rows.items())
    print(f"{name}: {', '.join(figures)}")


def score(path, *, mistakes):
    reader, cases, sources = new_reader(), [], {}
    for number, (sent, label) in enumerate(cases_of(path), 1):
        shown, meaning = reader.read(sent)
        cases.append((label, meaning))
        sources.setdefault(label.get("source"), []).append(cases[-1])
        if mistakes and (wrong := disagreements(label, meaning)):
            print(f"{number}: {shown.summary!r} {shown.body!r}: {wrong} ({meaning.why})")
    if "set" not in cases[0][0]:
        score_senders(path.name, cases)
        return
    score_texts(path.name, cases)
    for source, its_cases in sources.items():
        score_texts(f"  {source}", its_cases)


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


def time_hostile_profile():
    pattern = "{actor} {place} {space} {what} {title}!"
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "senders").mkdir()
        (Path(folder) / "senders" / "a.toml").write_text(f"[a]\nlayouts = [{{body = '{pattern}'}}]")
        cost = microseconds(new_reader(Path(folder)), [("a", "", "", "a " * 260)])
    print(f"a profile with five holes, on 520 characters: {cost:.0f} µs")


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
    for path in files or [*RECORDINGS, *filter(Path.exists, OTHERS)]:
        score(path, mistakes=bool(files))
    if not files:
        reader = new_reader()
        time_ordinary(reader)
        time_hostile(reader)
        time_hostile_profile()
        time_start()


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
