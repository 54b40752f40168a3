"""Tells the figures of a stream's main event from those of one town or of another event."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from crisiswire_engine.briefing.cues import phrases
from crisiswire_engine.briefing.subjects import Subject
from crisiswire_engine.briefing.vocabularies import VOCABULARIES
from crisiswire_engine.kernel import Bytes, Hashes, Ints, kernel
from crisiswire_engine.posts import NO_TIME, Batch
from crisiswire_engine.sketches.hashing import hash_words
from crisiswire_engine.text.tokens import WORD

SLOTS = 4096
NAME_SHARE, HAZARD_SHARE = 0.07, 0.2
"""A name or a hazard can belong to the main event if it is used this often, against the commonest."""
LEAST_USES, LINKS = 3, 2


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
    """The event that the stream talks of most: its commonest name in a figure, and the names posted with that."""

    def __init__(self, counts: WordCounts, reports: list[tuple[Subject, bytes]]) -> None:
        """`reports` are the subjects of figures, each with the packed words of its post."""
        hazards = counts.hazards()
        self._hazards = {family for family, uses in enumerate(hazards) if uses >= HAZARD_SHARE * max(hazards)}
        names = sorted({name for subject, _ in self._naming(reports) for name in subject.names})
        uses = dict(zip(names, counts.of(names).tolist(), strict=True))
        anchor = max(names, key=uses.__getitem__, default=0)
        self._names: set[int] = set()
        if not names or uses[anchor] < NAME_SHARE * counts.counts[0].max():
            return
        common = {name for name in names if uses[name] >= max(NAME_SHARE * uses[anchor], LEAST_USES)} | {anchor}
        own = Counter(family for subject, _ in reports if anchor in subject.words for family in subject.hazards)
        if own:
            most = max(own.values())
            self._hazards = {family for family, times in own.items() if times >= HAZARD_SHARE * most}
            self._hazards &= {
                family for family in own if hazards[family] >= HAZARD_SHARE * max(hazards)
            } or self._hazards
        self._names, named = {anchor}, self._naming(reports)
        for _ in range(LINKS):
            wanted = common - self._names
            self._names |= {
                name
                for subject, context in named
                if not wanted.isdisjoint(subject.names)
                and not self._names.isdisjoint(np.frombuffer(context, "<u8").tolist())
                for name in wanted.intersection(subject.names)
            }

    def has(self, subject: Subject) -> bool:
        """A figure that names nothing is taken to be about the stream's event."""
        return self._shares_hazard(subject) and (not subject.names or not self._names.isdisjoint(subject.words))

    def is_local(self, subject: Subject) -> bool:
        """The figure is tied to a place that the stream seldom names."""
        return bool(subject.place) and self._names.isdisjoint(subject.place)

    def may_have(self, subject: Subject) -> bool:
        return self._shares_hazard(subject) or not self._names.isdisjoint(subject.words)

    def _naming(self, reports: list[tuple[Subject, bytes]]) -> list[tuple[Subject, bytes]]:
        return [report for report in reports if report[0].names and self._shares_hazard(report[0])]

    def _shares_hazard(self, subject: Subject) -> bool:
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
