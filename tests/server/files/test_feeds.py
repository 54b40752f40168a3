"""RSS and Atom. All entries are fictional."""

from datetime import UTC, datetime

import pytest

from crisiswire_server.files import FileError, read_posts

MOMENT = datetime(2024, 3, 14, 18, 5, tzinfo=UTC)
GEO = 'xmlns:georss="http://www.georss.org/georss" xmlns:geo="http://www.w3.org/2003/01/geo/wgs84_pos#"'
FEEDS = {
    "RSS 2": f"""<rss version="2.0" {GEO}><channel><title>Harbour</title><item><title>Ferry café</title>
        <guid>https://a.example/1</guid><pubDate>Thu, 14 Mar 2024 10:05:00 PST</pubDate>
        <description>&lt;p>Wet &amp;amp; shut&lt;/p>&lt;script>x()&lt;/script></description>
        <georss:point>51.5 -3.25</georss:point></item></channel></rss>""",
    "RSS 1": f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" {GEO}
        xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>News</title></channel>
        <item rdf:about="https://a.example/1"><title>Ferry café</title><link>https://a.example/1</link>
        <description>Wet &amp; shut</description><dc:date>2024-03-14T19:05:00+01:00</dc:date>
        <dc:creator>Harbour</dc:creator><geo:lat>51.5</geo:lat><geo:long>-3.25</geo:long></item></rdf:RDF>""",
    "Atom": f"""<!-- A comment --><feed xmlns="http://www.w3.org/2005/Atom" {GEO}><author><name>Harbour</name></author>
        <entry><id>https://a.example/1</id><title>Ferry café</title><link href="https://a.example/1"/>
        <published>2024-03-14T18:05:00Z</published><updated>2024-03-15T00:00:00Z</updated><summary>Wet</summary>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">Wet &amp; <b>shut</b></div></content>
        <georss:point>51.5 -3.25</georss:point></entry></feed>""",
}


def rss(*items):
    body = "".join(f"<item>{item}</item>" for item in items)
    return f"<rss version='2.0'><channel><title>Harbour</title>{body}</channel></rss>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-2"])
@pytest.mark.parametrize("kind", FEEDS)
def test_each_kind_of_feed(read, kind, encoding):
    [post] = read(f'<?xml version="1.0" encoding="{encoding}"?>\n{FEEDS[kind]}'.encode(encoding), "feed")
    assert (post.text, post.time, post.author) == ("Ferry café\nWet & shut", MOMENT, "Harbour")
    assert (post.id, post.link, post.point) == ("https://a.example/1", "https://a.example/1", (51.5, -3.25))


def test_entries_come_oldest_first_with_ids_of_their_own(read):
    guid = "<guid isPermaLink='false'>{}</guid>".format
    posts = read(
        rss("<title>D & E</title>", f"<title>C</title>{guid(1)}", *(f"<title>{t}</title>{guid(2)}" for t in "BA"))
    )
    assert [post.text for post in posts] == ["A", "B", "C", "D & E"]
    assert len({post.id for post in posts}) == 4
    assert posts[2].id == "Harbour#1"


def test_a_time_with_no_zone_is_not_taken_for_utc(read):
    with pytest.raises(FileError, match="--timezone"):
        read(rss("<title>A</title><pubDate>2024-03-14 18:05:00</pubDate>"))


def test_a_cut_feed_gives_its_whole_entries_and_then_an_error(tmp_path):
    (path := tmp_path / "feed").write_text(
        rss("<title>A</title>", "<title>B</title><description>120 are</description>")[:-42]
    )
    posts = []
    with pytest.raises(FileError, match="cut short"):
        posts.extend(read_posts(path))
    assert [post.text for post in posts] == ["A"]


def test_a_feed_cannot_pull_in_a_file(read, tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    [post] = read(f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}">]>\n' + rss("<title>Shut &x;</title>"))
    assert "hidden" not in post.text
