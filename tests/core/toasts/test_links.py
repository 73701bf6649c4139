from tests.support.timeline import item
from trayagg.core.model.toast import Traits
from trayagg.core.toasts.compose import compose

ITEMS = [
    item(1, 0, "Ana: Read on", markup='<a href="https://a.test/?x&amp;y">Read on</a>'),
    item(2, 0, "Ben: see (https://b.test/page)."),
]


def test_a_link_that_the_lines_lack_is_written_out():
    lines = compose(1, ITEMS, 0, Traits()).content.body.split("\n")
    assert lines[1:] == ["Ben: see (https://b.test/page).", "https://a.test/?x&y"]


def test_where_the_desktop_draws_links_they_take_one_line():
    many = [item(number, 0, f"Ana: https://a.test/{number}") for number in range(20)]
    markup = compose(1, many, 0, Traits(links=True)).content.markup
    assert all(f"https://a.test/{number}" in markup for number in range(20))
    assert markup.count("\n") <= 5


def test_a_combined_toast_has_only_what_all_its_members_have():
    first = item(1, 0, timeout=0, urgency=2, hints={"category": "im", "transient": True})
    second = item(2, 0, timeout=9000, urgency=0, hints={"category": "im", "resident": True})
    content = compose(1, [first, second], 0, Traits()).content
    assert (content.timeout, content.urgency, content.hints) == (-1, 1, {"category": "im"})


def test_popups_that_would_all_expire_do_so_when_combined():
    """Left to the desktop, the toast would stay for ever on mako."""
    steps = [item(n, 0, timeout=timeout) for n, timeout in enumerate((500, 1500, 1000))]
    assert compose(1, steps, 0, Traits()).content.timeout == 1500
    assert compose(1, [*steps, item(3, 0, timeout=-1)], 0, Traits()).content.timeout == -1
