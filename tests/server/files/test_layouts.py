"""JSON and the collectors' layouts. All posts and accounts are fictional."""

import copy
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_server.files import BadRow, FileError, FilePost, SkippedRow
from crisiswire_server.files.json_values import MAX_NESTING, split_document

WHEN = "2024-03-14T10:00:00.000Z"
MOMENT = datetime(2024, 3, 14, 10, tzinfo=UTC)
RETWEET = "RT @bo: Roads & bridges shut"

V1 = {"id": 11, "id_str": "11", "created_at": "Thu Mar 14 10:00:00 +0000 2024", "user": {"screen_name": "ann"}}
V1_LONG = {"text": "Roads…", "extended_tweet": {"full_text": "Roads &amp; bridges shut"}}
V2 = {"id": "11", "author_id": "1", "created_at": WHEN, "text": "RT @bo: Roads…"}
V2_ORIGINAL = {"id": "10", "author_id": "2", "text": "Roads…", "note_tweet": {"text": "Roads &amp; bridges shut"}}
V2_RETWEET = V2 | {"referenced_tweets": [{"type": "retweeted", "id": "10"}]}
INCLUDES = {"users": [{"id": "1", "username": "ann"}, {"id": "2", "username": "bo"}], "tweets": [V2_ORIGINAL]}
TOOT = {"id": "11", "created_at": WHEN, "account": {"acct": "ann"}, "spoiler_text": "", "reblog": None, "content": ""}
COMMIT = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "k"}
EVENT = {"did": "did:plc:a", "kind": "commit", "time_us": 1710410400000000}

POSTS = {
    "own": ({"id": 11, "text": "Shut", "time": WHEN, "author": "ann"}, "Shut"),
    "capitals": ({"ID": "11", "Text ": "Shut", "Time": 1710410400, "Author": {"name": "ann"}}, "Shut"),
    "envelope": ({"id": "11", "time": WHEN, "data": {"text": "Shut", "user": "ann"}}, "Shut"),
    "v1 long": (V1 | V1_LONG, "Roads & bridges shut"),
    "v1 extended": (V1 | {"full_text": "Shut"}, "Shut"),
    "v1 retweet": (V1 | {"text": "RT @bo: Roads…", "retweeted_status": V1_LONG}, RETWEET),
    "v1 search": ({"statuses": [V1 | {"text": "Shut"}], "search_metadata": {}}, "Shut"),
    "v2 page": ({"data": [V2_RETWEET], "includes": INCLUDES, "errors": [{"title": "Not Found"}]}, RETWEET),
    "v2 stream": ({"data": V2_RETWEET, "includes": INCLUDES}, RETWEET),
    "v2 flat": (
        V2 | {"author": {"username": "ann"}, "referenced_tweets": [V2_ORIGINAL | {"type": "retweeted"}]},
        RETWEET,
    ),
    "v2 quote": (
        V2 | {"text": "Shut", "author": {"username": "ann"}, "referenced_tweets": [V2_ORIGINAL | {"type": "quoted"}]},
        "Shut",
    ),
    "toot": (
        TOOT | {"spoiler_text": "Flood", "content": '<p>A &lt;b&gt;<br />B</p><p><a href="x">#<span>c</span></a></p>'},
        "Flood\nA <b>\nB\n#c",
    ),
    "boost": (TOOT | {"reblog": {"account": {"acct": "bo"}, "content": "<p>Roads &amp; bridges shut</p>"}}, RETWEET),
}
SKEET = EVENT | {"commit": COMMIT | {"record": {"text": "Shut", "createdAt": WHEN}}}
NO_POSTS = [
    {"errors": [{"title": "operational-disconnect", "message": "Reconnect"}]},
    {"error": 429, "message": "Too many requests"},
    {"title": "ConnectionException", "connection_issue": "TooManyConnections"},
    {"delete": {"status": {"id_str": "11"}}},
    {"limit": {"track": 5}},
    {"meta": {"result_count": 0}},
    {"data": []},
    EVENT | {"kind": "identity"},
    EVENT | {"commit": COMMIT | {"collection": "app.bsky.feed.like"}},
    EVENT | {"commit": COMMIT | {"operation": "delete"}},
    EVENT | {"commit": COMMIT | {"record": {"text": ""}}},
    TOOT,
]


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def plain(results):
    return [(post.id, post.text, post.time, post.author) for post in results]


@pytest.mark.parametrize("layout", POSTS)
@pytest.mark.parametrize(
    "save",
    [
        lambda record: lines(record, record),
        lambda record: json.dumps([record, record]),
        lambda record: json.dumps([record, record], indent=2),
        lambda record: json.dumps({"message": "ok", "posts": [record, record]}, indent=2),
        lambda record: json.dumps(record, indent=2) * 2,
        lambda record: lines([record], [record]),
    ],
)
def test_each_layout_in_each_container(read, layout, save):
    record, text = POSTS[layout]
    assert plain(read(save(record), "posts")) == [("11", text, MOMENT, "ann")] * 2


def test_a_bluesky_post_goes_by_its_uri(read):
    assert plain(read(lines(SKEET), "a.jsonl")) == [
        ("at://did:plc:a/app.bsky.feed.post/k", "Shut", MOMENT, "did:plc:a")
    ]


@pytest.mark.parametrize("record", NO_POSTS)
def test_other_events_are_skipped(read, record):
    assert [type(result) for result in read(lines(record, SKEET), "a.jsonl")] == [SkippedRow, FilePost]


def test_dotted_paths_name_any_other_layout(read):
    record = {"key": "11", "Report": {"Parts": [{"said": "Shut"}], "at": WHEN}, "by": {"nick": "ann"}}
    paths = {"text_column": "report.parts.0.said", "time_column": "Report.at", "author_column": "by.nick"}
    assert plain(read(lines(record), "a.jsonl", id_column="key", **paths)) == [("11", "Shut", MOMENT, "ann")]
    with pytest.raises(FileError, match="--text-column"):
        read(lines(record), "a.jsonl")
    with pytest.raises(FileError, match=r"'report\.nope'.*--text-column"):
        read(lines(record), "a.jsonl", text_column="report.nope")


def test_replies_inside_a_post_without_text_are_not_posts(read):
    results = read(lines({"id": 1, "replies": [{"text": "Nice"}]}, {"id": 2, "text": "Shut"}), "a.jsonl")
    assert [type(result) for result in results] == [BadRow, FilePost]


def test_an_array_of_strings_is_posts(read):
    assert [post.text for post in read('["Road, shut]", "Need water"]', "a.json")] == ["Road, shut]", "Need water"]


@pytest.mark.parametrize("name", ["a.jsonl", "feed"])
@pytest.mark.parametrize("first", ['xt": "cut"}', '{"text": "cut", "user": {', '{"text": "cut'])
def test_a_cut_first_line_costs_no_others(read, first, name):
    results = read(first + "\n" + lines({"text": "a"}, 7, {"text": "b"}), name)
    assert [(type(result), result.line) for result in results] == [
        (BadRow, 1),
        (FilePost, 2),
        (BadRow, 3),
        (FilePost, 4),
    ]


@pytest.mark.parametrize("faulty", ['{"text": oops}', '{"text": "a "b"}', '"text": "a"}', '{"id": 1}}'])
def test_a_faulty_element_of_an_array_costs_no_others(read, faulty):
    first, *bad, last = read(f'[\n{{"text": "a"}},\n{faulty},\n{{"text": "b"}}\n]', "a.json")
    assert (first.text, last.text, last.line) == ("a", "b", 4)
    assert {(type(row), row.line) for row in bad} == {(BadRow, 3)}


def test_a_cut_array_is_an_error(read):
    with pytest.raises(FileError, match=r"line 3.*cut short"):
        read('[\n{"text": "a"},\n{"text": "b', "a.json")


def test_nan_and_half_an_emoji_are_read(read):
    assert plain(read('{"text": "Shut \\ud83d", "author": NaN}\n', "a.jsonl")) == [("", "Shut \ufffd", None, "")]


@pytest.mark.parametrize(("depth", "kind"), [(MAX_NESTING, FilePost), (MAX_NESTING + 1, BadRow), (50_000, BadRow)])
def test_the_nesting_limit(read, depth, kind):
    [result] = read(f'{{"text": "a", "more": {"[" * (depth - 1)}{"]" * (depth - 1)}}}\n', "a.jsonl")
    assert type(result) is kind


def test_brackets_and_digits_in_a_text_are_only_text(read):
    texts = ["[" * 30_000, "<" * 30_000, "&#" + "9" * 30_000, "<a" * 15_000]
    assert [post.text for post in read(lines(*(TOOT | {"content": text} for text in texts)), "a.jsonl")] == texts


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text('a"\\[]{},\n水', max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "text", "data"]), inner),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(JSON, max_size=5), st.sampled_from([None, 1]), st.integers(1, 20))
def test_an_array_splits_alike_however_it_arrives(values, indent, size):
    document = json.dumps(values, indent=indent)
    pieces = list(split_document(document[start : start + size] for start in range(0, len(document), size)))
    assert json.dumps([json.loads(text) for _, text in pieces]) == json.dumps(values)
    assert pieces == list(split_document([document]))
    assert all(text.split("\n")[0] in document.split("\n")[line - 1] for line, text in pieces)


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from([*(record for record, _ in POSTS.values()), SKEET, *NO_POSTS]), st.integers(0, 999), JSON)
def test_any_value_in_any_place_is_answered_and_costs_no_other_post(read, record, choice, value):
    record = copy.deepcopy(record)
    spots = list(places(record))
    parent, key = spots[choice % len(spots)]
    parent[key] = value
    first, *middle, last = read(lines(SKEET, record, SKEET), "a.jsonl")
    assert first.text == last.text == "Shut"
    assert {result.line for result in middle} == {2}
    for post in (result for result in middle if isinstance(result, FilePost)):
        assert post.text
        assert type(post.id) is type(post.text) is type(post.author) is str


def second_version(event):
    return {"$type": "message", "payload": {"did": event["did"], "seq": 1, "time": WHEN} | event["commit"]}


@pytest.mark.parametrize("version", [dict, second_version])
@pytest.mark.parametrize(
    ("claimed", "second"),
    [("2024-03-14T09:59:58Z", -2), ("2024-03-14T10:00:30Z", 0), ("1999-01-01T00:00:00Z", 0), ("soon", 0), (None, 0)],
)
def test_a_clients_time_counts_only_where_the_service_bears_it_out(read, version, claimed, second):
    event = EVENT | {"commit": COMMIT | {"record": {"text": "Shut", "createdAt": claimed}}}
    [post] = read(lines(version(event)), "a.jsonl")
    assert (post.id, (post.time - MOMENT).total_seconds()) == ("at://did:plc:a/app.bsky.feed.post/k", second)


@pytest.mark.parametrize(("visibility", "text"), [("public", "RT @b_o: Shut"), ("private", None)])
def test_a_remote_boost_reads_like_any_repost(read, visibility, text):
    boosted = {"account": {"acct": "b.o@far.example"}, "content": "<p>Shut</p>", "visibility": visibility}
    [result] = read(lines(TOOT | {"reblog": boosted}), "a.jsonl")
    assert getattr(result, "text", None) == text
