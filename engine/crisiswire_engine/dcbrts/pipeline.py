"""DCBRTS after classification: seed the clusters, maintain them, and hand their posts to the summarizer."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from crisiswire_engine.dcbrts.birch import VACANT, Clusters
from crisiswire_engine.dcbrts.seeding import seed_clusters
from crisiswire_engine.dcbrts.settings import DcbrtsSettings
from crisiswire_engine.dcbrts.summarizer import Summarizer, Tools
from crisiswire_engine.dcbrts.views import DIMENSIONS, Points, views_of
from crisiswire_engine.kernel import Mask
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD, Category
from crisiswire_engine.pipeline import Ranking
from crisiswire_engine.posts import Batch, Doc
from crisiswire_engine.sketches.terms import TermCounts, is_notable_copy
from crisiswire_engine.state import State
from crisiswire_engine.text.tokens import tokenize

HOT_EVENT_SHARE = 0.1
"""A stream with a smaller share of situational posts is not about a disaster, so the score only ranks its posts."""
AGEING = 1 / 8192
"""What a kept post's priority, a logarithm, loses to each later clustered post."""

SHORTLIST = 500

SEEN, SITUATIONAL, CLUSTERED = range(3)


class DcbrtsPipeline:
    """The paper waits for its first 600 posts. Here m-BIRCH runs from the first, and is seeded anew at the 600th."""

    def __init__(self, settings: DcbrtsSettings, tools: Tools) -> None:
        self._settings, self._tools = settings, tools
        self._counts = TermCounts()
        self._totals = np.zeros(3, np.int64)
        self._initial = Points.empty(tools.semantic_width)
        self.clusters = Clusters.empty(settings, tools.semantic_width)

    @property
    def published(self) -> bool:
        return self._settings.ranking != "coverage"

    def update(self, batch: Batch) -> None:
        batch = batch.take(np.flatnonzero(self._admit(batch) & is_notable_copy(batch.copies)))
        if not len(batch):
            return
        points = self._points(batch)
        if (wanted := self._settings.initial_posts - self._totals[CLUSTERED]) > 0:
            first, points = points.take(slice(wanted)), points.take(slice(wanted, None))
            self.clusters.absorb(first, self._settings)
            self._initial = self._initial.join(first)
            if len(first.seqs) == wanted:
                self._seed()
        self.clusters.absorb(points, self._settings)
        self._totals[CLUSTERED] += len(batch)

    def evict(self, batch: Batch) -> None:
        self.clusters.seqs[np.isin(self.clusters.seqs, batch.seqs)] = VACANT
        self._initial = self._initial.take(~np.isin(self._initial.seqs, batch.seqs))
        situational = batch.labels.situational >= SITUATIONAL_THRESHOLD
        self._counts.discount(batch.tokens, situational & is_notable_copy(batch.copies))

    def kept(self) -> list[int]:
        return sorted(self._topics())

    def shortlist(self) -> list[int]:
        """The clusters take turns, each giving its post of the highest priority. A published ranking reads all."""
        if self.published:
            return self.kept()
        held = self.clusters.seqs
        order = np.argsort(np.where(held == VACANT, np.inf, -self.clusters.priorities), axis=1, kind="stable")
        seqs = np.take_along_axis(held, order, axis=1).T.ravel()
        return sorted(seqs[seqs != VACANT][:SHORTLIST].tolist())

    def rank(self, docs: Sequence[Doc]) -> Ranking:
        """A post that no cluster kept goes with the one whose centre is nearest in meaning."""
        topics, clusters = self._topics(), self.clusters
        if strays := [doc for doc in docs if doc.post.seq not in topics]:
            centres = clusters.sums[DIMENSIONS:] / np.sqrt(np.maximum(clusters.gram[1].diagonal(), 1e-12))
            meanings = self._tools.encoder.embed(tokenize([doc.post.text for doc in strays], strays[0].language))
            nearest = np.where(clusters.sizes > 0, (meanings @ centres).round(3), -2).argmax(axis=1)
            topics |= zip((doc.post.seq for doc in strays), clusters.ids[nearest].tolist(), strict=True)
        placed = np.array([topics[doc.post.seq] for doc in docs])
        return Summarizer(self._settings, self._tools, self._counts, docs, placed).ranking()

    def state(self) -> State:
        named = {"clusters": self.clusters._asdict(), "initial": self._initial._asdict()}
        arrays = {f"{part}.{name}": array for part, fields in named.items() for name, array in fields.items()}
        return arrays | self._counts.state() | {"posts": self._totals}

    def restore(self, state: State) -> None:
        self._counts.restore(state)
        self._totals[:] = state["posts"]
        self.clusters = Clusters._make(state[f"clusters.{name}"] for name in Clusters._fields)
        self._initial = Points._make(state[f"initial.{name}"] for name in Points._fields)

    def _admit(self, batch: Batch) -> Mask:
        situational = batch.labels.situational >= SITUATIONAL_THRESHOLD
        seen = self._totals[SEEN] + np.arange(1, len(batch) + 1)
        hot = self._totals[SITUATIONAL] + situational.cumsum() < HOT_EVENT_SHARE * seen
        self._totals[SEEN] += len(batch)
        self._totals[SITUATIONAL] += np.count_nonzero(situational)
        return np.asarray(situational | hot & self._settings.hot_events & (batch.labels.category != Category.SYMPATHY))

    def _points(self, batch: Batch) -> Points:
        idf, echo = self._counts.add_and_measure(batch.tokens)
        views, tfidf = views_of(batch.tokens, idf, self._tools.encoder.embed(batch.tokens))
        worth = (1 + echo) * (0.05 + batch.labels.situational) * (1 + batch.labels.urgency)
        recency = AGEING * (self._totals[CLUSTERED] + np.arange(len(batch)))
        return Points(views, tfidf, (np.log(worth) + recency).astype(np.float32), batch.seqs, batch.tokens.fingerprints)

    def _seed(self) -> None:
        points, before = self._initial, self._topics()
        self._initial = Points.empty(self._tools.semantic_width)
        if len(points.seqs) < 2:
            return
        self.clusters = Clusters.empty(self._settings, self._tools.semantic_width)
        placed = seed_clusters(points, self._settings)
        self.clusters.absorb(points.take(placed >= 0), self._settings, placed[placed >= 0])
        self.clusters.absorb(points.take(placed < 0), self._settings)
        self.clusters.tally[:] = 0  # Table 15 counts from here.
        self._inherit_ids(before)

    def _inherit_ids(self, before: dict[int, int]) -> None:
        """Give each former topic's id to the new cluster that took most of its posts."""
        ids, slots = self.clusters.ids, enumerate(self.clusters.seqs.tolist())
        moves = Counter((before[seq], slot) for slot, members in slots for seq in members if seq in before)
        heirs: dict[int, int] = {}
        for (topic, slot), _ in moves.most_common():
            if slot not in heirs and topic not in heirs.values():
                heirs[slot] = topic
        for slot in np.flatnonzero(self.clusters.sizes).tolist():
            if slot not in heirs:
                unused = (seq for seq in self.clusters.seqs[slot].tolist() if seq not in {*before.values(), VACANT})
                heirs[slot] = next(unused, -1 - slot)
            ids[slot] = heirs[slot]

    def _topics(self) -> dict[int, int]:
        slots, members = np.nonzero(self.clusters.seqs != VACANT)
        return dict(zip(self.clusters.seqs[slots, members].tolist(), self.clusters.ids[slots].tolist(), strict=True))
