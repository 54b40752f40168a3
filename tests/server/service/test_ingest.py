"""ClassifyAndIngest through raw stubs. The posts are fictional."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.protobuf.timestamp_pb2 import Timestamp
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import fiction
from crisiswire import limits
from crisiswire.v1.ingest_pb2 import OUTCOME_ALREADY_STORED as KNOWN
from crisiswire.v1.ingest_pb2 import OUTCOME_REJECTED as REJECTED
from crisiswire.v1.ingest_pb2 import OUTCOME_STORED as STORED
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest as Request
from crisiswire.v1.ingest_pb2_grpc import IngestServiceStub
from crisiswire.v1.post_pb2 import CATEGORY_SYMPATHY, LANGUAGE_CHINESE, LANGUAGE_ENGLISH, Post

FACT = "Two bridges collapsed and 12 people are injured after the flood in Alderby, police say"


@pytest.fixture
def send(channel, stream):
    def send(*batches, language=0, name=stream):
        requests = [Request(stream=name, posts=posts, language=language) for posts in batches]
        return [list(response.results) for response in IngestServiceStub(channel).ClassifyAndIngest(iter(requests))]

    return send


def test_each_post_gets_its_labels_and_a_resend_gets_the_same(send):
    posts = [Post(id="1", text=FACT), Post(id="2", text="Our thoughts and prayers are with everyone, God bless")]
    (fact, prayer), again = send(posts, posts)
    assert (fact.outcome, fact.situational, prayer.situational, prayer.category) == (
        STORED,
        True,
        False,
        CATEGORY_SYMPATHY,
    )
    fact.outcome = prayer.outcome = KNOWN
    assert again == [fact, prayer]


def test_bad_posts_are_rejected_with_reasons_and_the_call_goes_on(send, client, stream):
    bad = {
        "empty": Post(text=" \n"),
        "text has 32,769 bytes": Post(text="a" * (limits.MAX_TEXT_BYTES + 1)),
        "id has": Post(id="i" * 300, text=FACT),
        "author has": Post(author="i" * 300, text=FACT),
        "create_time": Post(text=FACT, create_time=Timestamp(seconds=1_600_000_000_000)),
        "different text": Post(id="1", text="another text"),
    }
    first, empty, last = send([Post(id="1", text=FACT), *bad.values()], [], [Post(id="2", text=FACT)])
    assert [result.outcome for result in first + empty + last] == [STORED, *[REJECTED] * len(bad), STORED]
    assert all(cause in result.reason for cause, result in zip(bad, first[1:], strict=True))
    assert client.summary(stream).post_count == 2


def test_a_post_with_no_id_gets_a_stable_one(send):
    posts = [Post(text=FACT), Post(text=FACT, author="desk"), Post(text=FACT, create_time=Timestamp(seconds=5))]
    first, again = send(posts, posts)
    assert len({result.post_id for result in first}) == 3
    assert [(result.post_id, KNOWN) for result in first] == [(result.post_id, result.outcome) for result in again]


def test_each_post_goes_by_its_script_and_the_unreadable_are_stored_and_counted(send, client, stream):
    texts = [
        "http://x.example/1",
        "Наводнение в городе",
        "川が氾濫しています",
        FACT,
        "青岚发生洪水，两座桥梁倒塌，12人受伤。",
    ]
    (results,) = send([Post(text=text) for text in texts])
    assert [(result.outcome, bool(result.reason)) for result in results] == [(STORED, True)] * 3 + [(STORED, False)] * 2
    summary = client.summary(stream)
    assert (summary.post_count, summary.unreadable_count) == (5, 3)
    assert {item.language for item in summary.items} == {LANGUAGE_ENGLISH, LANGUAGE_CHINESE}


def test_a_chinese_call_with_a_long_latin_tail_is_still_read_as_chinese(send, client, stream):
    send([Post(text="求救！青岚县东街小区有两位老人被困，急需救援，电话13000000001 " + "sent from my phone " * 16)])
    assert len(client.summary(stream).needs) == 1


def test_a_collector_is_told_of_chinese_in_an_english_stream(send):
    texts = (
        "青岚发生洪水，两座桥梁倒塌，12人受伤。",
        "求救！东街有老人被困，急需救援 SOS http://t.example/abc via iPhone",
    )
    (results,) = send([Post(text=text) for text in texts], language=LANGUAGE_ENGLISH)
    assert [(result.outcome, "in Chinese" in result.reason) for result in results] == [(STORED, True)] * 2


def test_a_contradicting_language_is_refused(send):
    send([Post(text=FACT)], language=LANGUAGE_ENGLISH)
    assert send([Post(text=FACT)])[0][0].outcome == KNOWN
    with pytest.raises(grpc.RpcError) as caught:
        send([Post(text="洪水")], language=LANGUAGE_CHINESE)
    assert caught.value.code() == grpc.StatusCode.FAILED_PRECONDITION
    assert (limits.REASON_METADATA, "LANGUAGE_MISMATCH") in caught.value.trailing_metadata()


def test_requests_before_a_refused_one_are_answered_and_those_after_are_not_stored(channel, client, stream):
    sizes = [1, limits.MAX_BATCH_POSTS + 1, 2]
    requests = [Request(stream=stream, posts=[Post(text=f"post {size} {i}") for i in range(size)]) for size in sizes]
    responses = IngestServiceStub(channel).ClassifyAndIngest(iter(requests))
    assert len(next(responses).results) == 1
    with pytest.raises(grpc.RpcError, match="the limit is 10,000"):
        next(responses)
    assert client.summary(stream).post_count == 1


@pytest.mark.parametrize("name", ["", " padded", "a\nb", "nul\0", "n" * 129])
def test_bad_names_are_refused(send, name):
    with pytest.raises(grpc.RpcError, match="name"):
        send([Post(text=FACT)], name=name)


def test_collectors_that_overlap_store_each_post_once(send, client, stream):
    batches = [[Post(id=str(i), text=text)] for i, text in enumerate(fiction.texts("en", 60))]
    with ThreadPoolExecutor(8) as collectors:
        answers = list(collectors.map(lambda shift: send(*batches[shift:], *batches[:shift]), range(0, 56, 7)))
    stored = [result.post_id for answer in answers for (result,) in answer if result.outcome == STORED]
    assert sorted(stored, key=int) == [str(i) for i in range(60)]
    assert client.summary(stream).post_count == 60


@settings(derandomize=True, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck))
@given(
    st.uuids(),
    st.lists(
        st.lists(st.tuples(st.sampled_from("abcdé\0字"), st.text(max_size=12), st.text(max_size=3)), max_size=5),
        min_size=1,
        max_size=4,
    ),
)
def test_any_posts_come_back_whole_and_the_first_text_of_an_id_stands(send, client, stream, suffix, batches):
    name, expected, outcomes = f"{stream}{suffix}", {}, []
    for post_id, text, author in (post for batch in batches for post in batch):
        known = expected.get(post_id)
        outcomes.append(REJECTED if not text.strip() or (known and known[0] != text) else KNOWN if known else STORED)
        if outcomes[-1] == STORED:
            expected[post_id] = text, author
    answers = send(
        *([Post(id=i, text=text, author=author) for i, text, author in batch] for batch in batches), name=name
    )
    assert [result.outcome for answer in answers for result in answer] == outcomes
    assert {each.post.id: (each.post.text, each.post.author) for each in client.posts(name)} == expected
    assert client.summary(name).post_count == len(expected)
    client.delete_stream(name)
