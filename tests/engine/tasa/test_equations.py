"""Eq. 3.1 to 3.3 and the comparison methods, on four fictional posts worked out by hand.

post  author  words
0     a       地震 地震 房屋
1     a       地震 救援
2     b       地震 房屋
3     c       台风 暴雨
"""

from math import log

import numpy as np
import pytest

from building import Feed
from crisiswire_engine.lang import CHINESE
from crisiswire_engine.sketches.hashing import hash_words
from crisiswire_engine.sketches.terms import TermCounts
from crisiswire_engine.tasa.graph import build_graph
from crisiswire_engine.tasa.sample import CAPACITY, SURVIVORS, WEIGHT, Sample, slots_of
from crisiswire_engine.tasa.scoring import TopicScorer, lda_key_sentences
from crisiswire_engine.tasa.settings import PAPER, TasaSettings
from crisiswire_engine.tasa.topics import find_topics

POSTS = ["地震，地震，房屋", "地震，救援", "地震，房屋", "台风，暴雨"]
QUAKE, HOUSE, RESCUE, TYPHOON, RAIN = slots_of(hash_words(["地震", "房屋", "救援", "台风", "暴雨"])).tolist()
# Nine words in all, and three users.
WEIGHTS = {QUAKE: 4 / 9 * 2 / 3, HOUSE: 2 / 9 * 2 / 3, RESCUE: 1 / 9 * 1 / 3, TYPHOON: 1 / 27, RAIN: 1 / 27}


def sampled(posts=POSTS, authors=("a", "a", "b", "c")):
    batch, sample, counts = Feed(CHINESE).batch(posts, authors=authors), Sample(), TermCounts()
    sample.add(batch, np.arange(len(posts)))
    counts.add(batch.tokens, np.ones(len(posts), np.bool_))
    return sample, counts


def scored(method, scaled=False):
    sample, counts = sampled()
    scorer = TopicScorer(counts, {QUAKE: WEIGHTS[QUAKE], HOUSE: WEIGHTS[HOUSE]}, scaled)
    return getattr(scorer, method)(sample.words[:4], sample.uses[:4])


TFIDF = [(2 * log(5 / 3) + log(5 / 2)) / 2, (log(5 / 3) + log(5)) / 2, (log(5 / 3) + log(5 / 2)) / 2, log(5)]


def test_eq_3_1_averaged_over_a_post():
    assert scored("mean_tfidf") == pytest.approx(TFIDF)


def test_eq_3_2():
    graph = build_graph(sampled()[0], PAPER)
    assert dict(zip(graph.slots.tolist(), graph.weights.tolist(), strict=True)) == pytest.approx(WEIGHTS)


def test_eq_3_2_counts_a_post_with_no_author_as_its_own():
    graph = build_graph(sampled(authors=None)[0], PAPER)
    assert graph.weights[graph.slots == QUAKE] == pytest.approx([4 / 9 * 3 / 4])


def test_eq_3_3_as_printed_prefers_rare_words_to_the_topic():
    scores = scored("score")
    assert scores == pytest.approx(np.add(TFIDF, [12 / 27, 8 / 27, 12 / 27, 0]))
    assert scores.argmax() == 3


def test_eq_3_3_scaled_prefers_the_topic():
    scores = scored("score", scaled=True)
    assert scores == pytest.approx(np.divide(TFIDF, log(6)) + np.array([1, 2 / 3, 1, 0]))
    assert scores.argmax() == 0


def test_topic_words_method_breaks_ties_by_kinds_then_length():
    sample, counts = sampled(["地震，地震", "地震，房屋", "地震，房屋，救援", "地震，地震，地震"])
    scorer = TopicScorer(counts, {QUAKE: 1.0, HOUSE: 1.0}, scaled=False)
    scores = scorer.occurrences(sample.words[:4], sample.uses[:4], np.array([500, 5, 8, 8]))
    assert np.argsort(-scores).tolist() == [3, 2, 1, 0]


def test_a_link_is_the_damped_surplus_over_chance():
    graph = build_graph(sampled()[0], PAPER)
    strengths = dict(zip(map(tuple, graph.slots[graph.links].tolist()), graph.strengths.tolist(), strict=True))
    assert strengths[QUAKE, HOUSE] == pytest.approx((2 - 3 * 2 / 5) / (3 * 2) ** 0.25)
    assert (QUAKE, TYPHOON) not in strengths


def test_topics_are_the_communities_with_their_heaviest_words():
    sample, settings = sampled()[0], TasaSettings(resolution=1, topic_words=2)
    topics = find_topics(sample, build_graph(sample, settings), settings)
    assert topics.of_row.tolist() == [0, 0, 0, 1]
    assert list(topics.words[0]) == [QUAKE, HOUSE]
    assert set(topics.words[1]) == {TYPHOON, RAIN}


def test_names_after_an_at_sign_are_no_words():
    sample, _ = sampled(["@台风暴雨 地震"], None)
    assert sample.words[0, :2].tolist() == [QUAKE, 0]


def test_lda_separates_two_vocabularies_and_prefers_the_fuller_text():
    texts = [np.array(text) for text in [[1, 2, 3], [1, 2], [2, 3], [1, 3]] * 5 + [[7, 8, 9], [7, 8]] * 5]
    topics, scores = lda_key_sentences(texts, 2, 3)
    assert topics.tolist() == [0] * 20 + [1] * 10
    assert scores[0] > scores[1] and scores[20] > scores[21]


def test_thinning_keeps_the_spared_and_each_group_s_weight():
    sample, _ = sampled(["地震"] * (CAPACITY - 100) + ["台风"] * 100, None)
    favour = np.where(sample.words[:, 0] == TYPHOON, 10, 1).astype(np.float32)
    sample.thin(favour, np.array([5]), seed=0)
    small, weights = sample.words[: sample.size, 0] == TYPHOON, sample.measure(WEIGHT)
    assert sample.size == SURVIVORS and 5 in sample.facts[:, 0]
    assert small.sum() == weights[small].sum() == 100
    assert weights[~small].sum() == pytest.approx(CAPACITY - 100, rel=0.06)
