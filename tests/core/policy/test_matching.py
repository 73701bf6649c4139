import random
import re

import pytest

from tests.support.timeline import item, local, settings
from trayagg.core.model.notification import CRITICAL, Kind
from trayagg.core.policy.matching import Matcher
from trayagg.core.settings.schema import SettingError

FRIDAY_NOON = local("2027-01-08 12:00")
SAID = "Ána Ruiz: The Straße is closed"
MESSAGE = item(1, FRIDAY_NOON, SAID, app="Slack", actor_id="U1", urgency=CRITICAL)


def matches(conditions, what=MESSAGE):
    return bool(Matcher(settings(f"[[rule]]\n{conditions}").rules).matching(what))


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ("", True),
        ('app = "SLACK"', True),
        ('app = "sla"', False),
        ('thread = "#General"', True),
        ('thread = "general"', True),
        ('thread = "slack/#general"', True),
        ('thread = "gen"', False),
        ('actor = "ána ruiz"', True),
        ('actor = "A\u0301na Ruiz"', True),
        ('actor = "Ána\xa0Ruiz"', True),
        ('actor = "u1"', True),
        ('actor = "Ána"', False),
        ('text = "STRASSE is"', True),
        ('text = ".*"', False),
        ('text = "/closed/"', False),
        ('text = "closed, open"', False),
        ('urgency = "critical"\nkind = "message"', True),
        ('app = "slack"\nkind = "mention"', False),
        ('app = ["zulip", "slack"]', True),
        ('app = ["zulip", "irc"]', False),
        ('kind = ["mail", "message"]\nurgency = ["low", "critical"]', True),
        ('title = "gener"', True),
        ('title = "closed"', False),
        ('body = "closed"', True),
        ('body = "gener"', False),
        ('actor.words = "ána"', True),
        ('text.words = ["open", "strasse"]', True),
        ('text.words = "close"', False),
        ("body.pattern = 'is (OPEN|CLOSED)$'", True),
        ("body.pattern = '(?-i)CLOSED'", False),
        ("body.pattern = '^A\u0301NA'", True),
        ("text.pattern = '^ána'", True),
        ("text.pattern = 'general$'", True),
        ("title.pattern = 'closed'", False),
        ("app.pattern = '^sl'", True),
        ("thread = ['#dev', { pattern = '^#gen' }]", True),
        ('thread.id = "slack/#general"', True),
        ('thread.id = "#general"', False),
        ('not.app = "slack"', False),
        ('not.app = ["zulip", "irc"]', True),
        ('not.app = "zulip"\nnot.text.words = "closed"', False),
        ('text = "closed"\nnot = { text = "open" }', True),
        ('[rule.not]\nkind = "message"', False),
    ],
)
def test_conditions(conditions, expected):
    assert matches(conditions) is expected


def test_what_a_notification_lacks_meets_no_condition_and_every_not():
    bare = item(1, 0, "done", thread=None)
    assert not matches("actor.pattern = '.*'", bare)
    assert matches('not.actor = "Ana"\nnot.thread.pattern = "."', bare)


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        ("ops", "devops", False),
        ("ops", "oops, ops!", True),
        ("ops", "ops_team", False),
        ("ops", "ops2", False),
        ("caf", "café", False),
        ("café", "CAFE\u0301?", True),
        ("мир", "мирный", False),
        ("мир", "Мир!", True),
        ("कम", "कमी है", False),
        ("c++", "in c++20", True),
        ("c++", "abc++", False),
        ("#ops", "see#ops", True),
        ("a", "a", True),
        ("build failed", "Build\n  failed.", True),
        ("故障", "服务器故障了", True),
        ("CI", "请看CI失败", True),
    ],
)
def test_whole_words(words, text, expected):
    assert matches(f'body.words = "{words}"', item(1, 0, text)) is expected


def test_whole_words_agree_with_splitting_at_spaces():
    chance = random.Random(1)
    for _ in range(500):
        text, word = "".join(chance.choices("aé я", k=8)), "".join(chance.choices("aéя", k=2))
        assert matches(f'body.words = "{word}"', item(1, 0, text)) is (word in text.split())


@pytest.mark.parametrize(
    ("what", "direct"),
    [
        (item(1, 0, "Ana: hi", thread="Ana"), True),
        (item(1, 0, "Ana: hi"), False),
        (item(1, 0, "Ana: hi", thread="Ana", kind=Kind.MAIL), False),
        (item(1, 0, "Ana: hi", thread=None, kind=Kind.FOLLOW), False),
        (item(1, 0, "done", thread=None, kind=Kind.OTHER), False),
    ],
)
def test_direct_messages(what, direct):
    assert (matches("direct = true", what), matches("direct = false", what)) == (direct, not direct)


@pytest.mark.parametrize(
    ("conditions", "inside", "outside"),
    [
        ('from = "9:00"\nto = "5pm"', ["08 09:00", "09 16:59"], ["08 08:59", "08 17:00"]),
        ('days = "weekend"', ["09 00:00", "10 23:59"], ["08 23:59", "11 00:00"]),
        ('from = "0:00"\nto = "6:00"', ["08 00:00"], ["08 06:00"]),
        ('from = "10pm"\nto = "7am"\ndays = "fri"', ["08 22:00", "09 06:59"], ["08 06:00"]),
        (
            'not = { from = "9am", to = "5pm", days = "mon-fri" }',
            ["08 18:00", "09 12:00"],
            ["08 12:00"],
        ),
    ],
)
def test_times_of_day(conditions, inside, outside):
    def met(times):
        return {matches(conditions, item(1, local(f"2027-01-{each}"))) for each in times}

    assert (met(inside), met(outside)) == ({True}, {False})


def test_a_pattern_that_would_backtrack_for_ever_ends():
    assert not matches("body.pattern = '^(a+)+$'", item(1, 0, "a" * 9_999 + "!"))


def test_patterns_that_are_slow_together_are_refused_and_hundreds_of_usual_ones_are_not():
    def rules(pattern, count):
        return settings(f"[[rule]]\ntext.pattern = '{pattern}'\n" * count).rules

    assert len(rules(r"(build|deploy)\s+#?\d+ (failed|timed out)", 400)) == 400
    with pytest.raises(SettingError, match=r"rule\[\d+\]: .* too large to be quick"):
        rules("[a-m].{400}!", 100)


@pytest.mark.parametrize(
    ("conditions", "said"),
    [
        (
            "text.pattern = '(a'",
            "rule[1].text.pattern: expected a pattern in RE2's syntax (missing",
        ),
        ("text.pattern = 'a(?!b)'", "it has no lookahead"),
        (r"text.pattern = '(a)\1'", "backreferences"),
        ("text.pattern = '.{900}.{900}'", "expected a smaller pattern"),
        ("text.pattern = ''", "not empty"),
        ("app = []", "rule[1].app: expected text, or a list that is not empty"),
        ("app = {}", "not empty"),
        ('kind = ["mail", "mial"]', "rule[1].kind[2]: expected one of"),
        ("pattern = 'a'", "it goes inside another: app.pattern, thread.pattern"),
        ("words = 'a'", "text.words"),
        ("title_pattern = 'a'", 'did you mean "title.pattern"'),
        ("not_app = 'a'", 'did you mean "not.app"'),
        ("text.regex = 'a'", "expected one of words, pattern"),
        ("not.action = 'now'", "rule[1].not.action: unknown key"),
        ("not = true", "rule[1].not: expected a table"),
        ('from = "9:00"', "rule[1].to: is missing"),
        ("days = []", "at least one day"),
    ],
)
def test_a_bad_condition_is_explained(conditions, said):
    with pytest.raises(SettingError, match=re.escape(said)):
        matches(conditions)
