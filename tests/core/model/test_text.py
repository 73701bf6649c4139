import pytest

from trayagg.core.model.text import clean, cut, fold, isolate, safe_link, strip_isolates


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("a\r\nb\rc\u2028d\te", "a\nb\nc\nd\te"),
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("a\0b\x07\x7f\x9bc", "abc"),
        ("\x1b]0;title\x07", "]0;title"),
        ("photo\u202egpj.exe", "photogpj.exe"),
        ("half \ud83d", "half \ufffd"),
        ("👩\u200d👧 می\u200cخواهم", "👩\u200d👧 می\u200cخواهم"),
    ],
)
def test_clean(text, cleaned):
    assert clean(text) == cleaned


@pytest.mark.parametrize(
    ("text", "limit", "short"),
    [
        ("abcde", 5, "abcde"),
        ("abcdef", 5, "abcd…"),
        ("abce\u0301fg", 5, "abc…"),
        ("ab👩\u200d👧cd", 5, "ab…"),
        ("abc👍🏽de", 5, "abc…"),
        ("a🇩🇪🇫🇷b", 5, "a🇩🇪…"),
        ("abc", 1, "…"),
    ],
)
def test_cut_keeps_characters_whole(text, limit, short):
    assert cut(text, limit) == short


def test_cut_keeps_something_of_endless_accents():
    assert len(cut("a" + "\u0301" * 500, 100)) == 100


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Café", "CAFE"),
        ("Straße", "strasse"),
        ("Łódź", "lodz"),
        ("İSTANBUL", "ıstanbul"),
        ("ЁЛКА", "елка"),
        ("ＡＢＣ", "abc"),
        ("ｶﾞ", "ガ"),
    ],
)
def test_fold_ignores_case_accents_and_width(one, other):
    assert fold(one) == fold(other)


def test_fold_keeps_what_changes_a_word():
    assert fold("がっこう") != fold("かっこう")
    assert fold("한국 日本") == "한국 日本"


def test_only_right_to_left_names_are_isolated():
    assert isolate("Zoë") == "Zoë"
    assert isolate("דנה") == isolate("\u2069דנה") == "\u2068דנה\u2069"
    assert strip_isolates(isolate("ليلى")) == "ليلى"


@pytest.mark.parametrize("link", ["https://a.test/x?y#z", "http://[::1]:80/", "mailto:a@b.test"])
def test_safe_links(link):
    assert safe_link(f" {link}\n") == link


@pytest.mark.parametrize(
    "link",
    ["", "file:///etc/passwd", "javascript:x", "https:///x", "https://a b", "-x", "http://a\x1b"],
)
def test_unsafe_links(link):
    assert safe_link(link) is None


@pytest.mark.parametrize("marks", ["\u0f73", "\uff9e\u0f73", "\u0f73" * 20 + "\xad"])
def test_a_pile_of_marks_is_cut_before_it_is_sorted(marks):
    """Sorting a run of them takes quadratic time."""
    folded = fold(f"a{marks * 5000} Zoë")
    assert len(folded) < 100 and folded.endswith(" zoe")
