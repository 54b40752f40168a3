"""A summary in the making: which candidates have been tried, and what its lines already say."""

import re
from typing import NamedTuple

import numpy as np

from crisiswire_engine.kernel import Floats, Ints, Mask
from crisiswire_engine.lang.zh import DENIAL
from crisiswire_engine.pipeline import Budget, Line
from crisiswire_engine.selection import Draft
from crisiswire_engine.tasa.lines import LineWriter
from crisiswire_engine.tasa.sentences import DEATHS
from crisiswire_engine.text.characters import fold

REPEATED_SHARE = 0.6
DISTINCTIVE_TOLL = 10
SHORTFALL = 0.6
MOST_MISFITS = 20
"""After this many lines were too long for the words left, only posts that fit as they are get polished."""


class Statement(NamedTuple):
    """What a line says. Two long posts can differ, and their lines still be the same report."""

    event: int
    folded: str
    words: frozenset[str]
    toll: int
    denies: bool

    @classmethod
    def of(cls, line: Line, event: int) -> Statement:
        folded = fold(line.text)
        words = frozenset(filter(folded.__contains__, line.source.words()))
        toll = max((int(before or after) for before, after in DEATHS.findall(folded)), default=0)
        return cls(event, folded, words, toll, re.search(DENIAL, folded) is not None)

    def repeats(self, other: Statement) -> bool:
        alike = len(self.words & other.words) > REPEATED_SHARE * min(len(self.words), len(other.words))
        # Separate accidents often kill the same few people each.
        related = self.event == other.event and len(self.words & other.words) >= len(self.words) / 3
        same_toll = 0 < self.toll == other.toll and (related or self.toll >= DISTINCTIVE_TOLL)
        return self.denies == other.denies and (alike or same_toll or self.folded == other.folded)


class Chooser:
    def __init__(self, writer: LineWriter, budget: Budget) -> None:
        self.writer, self.draft = writer, Draft(budget)
        self.untried: Mask = np.ones(len(writer.sources), np.bool_)
        self.lengths: Ints = np.array([len(source.cleaned) + 1 for source in writer.sources])
        self._worth = np.ones(len(writer.sources))
        self._statements: list[Statement] = []
        self._unwieldy: list[Line] = []
        self._misfits = 0

    def take_best(self, scores: Floats, allowed: Mask, expected: Ints | None = None) -> int | None:
        """Add the line of the best allowed candidate that makes one, and say which that was.

        Scores may assume lines of an `expected` length. One that polishing leaves much shorter loses its place.
        """
        ranking = np.where(allowed & self.untried, scores * self._worth + 1e-30, 0)
        while not self.draft.full and ranking[index := int(ranking.argmax())] > 0:
            line = self._write(index)
            share = len(line.text) / expected[index] if line and expected is not None else 1
            if share < SHORTFALL and self._worth[index] == 1:
                self._worth[index] = share
                ranking[index] *= share
                continue
            self.untried[index], ranking[index] = False, 0
            if line and self.writer.is_unwieldy(line):
                self._unwieldy.append(line)
            elif line and self._offer(line):
                return index
        return None

    def finish(self, scores: Floats) -> list[Line]:
        """Give any room that is left to the lines that were put off.

        A stream may as yet have only a cut-off post or a bare hashtag, and that is better than no summary.
        """
        for line in self._unwieldy:
            self._offer(line)
        for index in np.argsort(-scores, kind="stable").tolist():
            if not self.draft.lines and (whole := self.writer.write_whole(index)):
                self.draft.offer(whole)
        return self.draft.lines

    def _write(self, index: int) -> Line | None:
        source, room = self.writer.sources[index], 2 * self.draft.words_left
        if self._misfits >= MOST_MISFITS and self.lengths[index] > room:
            return None
        if any(source.claim.overlaps(line.source.claim) for line in self.draft.lines):
            return None
        event = self.writer.event_of(source)
        return self.writer.write(index, room, [told.folded for told in self._statements if told.event == event])

    def _offer(self, line: Line) -> bool:
        statement = Statement.of(line, self.writer.event_of(line.source))
        if any(map(statement.repeats, self._statements)):
            return False
        if not self.draft.offer(line):
            self._misfits += 1
            return False
        self._statements.append(statement)
        return True
