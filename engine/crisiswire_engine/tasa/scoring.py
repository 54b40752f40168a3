"""How fit a post is to be its topic's key sentence: Eq. 3.1 to 3.3, the comparison methods, and our measure."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from crisiswire_engine.kernel import Bytes, Floats, Ints, kernel
from crisiswire_engine.sketches.terms import HALF_LIFE, TermCounts
from crisiswire_engine.tasa.graph import Nodes, WordGraph
from crisiswire_engine.tasa.sample import LENGTH, SEQ, USEFULNESS, Sample, Slots
from crisiswire_engine.tasa.settings import TasaSettings
from crisiswire_engine.tasa.topics import Topics

LINE_OVERHEAD = 40
"""What a line costs a reader besides its characters."""


@dataclass(frozen=True)
class TopicScorer:
    """Scores texts against one topic. A text is a row of distinct words' slots, with a row of how often it has each."""

    counts: TermCounts
    topic_words: dict[int, float]
    scaled: bool

    def mean_tfidf(self, words: Slots, uses: Bytes) -> Floats:
        """Eq. 3.1 averaged over a text's words, with N + 1 for N so that a stream of one post has weights."""
        total = (uses * self.counts.idf(words.astype(np.uint64))).sum(axis=1)
        mean: Floats = total / np.maximum(np.count_nonzero(uses, axis=1), 1)
        return mean

    def score(self, words: Slots, uses: Bytes) -> Floats:
        """Eq. 3.3. As printed, its first term is near 5 and its second below 0.05, so rare words decide alone.

        Scaled, the first is divided by the highest IDF and the second by the weight of all the topic words.
        """
        tfidf, topical = self.mean_tfidf(words, uses), (self._weights(words) * (uses > 0)).sum(axis=1)
        if self.scaled:
            tfidf, topical = tfidf / math.log(self.counts.posts + 2), topical / (sum(self.topic_words.values()) or 1)
        scores: Floats = tfidf + topical
        return scores

    def occurrences(self, words: Slots, uses: Bytes, lengths: Ints) -> Floats:
        """The "topic words" method: their uses, with ties going to more kinds of them and then to the longer text."""
        topical = uses * (self._weights(words) > 0)
        scores: Floats = topical.sum(axis=1) + (np.count_nonzero(topical, axis=1) + lengths / (lengths + 100)) / 32
        return scores

    def score_clauses(self, clauses: Sequence[Iterable[int]]) -> Floats:
        counted = [Counter(clause) for clause in clauses]
        shape = len(counted), max(map(len, counted), default=0)
        words, uses = np.zeros(shape, np.int32), np.zeros(shape, np.uint8)
        for row, count in enumerate(counted):
            words[row, : len(count)], uses[row, : len(count)] = list(count), [min(n, 255) for n in count.values()]
        return self.score(words, uses)

    def _weights(self, words: Slots) -> Floats:
        weights = np.zeros(words.shape, np.float32)
        for slot, weight in self.topic_words.items():
            weights[words == slot] = weight
        return weights


def score_sample(
    sample: Sample, graph: WordGraph, topics: Topics, counts: TermCounts, settings: TasaSettings
) -> Floats:
    """Each row's score against its own topic. LDA is fitted to the candidates later, so here it goes by ours."""
    if settings.key_sentence in ("coverage", "lda"):
        return _typicality(graph.nodes, topics.of_row, np.sqrt(topics.profiles)) * _appeal(sample)
    return score_rows(sample, topics, counts, settings, np.arange(sample.size))


def score_rows(sample: Sample, topics: Topics, counts: TermCounts, settings: TasaSettings, rows: Ints) -> Floats:
    """By Eq. 3.3, unless the settings name a method that the paper compares it with."""
    scores = np.zeros(sample.size, np.float32)
    for topic in np.unique(topics.of_row[rows]).tolist():
        own = rows[topics.of_row[rows] == topic]
        scorer, texts = (
            TopicScorer(counts, topics.words[topic], settings.scale_terms),
            (sample.words[own], sample.uses[own]),
        )
        if settings.key_sentence == "topic_words":
            scores[own] = scorer.occurrences(*texts, sample.fact(LENGTH)[own])
        else:
            scores[own] = scorer.mean_tfidf(*texts) if settings.key_sentence == "tfidf" else scorer.score(*texts)
    return scores[rows]


def _appeal(sample: Sample) -> Floats:
    seqs = sample.fact(SEQ)
    freshness = 0.5 ** ((seqs.max(initial=0) - seqs) / (4 * HALF_LIFE))
    cost = np.sqrt(np.minimum(sample.fact(LENGTH), 400) + LINE_OVERHEAD)
    return (sample.measure(USEFULNESS) * freshness / cost).astype(np.float32)


@kernel
def _typicality(nodes: Nodes, of_row: Ints, values: Floats) -> Floats:
    sums = np.zeros(len(nodes), np.float32)
    for row in range(len(nodes)):
        place = 0
        while nodes[row, place] >= 0:
            sums[row] += values[of_row[row], nodes[row, place]]
            place += 1
    return sums


def lda_key_sentences(texts: Sequence[Ints], topics: int, topic_words: int) -> tuple[Ints, Floats]:
    """The "topic based summary": each text's LDA topic, largest first, and the probability of its topic words in it."""
    from scipy.sparse import csr_array
    from sklearn.decomposition import LatentDirichletAllocation

    vocabulary, columns = np.unique(np.concatenate(texts), return_inverse=True)
    if not len(vocabulary):
        return np.zeros(len(texts), np.int64), np.zeros(len(texts), np.float32)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    matrix = csr_array((np.ones(len(rows)), (rows, columns)), (len(texts), len(vocabulary)))
    model = LatentDirichletAllocation(topics, random_state=0)
    of_text = model.fit_transform(matrix).argmax(axis=1)
    probabilities = model.components_ / model.components_.sum(axis=1, keepdims=True)
    np.put_along_axis(probabilities, np.argsort(-probabilities, axis=1)[:, topic_words:], 0, axis=1)
    scores = ((matrix > 0) @ probabilities.T)[np.arange(len(texts)), of_text]
    ranks = np.argsort(np.argsort(-np.bincount(of_text, minlength=topics), kind="stable"))
    return ranks[of_text], scores
