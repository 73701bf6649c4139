import dataclasses

import pytest

from tests.support.systems import needs_links
from trayagg.core.settings import schema
from trayagg.core.settings.tables import PRESETS, General, Rule, Settings, TimingSettings
from trayagg.system.config import ConfigError, load_settings, save_settings

COMMENTED = """\
# My settings
[Timing]
window = "2 min"  # long enough for a thought

[[rule]]  # the boss
actor = "Pat"
action = "now"

[[rule]]
# too chatty
app = "slack"
window = 600  # ten minutes
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "config.toml"


def changed(file, text, **changes):
    file.write_text(text)
    before = load_settings(file)
    after = dataclasses.replace(before, **{key: f(before) for key, f in changes.items()})
    save_settings(file, after)
    assert load_settings(file) == after
    return file.read_text()


def test_no_file_means_the_defaults(file):
    assert load_settings(file).timing.resolved == PRESETS["classic"]


def test_a_key_overrides_the_preset_and_max_wait_follows_the_window(file):
    file.write_bytes(b'\xef\xbb\xbf[timing]\r\n\r\nPreset = "Quick"\r\nwindow = "10m"\r\n')
    expected = dataclasses.replace(PRESETS["quick"], window=600, max_wait=600)
    assert load_settings(file).timing.resolved == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[timing]\nwindow = "soon"', "timing.window: expected a duration"),
        ("[timing]\nwindw = 5", 'timing.windw: unknown key; did you mean "window"?'),
        ("[timing]\nwindow = 60\nmax_wait = 5", "timing.max_wait: expected at least the window"),
        ('[timing]\npreset = "clam"', "timing.preset: expected one of classic, quick, calm"),
        ("[[rules]]", 'rules: unknown key; did you mean "rule"?'),
        ('[[rule]]\n[[rule]]\naction = "hush"', "rule[2].action: expected one of now, undelayed"),
        ('[[rule]]\napp = ""', "rule[1].app: expected text that is not empty"),
        ('[[quiet_hours]]\nfrom = "22:00"', "quiet_hours[1].to: is missing"),
        ('[[quiet_hours]]\nfrom = "10"\nto = "7am"', "quiet_hours[1].from: expected a time"),
        ("timing = 5", "timing: expected a table"),
        ("[timing]\nwindow = 5m", "has straight quotes, in: window = 5m"),
    ],
)
def test_a_bad_file_is_refused_with_the_key_and_what_was_expected(file, text, said):
    file.write_text(text)
    with pytest.raises(ConfigError) as refusal:
        load_settings(file)
    assert str(refusal.value).startswith(f"{file}: ")
    assert said in str(refusal.value)


def test_a_change_keeps_comments_and_spellings(file):
    text = changed(file, COMMENTED, timing=lambda s: dataclasses.replace(s.timing, gap=300))
    assert text.replace('gap = "5m"\n', "") == COMMENTED


@pytest.mark.parametrize(
    "rules",
    [
        lambda s: s.rules[::-1],
        lambda s: (Rule(app="new"), *s.rules),
        lambda s: (s.rules[0], dataclasses.replace(s.rules[1], app="zulip")),
    ],
)
def test_rules_keep_their_comments_when_they_move_or_change(file, rules):
    text = changed(file, COMMENTED, rules=rules)
    for comment in ("# My settings", "# the boss", "# too chatty", "600  # ten minutes"):
        assert comment in text


@pytest.mark.parametrize(
    "text",
    ['rule = [{app = "a"}]\ntiming = {gap = 1}\n', 'timing.gap = 1\n[rule]\napp = "a"', ""],
)
def test_other_layouts_can_be_changed_too(file, text):
    changed(
        file,
        text,
        rules=lambda s: (Rule(app="b"), *s.rules),
        timing=lambda _: TimingSettings(gap=2),
    )


LAYOUTS = [
    """app = [
  "slack",  # one
  "#zulip",
]
title.pattern = '^#\\d+'  # two
not.actor = "Ana"  # three
not.text.words = ["a", "b"]  # four
""",
    """app = "slack"  # one
title = { words = "a" }  # two
not = { actor = "Ben" }  # three
days = "mon-fri"  # four
""",
    """app = "slack"  # one
[rule.title]
pattern = "a"  # two
[rule.not]  # three
actor = "Cy"  # four
""",
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "change",
    [
        {"app": ["slack", {"pattern": "^z"}]},
        {"title": "plain"},
        {"title": {"pattern": ["a\\d", '"#']}},
        {"not": {}},
        {"not": {"actor": "Dee", "body": {"words": "x"}, "from": "9:00", "to": "17:00"}},
        {"sound": "bell", "command": ["a", " ", ""], "body": {"words": "b"}},
    ],
)
def test_conditions_keep_their_comments_in_every_layout(file, layout, change):
    def rules(before):
        edited = schema.load(Rule, schema.dump(before.rules[0]) | change)
        return edited, *before.rules[1:]

    text = changed(file, f"[[rule]]\n{layout}\n# five\n[[rule]]\napp = 'x'\n", rules=rules)
    kept = ["one", "two", "three", "four", "five"]
    if change == {"not": {}} and "[rule.not]" in layout:
        kept.remove("four")  # it went with its key
    assert [each for each in kept if f"# {each}" in text] == kept


def test_a_bad_file_is_never_overwritten(file):
    file.write_text("[timing")
    with pytest.raises(ConfigError):
        save_settings(file, Settings())
    assert file.read_text() == "[timing"


@needs_links
def test_a_linked_file_stays_a_link_and_is_private(file, tmp_path):
    file.symlink_to(tmp_path / "dotfile")
    save_settings(file, Settings(rules=(Rule(app="a"),)))
    assert file.is_symlink()
    assert file.stat().st_mode & 0o077 == 0


def test_saving_again_and_again_adds_no_blank_lines(tmp_path):
    path = tmp_path / "config.toml"
    path.write_text('# mine\n[timing]\nwindow = 30\n\n[[rule]]\napp = "a"\naction = "now"\n')
    for number in range(1, 6):
        old = load_settings(path)
        rules = Rule(app=f"app {number}"), *old.rules[:1]
        save_settings(path, dataclasses.replace(old, rules=rules, general=General(snooze=number)))
        assert "\n\n\n" not in path.read_text()
