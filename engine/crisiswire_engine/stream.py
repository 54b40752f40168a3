"""One stream: the engine's entry. Its state is the same for the same posts in the same order."""

from collections.abc import Set

import numpy as np

from crisiswire_engine.archive import Archive, Log, read_docs
from crisiswire_engine.facts.journal import Shelf
from crisiswire_engine.facts.ledger import Ledger
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.kernel import Ints
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD
from crisiswire_engine.lane import Lanes
from crisiswire_engine.models import Models
from crisiswire_engine.posts import Batch, Doc, Posts
from crisiswire_engine.report.briefing import Briefing, Query
from crisiswire_engine.report.compose import compose, news
from crisiswire_engine.report.evidence import Evidence
from crisiswire_engine.report.news import News
from crisiswire_engine.settings import Settings
from crisiswire_engine.state import State, Stateful, gather, scatter

SAMPLED_UP_TO, STRIDES = np.array([1024, 4096, 16_384]), np.array([1, 4, 16, 64])
"""Events are learnt from every post with a fact, and from a sample of the rest that thins as the stream grows."""


class Stream:
    def __init__(
        self, settings: Settings, models: Models, log: Log, shelf: Shelf, marks: Marks, trusted: Set[int] = frozenset()
    ) -> None:
        """`trusted` holds the keys of the authors who outweigh the crowd."""
        self._models, self._log, self._trusted = models, log, np.array(sorted(trusted), np.uint64)
        self.archive = Archive(log.posts, models)
        self.lanes = Lanes(settings, models)
        self.ledger = Ledger(models.gazetteer, self.archive, shelf, marks, trusted)

    def add(self, posts: Posts) -> None:
        """They are already in the log."""
        batches = self.lanes.add(posts)
        closely_read = [each for batch in batches for each in self._study(batch, posts)]
        for doc, stands_for, copy in sorted(closely_read, key=lambda each: each[0].post.seq):
            self.ledger.add(doc, stands_for, copy=copy)
        self.ledger.calls.count_copies(batches)

    def forget(self, posts: Posts) -> None:
        """They have left the log. The earliest remaining copy of each takes its place."""
        self.archive.clear()
        fingerprints = dict(zip(posts.seqs.tolist(), posts.reading.fingerprints.tolist(), strict=True))
        lines = self.lanes.forget(posts)
        facts = {fingerprints[seq] for seq in self.ledger.forget(fingerprints.keys())}
        for heirs in self._log.first_copies(lines | facts) if lines or facts else ():
            self.lanes.reinstate(heirs, lines)
            stating = [post for post in heirs.whole(heirs.seqs.tolist()) if post.fingerprint in facts]
            for doc in read_docs(stating, self._models):
                self.ledger.reinstate(doc)

    def briefing(self, query: Query, lanes: Lanes | None = None) -> Briefing:
        """With `lanes` of only some of the posts, the lines come from those."""
        return compose(query, self.ledger, lanes or self.lanes, self.evidence())

    def news(self, seq: int) -> list[News]:
        return news(seq, self.ledger, self.evidence())

    def evidence(self) -> Evidence:
        ledger = self.ledger
        return Evidence(self.archive, self.lanes.by_language, ledger.marks, self._models.gazetteer, ledger.trusted)

    def state(self) -> State:
        return gather(self._parts())

    def restore(self, state: State) -> None:
        scatter(self._parts(), state)

    def _parts(self) -> dict[str, Stateful]:
        return {"lanes": self.lanes, "ledger": self.ledger}

    def _study(self, batch: Batch, posts: Posts) -> list[tuple[Doc, int, bool]]:
        """The posts worth a close reading, each with how many it stands for and whether it is only a copy."""
        reader = self._models.readers[batch.language.code]
        new = batch.copies == 0
        if len(self._trusted):
            new |= np.isin(batch.authors, self._trusted)
        stands_for = _sample(batch.seqs) * (batch.labels.situational >= SITUATIONAL_THRESHOLD)
        rows = np.flatnonzero(new & reader.notable(batch.tokens, batch.labels) | (stands_for > 0))
        if not len(rows):
            return []
        tokens = batch.tokens.take(rows)
        stored, studies = posts.whole(batch.seqs[rows].tolist()), reader.study(tokens)
        docs = (Doc(post, batch.language, tokens, at, studies[at]) for at, post in enumerate(stored))
        return list(zip(docs, stands_for[rows].tolist(), (~new[rows]).tolist(), strict=True))


def _sample(seqs: Ints) -> Ints:
    """How many posts each stands for: 0 unless it is drawn. The draw is scattered, so that no rhythm can fool it."""
    strides = STRIDES[SAMPLED_UP_TO.searchsorted(seqs, "right")]
    drawn: Ints = strides * ((seqs * 2654435761 >> 16) % strides == 0)
    return drawn
