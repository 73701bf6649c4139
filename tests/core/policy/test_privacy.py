import msgspec
import pytest

from tests.support.timeline import Timeline, item
from trayagg.core.model.notification import Kind
from trayagg.core.policy.codes import KEPT_FOR, RecentCodes, typed


def stored(config="", body="hi", **details):
    line = Timeline(config)
    line.send(0, body, **details)
    return line.stored[1], line.run(1000).toasts[0]


@pytest.mark.parametrize(("code", "masked"), [("481902", "••••••"), ("481-902", "•••-•••")])
def test_only_a_codes_digits_are_masked_wherever_they_stand(code, masked):
    body = f"Use {code} for order 14819025 within 10 minutes"
    details = {"thread": f"code {code}", "markup": "Use <b>481</b>902", "hints": {"x": "481902"}}
    kept, seen = stored(body=body, kind=Kind.CODE, code=code, **details)
    assert kept.notification.body == f"Use {masked} for order 14819025 within 10 minutes"
    assert b"481" not in msgspec.json.encode(kept).replace(b"14819025", b"")
    assert seen.body == body


def test_masking_can_be_switched_off():
    kept, _ = stored("[privacy]\nmask_codes = false", "Use 1234", kind=Kind.CODE, code="1234")
    assert kept.notification.body == "Use 1234"


def test_private_text_is_shown_but_stored_only_if_a_rule_says_so():
    kept, seen = stored(body="Ana: secret", private=True)
    assert b"secret" not in msgspec.json.encode(kept)
    assert (kept.meaning.actor, seen.body) == ("Ana", "Ana: secret")
    kept, _ = stored("[[rule]]\nhistory = true", "Ana: secret", private=True)
    assert kept.notification.body == "Ana: secret"


def test_a_code_is_forgotten_after_its_time():
    codes = RecentCodes()
    codes.add(item(1, 0, code="481 902"))
    assert [each.code for each in codes.current(KEPT_FOR - 1)] == ["481902"]
    assert codes.current(KEPT_FOR) == []


@pytest.mark.parametrize(
    ("code", "body", "kept"),
    [
        ("QGFD", "Code: QGFD. See aqgfd", "Code: ••••. See aqgfd"),
        ("482\xa0914", "Code 482\xa0914, card 4417", "Code •••\xa0•••, card 4417"),
        ("4 8 2 9", "Code 4 8 2 9", "Code • • • •"),
        ("۴۸۲۹", "کد: ۴۸۲۹", "کد: ••••"),
    ],
)
def test_a_code_in_any_form_is_masked_and_nothing_else(code, body, kept):
    assert stored(body=body, kind=Kind.CODE, code=code)[0].notification.body == kept


@pytest.mark.parametrize(
    ("code", "wanted"), [("482\u2011914", "482914"), ("۴۸۲۹", "4829"), ("RKJ-YP6", "RKJ-YP6")]
)
def test_a_code_is_copied_as_a_form_wants_it(code, wanted):
    assert typed(code) == wanted
