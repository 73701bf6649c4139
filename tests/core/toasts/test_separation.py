import random

from tests.support.timeline import Timeline
from trayagg.core.model.effects import State
from trayagg.core.model.toast import Hold, Traits, Treatment
from trayagg.core.toasts.separation import MOST_ALONE


class Rules:
    """Each is a part of `app|title|body`. One that ends in ! runs a script."""

    def __init__(self, *parts):
        self.parts, self.off = parts, set()

    def differ(self):
        return True

    def of_item(self, item):
        sent = item.notification
        return Treatment(off=True) if sent.app_name in self.off else self._of(sent.app_name, sent)

    def of_toast(self, toast):
        return self._of(toast.sender or toast.content.app_name, toast.content)

    def _of(self, app, content):
        text = f"{app}|{content.summary}|{content.body}"
        found = {at for at, part in enumerate(self.parts) if part.rstrip("!") in text}
        return Treatment(frozenset(found), any(self.parts[at].endswith("!") for at in found))


def under(rules, config="", **options):
    line = Timeline(config, **options)
    line.engine.set_traits(Traits(buttons=3, rules=rules))
    return line


def test_every_toast_matches_just_the_rules_that_its_members_match():
    parts = "Chat|", "|#ops|", "secret", "messages", "Ana", "2", "ago", "Ben: ping!", "Mail"
    for seed in range(150):
        rng = random.Random(seed)
        rules = Rules(*rng.sample(parts, rng.randint(1, 4)))
        line, sent, at = under(rules, stay=seed % 2), {}, 0
        line.engine.pause(rng.choice((0, 400)), 0)
        for _ in range(12):
            at += rng.choice((0, 1, 30))
            body = f"{rng.choice(('Ana', 'Ben'))}: {rng.choice(('secret', 'ping', 'hi'))}"
            app, thread = rng.choice(("Chat", "Mail")), rng.choice(("#ops", "#dev"))
            number = line.send(at, body, app=app, thread=thread)
            sent[number] = rules.of_item(line.stored[number])
        line.run(2000)
        assert sorted(number for batch in line.batches for number in batch) == list(sent)
        for seen in line.toasts:
            for number in seen.ids:
                assert rules.of_toast(seen.toast).rules == sent[number].rules, seed
                assert not sent[number].alone or len(seen.ids) == 1


def test_what_is_treated_alike_is_still_combined():
    line = under(Rules("|#ops|"))
    for number in range(6):
        line.send(0, "Ana: hi", thread=("#ops", "#dev")[number % 2])
    assert line.run(99).batches == [[1, 3, 5], [2, 4, 6]]
    assert line.toasts[0].summary == "#ops"


def test_a_flood_for_a_script_does_not_fill_the_screen():
    line = under(Rules("ping!"))
    for _ in range(1000):
        line.send(0, "Ana: ping")
    assert list(map(len, line.run(99).batches)) == [1000 - MOST_ALONE] + [1] * MOST_ALONE


def test_an_app_that_is_switched_off_while_it_waits_is_left_out_of_the_digest():
    line = under(rules := Rules())
    line.engine.hold(Hold.LOCKED, True, 0)
    off, *others = (line.send(0, app=app) for app in ("Off", "Chat", "Mail"))
    rules.off.add("Off")
    line.engine.hold(Hold.LOCKED, False, 10)
    assert (line.run(99).batches, line.outcomes[off][0]) == ([others], State.LEFT)


def test_no_other_wording_shows_text_that_a_rule_hides():
    line = under(Rules("|Ana|"), '[[rule]]\napp = "chat"\nhide_text = true')
    for at in (0, 1, 500):
        line.send(at, "Ana: secret", thread="Ana")
    assert line.run(999).toasts
    assert not any(word in str(line.toasts) for word in ("Ana", "secret"))
