"""The default choice of lines: each is worth reading, still true, and says what no other says."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from crisiswire_engine.claims import contradicts
from crisiswire_engine.kernel import Floats, Mask
from crisiswire_engine.pipeline import Line, Ranking
from crisiswire_engine.posts import Doc
from crisiswire_engine.report import merit
from crisiswire_engine.report.editor import Editor
from crisiswire_engine.selection import Cover, Draft, Overlaps

COVERED = 0.3
"""What is left of a word's or a pair's weight each time a line has it."""
NEAR, SAME = 0.4, 0.7
"""Overlaps from which two posts may be about one thing, and from which one is no use beside the other."""
NOVELTY_POWER = 8
SAME_CATEGORY = 0.9
UNWIELDY = 0.3
RETOLD = 0.3
"""For a post all of whose numbers are told."""
SURE_SHARE, SURE_WORTH = 0.03, 1.5
"""A subject is sure of a line if it has this much of the stream, or else a post of this worth. Spam has neither."""


class Chooser:
    """A greedy cover of what the stream says. What is costly to learn of a post is learnt only once it is the best."""

    def __init__(self, docs: Sequence[Doc], ranking: Ranking, editor: Editor, draft: Draft, *, disaster: bool) -> None:
        self._docs, self._ranking, self._editor, self._draft = docs, ranking, editor, draft
        self._disaster = disaster
        repeats = editor.evidence.lanes[docs[0].language.code].repeats
        self._merit = merit.form(docs, ranking.scores, repeats.authors([doc.post.fingerprint for doc in docs]))
        self._worthy = np.array([not self._disaster or doc.study.worth >= merit.LEAST_WORTH for doc in docs])
        if self._disaster:
            self._merit *= merit.substance(docs)
        if self._disaster and not editor.query.as_reported:
            self._merit *= merit.currency(docs, editor.headlines())
        shown = [d.features[: len(d.features) * ranking.longest // (len(d.cleaned) + 1) + 1] for d in docs]
        uses = ranking.counts.counts.astype(np.float32)
        # What only one post says is mostly noise, but in a young stream it is all there is.
        self._cover = Cover(shown, np.where(uses > 1, np.sqrt(uses), np.float32(0.3)), COVERED)
        lengths_matter = draft.words_left < np.inf or not disaster
        self._cost = np.sqrt([len(each) + 4 for each in shown]) if lengths_matter else 1
        self._overlaps, self._alike = Overlaps(docs, ranking.counts), np.zeros(len(docs))
        self._lines: dict[int, Line] = {}
        self._taken: list[tuple[Doc, Floats]] = []
        self._told: set[Hashable] = set()
        self._numbers: set[int] = set()
        self._numbered = {at: numbers for at, doc in enumerate(docs) if (numbers := doc.once(merit.numbers))}
        self._categories = np.array([doc.post.category for doc in docs])
        self._topics = Counter[int]()
        self._unworded: list[int] = []

    def __iter__(self) -> Iterator[Line]:
        tolls = self._editor.tolls() if self._disaster and not self._ranking.leads else ()
        if tolls and (line := self._best(np.array([doc.post.seq in tolls for doc in self._docs]))):
            yield line
        for share, typical in self._ranking.leads:
            if share < SURE_SHARE:
                typical = typical[[self._docs[at].study.worth >= SURE_WORTH for at in typical]]
            favour = np.zeros(len(self._docs), np.float32)
            favour[typical] = (1.0 + np.arange(len(typical))) ** -0.5
            if line := self._best(favour):
                yield line
        while line := self._best(self._worthy):
            yield line
        # A stream may as yet have only a post that was cut short, and that is better than no summary.
        for index in self._unworded[:1] if not self._draft.lines else ():
            if self._draft.offer(line := Line(self._docs[index].tidied, self._docs[index], edited=False)):
                yield line

    def _best(self, favour: Floats | Mask) -> Line | None:
        gains = self._cover.gains() / self._cost * (1 - self._alike) ** NOVELTY_POWER
        while not self._draft.full and (scores := gains * favour * self._merit)[index := int(scores.argmax())] > 0:
            if index not in self._lines:
                self._merit[index] *= self._examine(index)
            else:
                self._merit[index] = 0
                if not self._repeats(index) and self._take(index):
                    return self._lines[index]
        return None

    def _repeats(self, index: int) -> bool:
        """By its facts if it has any, as two bridges may be closed in much the same words."""
        doc = self._docs[index]
        if facts := self._editor.facts(doc):
            return facts <= self._told
        return any(not contradicts(doc, other) for other, overlaps in self._taken if overlaps[index] >= SAME)

    def _examine(self, index: int) -> float:
        """Writes the post's line, and returns the share of its merit that it keeps."""
        doc, editor, draft = self._docs[index], self._editor, self._draft
        near = [self._docs[at] for at in np.flatnonzero(self._overlaps.of(index) >= NEAR).tolist() if at != index]
        if not draft.could_take(doc) or not editor.admits(doc, near):
            return 0
        if not (line := self._ranking.write(index, editor.part(doc), draft.words_left)):
            self._unworded.append(index)
            return 0
        self._lines[index] = line
        kept = UNWIELDY if line.unwieldy else 1
        if not self._disaster:
            return kept
        worth = min(editor.worth(line), doc.study.worth)
        self._worthy[index] = not editor.is_chatter(doc, worth)
        return float(kept * editor.weight(doc) * ((worth + 0.05) / (doc.study.worth + 0.05)) ** 2)

    def _take(self, index: int) -> bool:
        if not self._draft.offer(self._lines[index]):
            return False
        doc, topics = self._docs[index], self._ranking.topics
        self._topics[topics[index]] += 1
        if self._topics[topics[index]] == self._ranking.lines_per_topic:
            self._merit[topics == topics[index]] = 0
        self._merit[self._categories == doc.post.category] *= SAME_CATEGORY if self._disaster else 1
        self._cover.take(index)
        self._told |= self._editor.facts(doc)
        self._numbers |= doc.once(merit.numbers)
        for other in [at for at, numbers in self._numbered.items() if numbers <= self._numbers]:
            self._merit[other] *= RETOLD
            del self._numbered[other]
        self._alike = np.maximum(self._alike, self._overlaps.cosines(index) * (1 - 1e-3))
        self._taken.append((doc, self._overlaps.of(index)))
        return True
