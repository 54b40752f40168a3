"""The default ranking: cover what the stream says most, and say nothing twice."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from crisiswire_engine.dcbrts.ranking import Reals
from crisiswire_engine.kernel import Floats
from crisiswire_engine.posts import Doc
from crisiswire_engine.selection import Cover
from crisiswire_engine.sketches.terms import TermCounts

COVERED_DECAY = 0.3
"""What is left of a word's or a pair's weight each time a line has it."""
CUT_OFF_PENALTY = 0.5
SHARPNESS = 6
"""Only a close paraphrase of a line is held back. Two lists of helplines are alike too, and both are wanted."""
RECENCY = 0.5
"""How much more the latest candidate is worth than the earliest."""


class Coverage:
    def __init__(self, sources: Sequence[Doc], vectors: Floats, counts: TermCounts) -> None:
        sizes = np.array([len(source.features) for source in sources])
        uses = counts.counts.astype(np.float32)
        # What only one post says is mostly noise, but in a young stream it is all there is.
        self._weights = np.where(uses > 1, np.sqrt(uses), np.float32(0.1))
        self._features = [source.features for source in sources]
        # Every post is about the event. What is left once that is taken away tells paraphrases from the rest.
        centred = vectors - vectors.mean(axis=0)
        self._meanings = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)
        self.merit = _merit(sources) / np.sqrt(sizes + 4)

    def order(self, accept: Callable[[int], bool], tries: int) -> Iterator[int]:
        """Candidates from the best down, each judged by what it adds to those that were accepted before it."""
        cover, merit = Cover(self._features, self._weights, COVERED_DECAY), self.merit.copy()
        likeness = np.zeros(len(merit))
        worth = cover.gains()
        for _ in range(tries):
            best = int((worth * merit).argmax())
            if merit[best] * worth[best] <= 0:
                return
            merit[best] = 0
            if accept(best):
                yield best
                cover.take(best)
                likeness = np.maximum(likeness, (self._meanings @ self._meanings[best]).round(3))
                worth = cover.gains() * (1.01 - likeness**SHARPNESS)


def _merit(sources: Sequence[Doc]) -> Reals:
    posts = [source.post for source in sources]
    timed = all(post.has_own_time for post in posts)
    lateness = np.argsort([post.time if timed else post.seq for post in posts], kind="stable").argsort() / len(posts)
    situational, urgency = np.array([(post.situational, post.urgency) for post in posts]).T
    whole = np.where([source.cut_off for source in sources], CUT_OFF_PENALTY, 1)
    return np.asarray(situational * whole * (1 + urgency) * (1 + RECENCY * lateness))
