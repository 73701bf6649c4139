import pytest

from trayagg.history.terms import matches, parse


@pytest.mark.parametrize(
    ("text", "search", "found"),
    [
        ("Le Café noir", "cafe NOIR", ["Café", "noir"]),
        ("Cafe\u0301!", "café", ["Cafe\u0301"]),
        ("Straße 🎉 a+b", "strasse a+b", ["Straße", "a+b"]),
    ],
)
def test_marks_what_a_search_found(text, search, found):
    assert [text[start:end] for start, end in matches(text, parse(search).words)] == found
