import json

import pytest

from benchmarks.senders import RECORDINGS, cases_of, new_reader
from tests.support.timeline import settings
from trayagg.core.engine.engine import Engine
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import Item, Notification
from trayagg.core.model.parse import recorded
from trayagg.service.actions.corrections import Corrector


def sent(app, title, body, **hints):
    return Notification(app, "", title, body, actions=(("default", ""),), hints=hints)


def stored(reader, notification):
    return Engine(settings(), 0).storable(Item(1, 0, *reader.read(notification)))


@pytest.fixture
def corrected(tmp_path):
    """Corrects one as it was stored, and reads others as a service that starts later would."""

    def corrected(correction, first, *others):
        reader = new_reader(tmp_path)
        Corrector(reader, tmp_path).correct(stored(reader, first), correction, on=True)
        later = new_reader(tmp_path)
        return [later.read(each)[1] for each in others]

    return corrected


def test_an_urgent_wording_is_urgent_from_anybody_but_its_writer_is_not(corrected, tmp_path):
    like, unlike, elsewhere = corrected(
        "urgent",
        sent("Chat", "Ana Ruiz", "Ucingo oluvela ku Ana Ruiz"),
        sent("Chat", "Bo Lind", "Ucingo oluvela ku Bo Lind"),
        sent("Chat", "Ana Ruiz", "lunch?"),
        sent("Slack", "Bo Lind", "Ucingo oluvela ku Bo Lind"),
    )
    assert (like.kind, like.actor, like.guessed) == ("alarm", "Bo Lind", False)
    assert unlike.kind == elsewhere.kind == "message"
    assert "cingo" not in (tmp_path / "senders" / "corrections.txt").read_text()


@pytest.mark.parametrize(
    ("lasting", "real"),
    [
        ("Your code is {}", "Your login code is {}"),
        ("Ihr Spindcode lautet {}", "Ihr Anmeldecode lautet {}"),
        ("您的柜子验证码是{}，谢谢", "您的登录验证码是{}，谢谢"),
    ],
)
def test_no_code_leaves_the_senders_real_codes_masked(corrected, lasting, real):
    texts = lasting.format(482913), lasting.format(773104), real.format(551902)
    like, other = corrected("no-code", *(sent("Messages", "Pool", text) for text in texts))
    assert (like.kind, like.code, other.code) == ("message", None, "551902")


def test_no_chat_covers_an_unknown_app_but_only_one_title_of_a_browser(corrected):
    [tool] = corrected("no-chat", sent("Talk Timer", "Intro", "a"), sent("Talk Timer", "End", "b"))
    pages = [sent("Firefox", title, "are you in?") for title in ("Kuma Prime", "Ana Ruiz")]
    same, other = corrected("no-chat", pages[0], *pages)
    assert (tool.thread, same.thread, other.thread) == (None, None, "firefox/Ana Ruiz")


def test_text_that_was_not_kept_cannot_be_learnt_from(corrected):
    with pytest.raises(TrayaggError, match="no stored words"):
        corrected("urgent", sent("Signal", "Ana", "Ucingo"))


def test_a_case_has_no_names_addresses_or_digits(tmp_path):
    reader = new_reader()
    body = "kwolniak: ask Zofia and Brzeski (zb@corp.test, https://corp.test/x) about 0171 998877"
    private = sent(
        "Chat", "Harbour Crew", body, **{"x-trayagg-thread": "Harbour", "sender-pid": 77}
    )
    case = Corrector(reader, tmp_path).case(stored(reader, private))
    for secret in ("Zofia", "Brzeski", "corp", "0171", "998877", "Harbour", "77"):
        assert secret not in case
    assert " about " in case


def test_a_case_is_read_as_its_original_was(tmp_path):
    reader = new_reader()
    corrector = Corrector(reader, tmp_path)
    items = [Item(1, 0, *reader.read(each)) for path in RECORDINGS for each, _ in cases_of(path)]
    again = [reader.read(recorded(json.loads(corrector.case(item))))[1] for item in items]
    alike = sum(item.meaning.kind is new.kind for item, new in zip(items, again, strict=True))
    assert alike > 0.95 * len(items)  # a percentage or a time may have mattered
