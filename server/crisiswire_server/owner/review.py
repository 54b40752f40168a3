"""Lines that live state cannot give: those of a filtered summary, of the past, or of a timeline.

The matching posts are replayed through fresh lanes. If there are too many, a sample is.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.archive import read_docs
from crisiswire_engine.kernel import Ints
from crisiswire_engine.lane import Lanes
from crisiswire_engine.models import Models
from crisiswire_engine.posts import Doc
from crisiswire_engine.settings import Settings
from crisiswire_server.owner.region import Region
from crisiswire_server.owner.replay import replay
from crisiswire_server.owner.scan import Matches, Query, Top, scan
from crisiswire_server.storage.log import LogView

ALL_READ = 3000
SPREAD_POSTS, LATEST_POSTS, URGENT_POSTS = 700, 200, 100
STRETCH_POSTS, STRETCHES = 128, 100
PROBES, PROBED_NAMES = 8, 200
GOLDEN_RATIO = (5**0.5 - 1) / 2


def _spread(seqs: Ints, size: int) -> Ints:
    return seqs[:: -(-len(seqs) // size) or 1]


class Reviewed(NamedTuple):
    lanes: Lanes
    docs: list[Doc]
    """The posts that the lanes hold, read here so that the stream need not wait for it."""
    matches: Ints
    """With a region, those of the shortlist that were read and passed."""
    unread: Ints
    """The rest of that shortlist."""
    matched: int
    sampled: bool


@dataclass(frozen=True)
class Review:
    view: LogView
    settings: Settings
    models: Models

    def of(self, query: Query) -> Reviewed:
        (seqs, matches), lanes = self._sample(query), Lanes(self.settings, self.models)
        matched, sampled, unread, docs = len(matches), len(matches) > len(seqs), matches[:0], {}
        if query.region:
            likely = self._likely(matches, query.region) if sampled else matches
            seqs = np.union1d(_spread(likely, SPREAD_POSTS), likely[-LATEST_POSTS:]) if sampled else seqs
            docs = self._admitted(seqs, query.region)
            matched, unread = round(len(likely) * len(docs) / max(len(seqs), 1)), matches[~np.isin(matches, seqs)]
            matches = seqs = np.array(sorted(docs), np.int64)
        for posts in replay(self.view, self._first_said(seqs, query).tolist()):
            lanes.add(posts)
        kept = {seq for lane in lanes.by_language.values() for seq in lane.pipeline.kept()}
        held = [docs[seq] for seq in kept] if docs else read_docs(self.view.posts(kept), self.models)
        return Reviewed(lanes, held, matches, unread, matched, sampled)

    def _admitted(self, seqs: Ints, region: Region) -> dict[int, Doc]:
        docs = read_docs(self.view.posts(seqs.tolist()), self.models)
        return {doc.post.seq: doc for doc in docs if region.admits(doc)}

    def _likely(self, shortlist: Ints, region: Region) -> Ints:
        """Many a village is named like a common word. A frequent name stays only if some of its posts pass."""
        names = region.names[shortlist]
        kinds, counts = np.unique(names, return_counts=True)
        frequent = kinds[counts >= max(PROBES * 3, len(shortlist) / PROBED_NAMES)]
        probes = [_spread(shortlist[names == name], PROBES) for name in frequent]
        passed = list(self._admitted(np.concatenate([shortlist[:0], *probes]), region))
        return shortlist[~np.isin(names, np.setdiff1d(frequent, region.names[passed]))]

    def _sample(self, query: Query) -> tuple[Ints, Ints]:
        """The matches to read, and all of them."""
        share = STRETCHES * STRETCH_POSTS / max(len(query.seqs), 1)

        def lottery(matches: Matches) -> NDArray[np.float64]:
            """An even draw that favours situational posts, and some stretches, which are far quicker to fetch."""
            favour = np.where(matches.seqs // STRETCH_POSTS * GOLDEN_RATIO % 1 < share, 1000, 1)
            return np.asarray(favour * (matches.column("situational") + 0.1) / (matches.seqs * GOLDEN_RATIO % 1 + 1e-9))

        draws = (
            Top(SPREAD_POSTS, lottery),
            Top(LATEST_POSTS, lambda matches: matches.column("time")),
            Top(URGENT_POSTS, lambda matches: matches.column("urgency")),
        )
        parts = [np.zeros(0, np.int64)]
        for matches in scan(self.view, query):
            parts.append(matches.seqs)
            for draw in draws:
                draw.offer(matches)
        every = np.concatenate(parts)
        return every if len(every) <= ALL_READ else np.unique(np.concatenate([draw.seqs for draw in draws])), every

    def _first_said(self, seqs: Ints, query: Query) -> Ints:
        """Less the copies of what had been posted before the query's first post."""
        if not query.seqs.start or not len(seqs):
            return seqs
        fingerprints = np.array([post.fingerprint for post in self.view.posts(seqs.tolist())], np.uint64)
        new = np.ones(len(seqs), np.bool_)
        for matches in scan(self.view, Query(seqs=range(query.seqs.start), fingerprints=fingerprints)):
            new &= ~np.isin(fingerprints, matches.column("fingerprint"))
        return seqs[new]
