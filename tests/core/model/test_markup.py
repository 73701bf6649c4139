from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trayagg.core.model.markup import decode, escape
from trayagg.core.model.text import clean, safe_link


@pytest.mark.parametrize(
    ("body", "plain", "markup"),
    [
        ("<b>Salt</b> & vinegar", "Salt & vinegar", "<b>Salt</b> &amp; vinegar"),
        ("stock < 5, thanks <3", "stock < 5, thanks <3", ""),
        ("Ana <ana@example.test>", "Ana <ana@example.test>", ""),
        ("</i>hi <face mood=glad>x", "hi <face mood=glad>x", ""),
        ("a &lt; b &amp;lt; c", "a < b &lt; c", ""),
        ('&lt;img src="x.png"&gt;', '<img src="x.png">', ""),
        ("Vec<u8>, Box<B> or a <div>", "Vec<u8>, Box<B> or a <div>", ""),
        ("https://a.test/?x=1&copy=2", "https://a.test/?x=1&copy=2", ""),
        ("&#233;&#xe9;&eacute; &nope; &#9999999;", "ééé &nope; &#9999999;", ""),
        ("&#27;[31mred&#0;", "red", ""),
        ("<b><i>x</b>y</i>", "xy", "<b><i>x</i></b>y"),
        ("<u>open", "open", "<u>open</u>"),
        ("<STRONG>x</STRONG><br/>y", "x\ny", "<b>x</b>\ny"),
        ("<p>one</p><p>two</p>", "one\ntwo", ""),
        ('<span color="red">x</span>', "x", ""),
        ('<img src="/a.png" alt="cat"/>!', "cat!", ""),
        ("<a href='http://a.test/?a&b'>x</a>", "x", '<a href="http://a.test/?a&amp;b">x</a>'),
        ('<a href="file:///etc/passwd">x</a>', "x", ""),
        *(
            (text, text, "")
            for text in (
                "loop while x<i and j>y holds",
                "if a<b and c=1>d",
                "a<b>c, List<i>, and the tag <u>",
                "0<p or q>1; close it with </div>",
                "n <img of cats> m",
            )
        ),
        ("<b>x</b> if a<b and c>d", "x if a<b and c>d", "<b>x</b> if a&lt;b and c&gt;d"),
        ("a <\u200cb &\u200c c", "a <b & c", ""),
    ],
)
def test_decode(body, plain, markup):
    assert decode(body) == (plain, markup)


PIECES = st.sampled_from(
    [
        *("<b>", "</b>", "<i>", "</i>", "<u>", "</u>", "</a>", "<br>", "<p>", "</p>", "<img "),
        *('<a href="https://a.test/">', "<a href='http://a/\"'>", '<a href="javascript:x">'),
        *(
            "<",
            ">",
            "&",
            "&amp;",
            "&lt;",
            "&#",
            "&#x",
            "0;",
            "d800;",
            "27;",
            '"',
            "alt=",
            " ",
            "\n",
        ),
    ]
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(PIECES | st.text(max_size=3), max_size=20).map("".join))
def test_markup_is_well_formed_and_says_what_the_plain_text_says(body):
    plain, markup = decode(clean(body))
    assert clean(plain) == plain
    root = ElementTree.fromstring(f"<b>{markup or escape(plain)}</b>")
    assert "".join(root.itertext()).strip() == plain
    for element in root.iter():
        assert element.tag in "biua"
        assert all(name == "href" and safe_link(link) for name, link in element.items())


@settings(derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=20).map("".join))
def test_escaped_text_comes_back(text):
    assert decode(escape(text)) == (text.strip(), "")
