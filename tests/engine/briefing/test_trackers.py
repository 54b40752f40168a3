"""What must hold for both trackers on any posts. Every post here is fictional."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from building import Feed
from crisiswire_engine.briefing import FigureTracker, Mark, Marks, NeedTracker, mask_phones
from crisiswire_engine.labels import Verdict
from crisiswire_engine.lang import CHINESE, ENGLISH

PIECES = {
    ENGLISH: """12 dead|30 killed|toll rises to 46|revised to 9 dead|at least|5 missing|twenty-|in Riverton|flood|fake
        |?|.|,|we need water|trapped at 12 Elm Street|call 5550104477|police say|2004|…|🆘""".split("|"),
    CHINESE: """12人死亡 三十人遇难 死亡人数升至46人 更正 至少 5人失联 万 青川 地震 辟谣 吗 。 ， # 急需饮用水
        东河村老人被困 电话13800000001 2004年 … 🆘 𠮷""".split(),
}
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def posts_in(language):
    text = st.lists(st.sampled_from(PIECES[language]), max_size=6).map(" ".join if language is ENGLISH else "".join)
    return st.tuples(st.just(language), text, st.none() | st.integers(0, 9), st.sampled_from(["", "ana", "bo"]))


streams = st.lists(posts_in(ENGLISH) | posts_in(CHINESE), min_size=1, max_size=30)


def single_batches(posts):
    feed, batches = Feed(ENGLISH), []
    for language, text, time, author in posts:
        feed.language = language
        batches.append(feed.batch([text], [time], [author]))
    return feed, batches


def state_of(trackers):
    return [{key: array.tobytes() for key, array in tracker.state().items()} for tracker in trackers]


def reports(trackers, feed, marks=()):
    figures, needs = trackers
    return figures.report(feed.archive, Marks(marks)).figures, needs.report(feed.archive, Marks(marks), 20)


def fed(batches):
    trackers = FigureTracker(), NeedTracker()
    for batch in batches:
        for tracker in trackers:
            tracker.update(batch)
    return trackers


@seeded
@given(streams)
def test_batching_interleaving_restores_and_reports_change_nothing(posts):
    feed, batches = single_batches(posts)
    stepped = FigureTracker(), NeedTracker()
    for batch in batches:
        restored = FigureTracker(), NeedTracker()
        for old, new in zip(stepped, restored, strict=True):
            new.restore(old.state())
            new.update(batch)
        stepped = restored
        reports(stepped, feed)

    _, texts, times, authors = map(list, zip(*posts, strict=True))
    places = {language: [i for i, post in enumerate(posts) if post[0] is language] for language in (CHINESE, ENGLISH)}
    whole = fed(
        Feed(language).batch(texts, times, authors).take(np.array(own)) for language, own in places.items() if own
    )
    assert state_of(whole) == state_of(stepped)
    assert reports(whole, feed) == reports(stepped, feed)


@seeded
@given(streams, st.randoms())
def test_reports_show_only_stored_posts_that_are_not_false(posts, random):
    feed, batches = single_batches(posts)
    trackers = fed(batches)
    marked = feed.archive.sources(random.sample(range(len(posts)), len(posts) // 4))
    marks = [Mark(0, random.choice(list(Verdict)), source.claim) for source in marked]
    for batch in random.sample(batches, len(batches) // 4):
        del feed.posts[int(batch.seqs[0])]
        for tracker in trackers:
            tracker.evict(batch)
    feed.archive.clear()
    figures, report = reports(trackers, feed, marks)
    for shown in *figures, *report.needs:
        assert shown.sources
        assert 1 <= shown.authors <= shown.posts
        assert all(Marks(marks).verdict(source) != Verdict.FALSE for source in shown.sources)
    for figure in figures:
        assert figure.conflicting or figure.history[-1].value == figure.value


@seeded
@given(streams, st.randoms())
def test_deleting_every_post_leaves_nothing(posts, random):
    feed, batches = single_batches(posts)
    trackers = fed(batches)
    for batch in random.sample(batches, len(batches)):
        for tracker in trackers:
            tracker.evict(batch)
    figures, report = reports(trackers, feed)
    assert (figures, report.total) == ([], 0)


def test_state_holds_no_text():
    _, batches = single_batches([(ENGLISH, "12 dead in Riverton. We need water, call 5550104477", None, "")])
    saved = b"".join(array for state in state_of(fed(batches)) for array in state.values())
    assert b"iverton" not in saved
    assert b"5550104477" not in saved
    assert (5550104477).to_bytes(5, "big") not in saved


@pytest.mark.parametrize("language", [ENGLISH, CHINESE], ids=["en", "zh"])
@pytest.mark.parametrize(
    "piece", ["9", "1 ", "1-", "(", "#", "one ", "A ", "十", "死", "村", "1 dead ", "1死", "toll ", "no "]
)
def test_a_long_repetitive_post_is_read_to_its_end(language, piece):
    ending = ". 12 dead. We need insulin" if language is ENGLISH else "。12人死亡。我们急需胰岛素"
    text = piece * (32_000 // len(piece.encode())) + ending
    feed = Feed(language)
    trackers = fed([feed.batch([text])])
    figures, report = reports(trackers, feed, [Mark(0, Verdict.VERIFIED, feed.sources([text])[0].claim)])
    assert 12 in [figure.value for figure in figures]
    assert report.total == 1
    assert mask_phones(text).endswith(ending)
