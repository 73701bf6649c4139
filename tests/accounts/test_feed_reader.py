from trayagg.accounts.feed_reader import read_feed


def rss(items, encoding="utf-8"):
    head = f'<?xml version="1.0" encoding="{encoding}"?><rss version="2.0"><channel>'
    return read_feed(f"{head}{items}</channel></rss>".encode(encoding), "")


def test_entries_come_by_date_whatever_their_order():
    item = "<item><title>{0}</title><pubDate>{0} Jan 2026 10:00 GMT</pubDate></item>"
    feed = rss("".join(map(item.format, (2, 3, 1))))
    assert [entry.title for entry in feed.entries] == ["1", "2", "3"]


def test_entries_without_ids_differ_though_they_share_a_link():
    item = "<item><title>{}</title><link>https://example.test/</link></item>"
    assert len(rss(item.format("Up") + item.format("Down")).entries) == 2


def test_an_edit_keeps_the_key():
    before, after = (rss(f"<item><guid>1</guid><title>{t}</title></item>") for t in "ab")
    assert before.entries[0].key == after.entries[0].key


def test_a_sloppy_feed_in_another_encoding_is_read():
    feed = rss("<item><title>Crème & thé</title></item>", "iso-8859-1")
    assert feed.entries[0].title == "Crème & thé"


def test_plain_titles_keep_their_brackets():
    atom = b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id>
        <title>Vec&lt;T&gt;</title><content type="html">&lt;p&gt;Hi</content></entry></feed>"""
    [entry] = read_feed(atom, "application/atom+xml").entries
    assert (entry.title, entry.text) == ("Vec<T>", "Hi")


def test_a_reply_that_names_a_file_does_not_open_it(tmp_path):
    (path := tmp_path / "feed.xml").write_text('<rss version="2.0"><channel/></rss>')
    assert read_feed(bytes(path), "") is None
