"""Columns, by their names and by what they hold. All posts and accounts are fictional."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest

from crisiswire_server.files import FileError, FilePost, SkippedRow, read_posts

TEXTS = ["The ferry at Skarn is not running today", "Two homes on Gull Street have lost their roofs"]
MOMENTS = [datetime(2024, 3, 14, 10, 5, 7, tzinfo=UTC), datetime(2024, 3, 15, 11, 6, 8, tzinfo=UTC)]
ISO = [moment.isoformat() for moment in MOMENTS]
UNIX = [int(moment.timestamp()) for moment in MOMENTS]
IDS, NAMES = ["a1", "a2"], ["ann", "bo"]


def spelled(pattern, hours=0):
    return [f"{moment + timedelta(hours=hours):{pattern}}" for moment in MOMENTS]


def table(columns):
    out = io.StringIO()
    csv.writer(out).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return out.getvalue()


def nested(columns):
    records = [{}, {}]
    for path, values in columns.items():
        *parents, last = path.split(".")
        for record, value in zip(records, values, strict=True):
            for parent in parents:
                record = record.setdefault(parent, {})
            record[last] = value
    return records


def json_lines(columns):
    return "".join(json.dumps(record) + "\n" for record in nested(columns))


NAIVE = spelled("%Y-%m-%d %H:%M:%S")
TIMES = {
    "a zone before the name": {"UTC_Time": NAIVE},
    "a zone in camel case": {"postedTimeGMT": NAIVE},
    "an offset in the name": {"Time (UTC+8)": spelled("%Y-%m-%d %H:%M:%S", 8)},
    "an unknown name": {"Zeitpunkt": ISO},
    "an unknown name for Unix time": {"taken_at": UNIX, "user_id": [1500000000, 1600000000]},
    "a name that says nothing": {"t": UNIX, "phone": [1555550100, 1555550101]},
    "Unix time beside local time": {"timestamp": spelled("%Y-%m-%d %H:%M:%S", -7), "epoch": UNIX},
    "milliseconds beside a day": {"date": spelled("%d %b %Y"), "unix_ms": [each * 1000 for each in UNIX]},
    "Unix time beside an age": {"time": ["2h", "1d"], "created_ts": UNIX},
    "a day and a clock": {"Post Day": spelled("%Y-%m-%d"), "Hour of post (UTC)": spelled("%H:%M:%S")},
    "a date and a time": {"tweet_date": spelled("%Y-%m-%d"), "tweet_time_utc": spelled("%H:%M:%S")},
    "among other moments": {"scraped_at": ISO[::-1], "user_created": ["2010-01-01T00:00:00Z"] * 2, "sent": ISO},
    "a service's own": {"record.createdAt": ["2001-01-01T00:00:00Z", "2031-01-01T00:00:00Z"], "indexedAt": ISO},
}
EXPORTS = {
    "a status beside the text": {"id": IDS, "desc": TEXTS, "createTime": UNIX, "author": NAMES, "message": ["ok"] * 2},
    "a kind beside the text": {"id": IDS, "content": ["video"] * 2, "Caption": TEXTS, "time": ISO, "user": NAMES},
    "a count beside the text": {"id": IDS, "Tweets": [5, 9], "Said": TEXTS, "time": ISO, "user": NAMES},
    "an unknown name": {"id": IDS, "Kind": ["Post", "Post"], "Wortlaut": TEXTS, "date": ISO, "user": NAMES},
    "a profile beside the text": {
        "id": IDS,
        "user_bio": TEXTS[::-1],
        "status_update": TEXTS,
        "date": ISO,
        "from": NAMES,
    },
    "comments": {
        "post_id": ["p"] * 2,
        "id": IDS,
        "title": ["Storm hits"] * 2,
        "comment": TEXTS,
        "date": ISO,
        "user": NAMES,
    },
    "only titles": {"id": IDS, "title": TEXTS, "selftext": ["", "[removed]"], "created_utc": UNIX, "author": NAMES},
    "a title cut from the text": {
        "aweme_id": IDS,
        "title": [t[:9] for t in TEXTS],
        "desc": TEXTS,
        "create_time": UNIX,
        "nickname": NAMES,
    },
    "Chinese names": {"笔记ID": IDS, "笔记内容": TEXTS, "发布时间": ISO, "用户昵称": NAMES},
    "dotted names": {"uri": IDS, "record.text": TEXTS, "record.createdAt": ISO, "author.handle": NAMES},
    "a flattened feed": {
        "post.uri": IDS,
        "post.record.text": TEXTS,
        "post.embed.description": TEXTS[::-1],
        "post.record.createdAt": ISO,
        "post.author.handle": NAMES,
    },
    "a user's words": {"id": IDS, "user_message": TEXTS, "date": ISO, "user": NAMES},
    "HTML by name": {"id": IDS, "content_html": [f"<b>{t}</b>" for t in TEXTS], "date_published": ISO, "user": NAMES},
    "a scraper's": {"id": IDS, "text": TEXTS, "createTimeISO": ISO, "authorMeta.name": NAMES},
    "a caption's own text": {"id": IDS, "caption.text": TEXTS, "taken_at": UNIX, "user.username": NAMES},
    "a blog's": {"id": IDS, "content.rendered": [f"<p>{t}</p>" for t in TEXTS], "date_gmt": NAIVE, "author": NAMES},
}


@pytest.mark.parametrize("save", [table, json_lines])
@pytest.mark.parametrize("way", TIMES)
def test_the_time_is_found(read, way, save):
    assert [post.time for post in read(save({"text": TEXTS} | TIMES[way]), "posts")] == MOMENTS


@pytest.mark.parametrize(("save", "name"), [(table, "a.csv"), (table, "posts"), (json_lines, "a.jsonl")])
@pytest.mark.parametrize("export", EXPORTS)
def test_each_role_is_found(read, export, save, name):
    posts = read(save(EXPORTS[export]), name)
    assert [(p.id, p.text, p.time, p.author) for p in posts] == list(zip(IDS, TEXTS, MOMENTS, NAMES, strict=True))


@pytest.mark.parametrize(
    "wrap",
    [
        lambda posts: {"kind": "Listing", "data": {"children": [{"kind": "t3", "data": post} for post in posts]}},
        lambda posts: {"code": 0, "message": "ok", "data": {"videos": posts}},
        lambda posts: {"message": "success", "found": posts},
        lambda posts: {"title": "Harbour news", "description": "All the news of the harbour", "items": posts},
        lambda posts: {"feed": [{"post": post} for post in posts], "cursor": "x"},
        lambda posts: {"items": [{"id": "t", "snippet": {"topLevelComment": {"snippet": post}}} for post in posts]},
        lambda posts: {"type": "FeatureCollection", "features": [{"type": "Feature", "properties": p} for p in posts]},
    ],
)
@pytest.mark.parametrize("export", ["a status beside the text", "only titles", "dotted names"])
def test_an_apis_answer_is_unwrapped(read, wrap, export):
    posts = read(json.dumps(wrap(nested(EXPORTS[export]))), "a.json")
    assert [(post.text, post.time, post.author) for post in posts] == list(zip(TEXTS, MOMENTS, NAMES, strict=True))


@pytest.mark.parametrize("rest", [{"desc": ""}, {}, {"signature": "I film the sea and all its boats"}])
def test_no_other_field_stands_in_for_a_missing_text(read, rest):
    odd = json.dumps({"id": "a3", "message": "ok"} | rest) + "\n"
    results = read(odd + json_lines(EXPORTS["a status beside the text"]) + odd, "a.jsonl")
    assert [getattr(result, "text", None) for result in results] == [None, *TEXTS, None]


def test_a_mastodon_archive_gives_only_its_public_posts(read):
    def create(to):
        return {"type": "Create", "actor": "ann", "to": [to], "object": {"content": "<p>Shut</p>", "published": ISO[0]}}

    items = [create("https://www.w3.org/ns/activitystreams#Public"), create("https://social.example/users/bo")]
    public, direct = read(json.dumps({"id": "outbox.json", "orderedItems": items}), "outbox.json")
    assert (public.text, public.time, type(direct)) == ("Shut", MOMENTS[0], SkippedRow)


def test_a_title_comes_before_its_text(read):
    assert read("title,selftext\nFerry,Not running\n")[0].text == "Ferry\nNot running"
    assert read("title,selftext\nFerry,Not running\n", text_column="selftext")[0].text == "Not running"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table({"id": IDS, "asked": TEXTS, "answered": TEXTS[::-1]}), "'asked', 'answered'.*--text-column"),
        (table({"text": TEXTS, "start": ISO, "end": spelled("%Y-%m-%dT%H:%MZ", 99)}), "'start', 'end'.*--time-column"),
        (table({"text": TEXTS, "Zeitpunkt": NAIVE}), "--timezone"),
        (f"{ISO[0]},ann,Post,{TEXTS[0]}\n{ISO[1]},bo,Post,{TEXTS[1]}\n", "no header"),
        (f"1,{TEXTS[0]}\n2,{TEXTS[1]}\n", "no header"),
        ("<!DOCTYPE html>\n<html><body>Road shut</body></html>\n", "HTML"),
    ],
)
def test_what_is_ambiguous_is_asked(read, content, message):
    with pytest.raises(FileError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("columns", "said"),
    [
        ({"id": IDS, "text": TEXTS, "time": ISO}, []),
        ({"Tweets": TEXTS, "Date": ISO}, ["text from 'tweets', no id, time from 'date', no author"]),
        ({"text": TEXTS, "scraped": ISO}, ["text from 'text', no id, no time, no author; unused times in 'scraped'"]),
    ],
)
def test_one_line_says_which_columns_are_used(tmp_path, columns, said):
    (path := tmp_path / "a.csv").write_text(table(columns))
    notes = []
    assert len(list(read_posts(path, note=notes.append))) == 2
    assert notes == said


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (r"b'Caf\xc3\xa9 is shut\nGo round'", "Café is shut\nGo round"),
        (r'''b"It's \xf0\x9f\x92\xa7 \\n"''', "It's 💧 \\n"),
        (r"Shut:\r\n\nGull Street", "Shut:\n\nGull Street"),
        (r"Caf\u00e9 \ud83d\udca7 <U+6C34><U+0001F4A7>", "Café 💧 水💧"),
        (r"See C:\new\roads ¯\_(ツ)_/¯", r"See C:\new\roads ¯\_(ツ)_/¯"),
        ("<p>Shut &amp; <b>dark</b></p><p>Go</p>", "Shut & dark\nGo"),
        ("b'cause it's <b>deep</b>", "b'cause it's <b>deep</b>"),
    ],
)
def test_what_an_exporter_put_around_a_text_comes_off(read, cell, text):
    assert read(table({"id": [1], "text": [cell]}))[0].text == text


def test_a_backslash_in_json_is_text(read):
    assert read(json.dumps({"text": r"y\n"}), "a.jsonl")[0].text == r"y\n"


@pytest.mark.parametrize("save", [table, json_lines])
@pytest.mark.parametrize("visibility", ["direct", "private"])
def test_a_status_that_is_not_public_is_skipped(read, save, visibility):
    columns = {"content": TEXTS, "account.acct": NAMES, "visibility": [visibility, "unlisted"]}
    assert [type(result) for result in read(save(columns), "posts")] == [SkippedRow, FilePost]


@pytest.mark.parametrize(
    ("fields", "point"),
    [
        ({"Lat": "51,5", "Lng": "-3,25"}, (51.5, -3.25)),
        ({"location": {"latitude": 51.5, "longitude": -3.25}}, (51.5, -3.25)),
        ({"coordinates": {"type": "Point", "coordinates": [-3.25, 51.5]}}, (51.5, -3.25)),
        ({"geo": {"type": "Point", "coordinates": [51.5, -3.25]}}, (51.5, -3.25)),
        ({"geo": {"coordinates": {"type": "Point", "coordinates": [-3.25, 51.5]}}}, (51.5, -3.25)),
        ({"wkt": "POINT (-3.25 51.5)"}, (51.5, -3.25)),
        ({"gps": "51.5, -3.25"}, (51.5, -3.25)),
        ({"coordinates": "51.5, -3.25"}, None),
        ({"user": {"lat": 51.5, "lon": -3.25}}, None),
        ({"lat": "５１．５", "lon": "−3.25"}, (51.5, -3.25)),
        ({"lat": "51°30'0\" N", "lon": "3°15'W"}, (51.5, -3.25)),
        ({"lat": "51.5", "lon": "(3.25)"}, (51.5, -3.25)),
        ({"lat": 0, "lon": 0}, None),
        ({"lat": 91, "lon": 3}, None),
        ({"lat": "nan", "lon": "nan"}, None),
    ],
)
def test_coordinates(read, fields, point):
    assert read(json.dumps({"text": "Shut"} | fields), "a.jsonl")[0].point == point


@pytest.mark.parametrize(
    ("fields", "link"),
    [
        ({"URL": "https://a.example/1"}, "https://a.example/1"),
        ({"url": "https://a.example/1", "permalink": "/r/skarn/comments/1/"}, "https://www.reddit.com/r/skarn/comments/1/"),
        ({"id_str": "11"}, "https://x.com/i/status/11"),
        ({"uri": "at://did:plc:a/app.bsky.feed.post/k"}, "https://bsky.app/profile/did:plc:a/post/k"),
        ({"link": "javascript:alert(1)"}, ""),
        ({"link": "https://a.example/" + "x" * 3000}, ""),
    ],
)  # fmt: skip
def test_links(read, fields, link):
    assert read(json.dumps({"text": "Shut"} | fields), "a.jsonl")[0].link == link
