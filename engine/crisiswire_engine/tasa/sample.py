"""A bounded, weighted sample of a stream's posts, each reduced to its words' slots. Every post passes through it."""

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Bytes, Codes, Floats, Hashes, Ints, Mask, kernel
from crisiswire_engine.labels import Category
from crisiswire_engine.posts import Batch
from crisiswire_engine.sketches.hashing import combine
from crisiswire_engine.sketches.terms import MOST_TOKENS, SLOTS, term_slot
from crisiswire_engine.state import State
from crisiswire_engine.text.tokens import AT, NUMBER, PUNCTUATION, WORD

CAPACITY = 10_240
SURVIVORS = 2048
ROW_WORDS = 40
LONGEST_NAME = 12
"""The words of a name that follows @ are left out, as they say nothing of the topic."""

Slots = NDArray[np.int32]

# The columns of Sample.facts and of Sample.measures.
SEQ, AUTHOR, LIKENESS, WORDS, LENGTH = range(5)
WEIGHT, USEFULNESS = range(2)
CLEARLY_SITUATIONAL = 0.7
SYMPATHY = int(Category.SYMPATHY)


def slots_of(terms: Hashes) -> Ints:
    return (terms & np.uint64(SLOTS - 1)).astype(np.int64)


@kernel
def usefulness(situational: float, category: int, urgency: float) -> float:
    """Never zero: the classifier knows disasters, and finds little that is situational in a social hot event."""
    return (
        (0.15 + min(situational / CLEARLY_SITUATIONAL, 1.0) ** 2)
        * (1 + urgency / 2)
        * (0.5 if category == SYMPATHY else 1.0)
    )


@kernel
def _record(
    rows: tuple[Slots, Bytes, Ints, Floats],
    row: int,
    posts: Ints,
    tokens: tuple[Codes, Ints, Ints, Hashes, Bytes, Ints, Ints],
    columns: tuple[Ints, Hashes, Floats, Bytes, Floats],
) -> None:
    words, uses, facts, measures = rows
    codes, starts, ends, hashes, kinds, spans, lines = tokens
    seqs, authors, situational, categories, urgency = columns
    place_of = np.zeros(SLOTS, np.uint8)  # Not cleared between posts: an entry counts only if the row bears it out.
    for post in posts:
        count, name_end = 0, -1
        figures, least, second = np.uint64(0), ~np.uint64(0), ~np.uint64(0)
        for token in range(spans[post, 0], min(spans[post, 1], spans[post, 0] + MOST_TOKENS)):
            if kinds[token] >= PUNCTUATION:
                name_end = starts[token] + LONGEST_NAME if codes[starts[token]] == AT else -1
                continue
            if ends[token] <= name_end and starts[token] == ends[token - 1]:
                continue
            name_end = -1
            if kinds[token] == NUMBER:
                figures += hashes[token]
            if kinds[token] != WORD:
                continue
            slot = term_slot(hashes[token])
            place = min(place_of[slot], ROW_WORDS - 1)
            if (place < count) & (words[row, place] == slot):
                uses[row, place] = min(uses[row, place] + 1, 255)
            elif count < ROW_WORDS:
                words[row, count], uses[row, count], place_of[slot] = slot, 1, count
                count += 1
                second = min(second, max(least, hashes[token]))
                least = min(least, hashes[token])
        facts[row, SEQ], facts[row, AUTHOR] = seqs[post], np.int64(authors[post])
        facts[row, LIKENESS] = np.int64(combine(combine(least, second), figures))
        facts[row, WORDS], facts[row, LENGTH] = count, lines[post, 1] - lines[post, 0]
        measures[row, WEIGHT] = 1
        measures[row, USEFULNESS] = usefulness(situational[post], categories[post], urgency[post])
        row += 1


class Sample:
    """A row for each post, in the order of the stream.

    `words` has a post's first distinct words and `uses` how often it has each. Its WEIGHT is how many posts it
    stands for. Its LIKENESS is a MinHash that near-copies share, unless one of them changes a number.
    """

    ARRAYS = ("words", "uses", "facts", "measures")

    def __init__(self) -> None:
        self.size = 0
        self.words: Slots = np.zeros((0, ROW_WORDS), np.int32)
        self.uses: Bytes = np.zeros((0, ROW_WORDS), np.uint8)
        self.facts: Ints = np.zeros((0, LENGTH + 1), np.int64)
        self.measures: Floats = np.zeros((0, USEFULNESS + 1), np.float32)

    def fact(self, column: int) -> Ints:
        return self.facts[: self.size, column]

    def measure(self, column: int) -> Floats:
        return self.measures[: self.size, column]

    def add(self, batch: Batch, posts: Ints) -> None:
        if self.size + len(posts) > CAPACITY:
            raise ValueError(f"{len(posts)} more posts do not fit in a sample of {self.size}")
        self._make_room(self.size + len(posts))
        tokens, labels = batch.tokens, batch.labels
        _record(
            (self.words, self.uses, self.facts, self.measures),
            self.size,
            posts,
            (tokens.codes, tokens.starts, tokens.ends, tokens.hashes, tokens.kinds, tokens.spans, tokens.lines),
            (batch.seqs, batch.authors, labels.situational, labels.category, labels.urgency),
        )
        self.size += len(posts)

    def retain(self, kept: Mask) -> None:
        rows = np.flatnonzero(kept)
        for name in self.ARRAYS:
            array = getattr(self, name)
            array[: len(rows)] = array[rows]
            array[len(rows) : self.size] = 0
        self.size = len(rows)

    def thin(self, favour: Floats, spared: Ints, seed: int) -> None:
        """Priority sampling (Duffield, Lund and Thorup): the survivors' weights estimate any sum without bias.

        A row's chance goes by its weight times its `favour`. The `spared` rows survive as they are.
        """
        weights = self.measure(WEIGHT)
        priorities = weights * favour / (1 - np.random.default_rng(seed).random(self.size))
        priorities[spared] = np.inf
        threshold = np.partition(priorities, -SURVIVORS - 1)[-SURVIVORS - 1]
        drawn = np.isfinite(priorities)
        weights[drawn] = np.maximum(weights, threshold / favour)[drawn]
        self.retain(priorities > threshold)

    def state(self) -> State:
        return {name: getattr(self, name)[: self.size] for name in self.ARRAYS}

    def restore(self, state: State) -> None:
        self.size = len(state["facts"])
        self._make_room(self.size)
        for name in self.ARRAYS:
            getattr(self, name)[: self.size] = state[name]

    def _make_room(self, rows: int) -> None:
        """A server may hold hundreds of small streams, so room is taken as it is needed."""
        if rows > len(self.facts):
            added = min(2 * rows, CAPACITY) - len(self.facts)
            for name in self.ARRAYS:
                setattr(self, name, np.pad(getattr(self, name), ((0, added), (0, 0))))
