"""What rules add to one notification, in processor time."""

import random
import statistics
import time

from tests.support.timeline import item, settings
from trayagg.core.model.parse import MAX_BODY
from trayagg.core.policy.rules import Rulebook

CONDITIONS = {
    "an app": 'app = "app{n}"',
    "a part of the text": 'text = "ticket {n} failed"',
    "whole words": 'text.words = "ticket{n}"',
    "a pattern": r"text.pattern = '(build|deploy)\s+#?{n}\d+ (failed|timed out)'",
    "a pattern that would backtrack": r"text.pattern = '^(\w+\s?)*{n}!$'",
    "a pattern made to be slow": "text.pattern = '[a-m].{{60}}{n}!'",  # together near the limit
}
WORDS = "the build of a ticket went well and nobody failed to notice the deploy"


def rules():
    """100 rules of one sort, none of which matches, on a short body and on the longest."""
    for name, condition in CONDITIONS.items():
        text = "".join(f"[[rule]]\n{condition.format(n=n)}\n" for n in range(100))
        rulebook = Rulebook(settings(text))
        short, long = (milliseconds(rulebook, length) for length in (100, MAX_BODY))
        print(f"{name:<32} {short:8.2f} ms {long:8.2f} ms")


def milliseconds(rulebook, length):
    chance, spent = random.Random(1), []
    while len(spent) < 200 and sum(spent) < 2:
        sent = item(1, 0, " ".join(chance.choices(WORDS.split(), k=length))[:length])
        start = time.process_time()
        rulebook.route(sent)
        spent.append(time.process_time() - start)
    return statistics.median(spent) * 1000
