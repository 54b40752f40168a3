"""Tells the figures of a stream's main event from those of one town or of another event."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from crisiswire_engine.briefing.cues import phrases
from crisiswire_engine.briefing.mentions import Subject
from crisiswire_engine.briefing.vocabularies import VOCABULARIES
from crisiswire_engine.hashing import hash_words
from crisiswire_engine.kernel import Bytes, Hashes, Ints, kernel
from crisiswire_engine.posts import NO_TIME, Batch
from crisiswire_engine.text.tokens import WORD

SLOTS = 4096
COMMON_SHARE = 0.15
"""A name or a hazard belongs to the stream if it is used this often, against the commonest."""


class WordCounts:
    """How often the stream uses each word, as a count-min sketch of two rows."""

    def __init__(self, language: str) -> None:
        self._hazards = _hazard_words(language)
        self.counts = np.zeros((2, SLOTS), np.int64)

    def add(self, batch: Batch, clock: Ints) -> Ints:
        """Also gives each post's time, or the clock's where it has none, and moves the clock on."""
        tokens = batch.tokens
        return _count(self.counts, tokens.spans, tokens.hashes, tokens.kinds, 1, batch.times, clock)

    def remove(self, batch: Batch) -> None:
        tokens = batch.tokens
        _count(self.counts, tokens.spans, tokens.hashes, tokens.kinds, -1, batch.times, np.full(1, NO_TIME))

    def of(self, words: Iterable[int] | Hashes) -> Ints:
        keys = np.fromiter(words, np.uint64)
        uses: Ints = np.minimum(self.counts[0, keys % SLOTS], self.counts[1, keys // SLOTS % SLOTS])
        return uses

    def hazards(self) -> list[int]:
        return [int(self.of(family).sum()) for family in self._hazards]


class MainEvent:
    """The event that the stream talks of most: its commonest name in a figure, and the names said with that."""

    def __init__(self, counts: WordCounts, subjects: list[Subject]) -> None:
        hazards = counts.hazards()
        self._hazards = {family for family, uses in enumerate(hazards) if uses >= COMMON_SHARE * max(hazards)}
        names = sorted({name for subject in subjects for name in subject.names})
        uses = dict(zip(names, counts.of(names).tolist(), strict=True))
        common = {name for name in names if uses[name] >= COMMON_SHARE * counts.counts[0].max()}
        self._names: set[int] = set()
        if common:
            anchor = max(sorted(common), key=uses.__getitem__)
            beside = {name for subject in subjects if anchor in subject.words for name in subject.names}
            self._names = {anchor} | {name for name in beside if uses[name] >= COMMON_SHARE / 2 * uses[anchor]}

    def has(self, subject: Subject) -> bool:
        """A figure that names nothing is taken to be about the stream's event."""
        return not self._names.isdisjoint(subject.words) or (not subject.names and self.shares_hazard(subject))

    def shares_hazard(self, subject: Subject) -> bool:
        return not subject.hazards or not self._hazards.isdisjoint(subject.hazards)


@cache
def _hazard_words(language: str) -> list[Hashes]:
    return [hash_words(phrases(family)) for family in VOCABULARIES[language].hazards]


@kernel
def _count(counts: Ints, spans: Ints, hashes: Hashes, kinds: Bytes, step: int, times: Ints, clock: Ints) -> Ints:
    filled = np.empty(len(spans), np.int64)
    for post in range(len(spans)):
        clock[0] = max(clock[0], times[post])
        filled[post] = clock[0] if times[post] == NO_TIME else times[post]
        for token in range(spans[post, 0], spans[post, 1]):
            change = step * (kinds[token] == WORD)
            counts[0, hashes[token] % np.uint64(SLOTS)] += change
            counts[1, hashes[token] // np.uint64(SLOTS) % np.uint64(SLOTS)] += change
    return filled
