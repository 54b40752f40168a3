"""Answers that live state cannot give: a filtered summary, the past, a timeline.

The matching posts are replayed through fresh lanes. If there are too many, a sample is.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crisiswire.v1.summary_pb2 import Figure, GetTimelineResponse, Summary, TimelineEntry
from crisiswire_engine.kernel import Ints
from crisiswire_engine.lane import Lanes
from crisiswire_engine.models import Models
from crisiswire_engine.settings import Settings
from crisiswire_server.owner.replay import replay
from crisiswire_server.owner.scan import Matches, Query, Top, scan
from crisiswire_server.storage.log import LogView

SPREAD_POSTS = 3000
URGENT_POSTS = 500
DEFAULT_TOPICS = 30
GOLDEN_RATIO = (5**0.5 - 1) / 2


def _lottery(matches: Matches) -> NDArray[np.float64]:
    """An even draw over posts, so a wording is drawn as often as it was posted, that favours situational ones."""
    return np.asarray((matches.column("situational") + 0.1) / (matches.seqs * GOLDEN_RATIO % 1 + 1e-9))


@dataclass(frozen=True)
class Review:
    view: LogView
    settings: Settings
    models: Models

    def lanes(self, query: Query) -> tuple[Lanes, int, bool]:
        """With how many posts match, and whether only a sample of them was read."""
        (seqs, matched), lanes = self._sample(query), Lanes(self.settings, self.models)
        for posts in replay(self.view, self._first_said(seqs, query).tolist()):
            lanes.add(posts)
        return lanes, matched, matched > len(seqs)

    def _sample(self, query: Query) -> tuple[Ints, int]:
        spread, urgent = Top(SPREAD_POSTS, _lottery), Top(URGENT_POSTS, lambda matches: matches.column("urgency"))
        matched = 0
        for matches in scan(self.view, query):
            spread.offer(matches)
            urgent.offer(matches)
            matched += int(np.count_nonzero(matches.found))
        return np.union1d(spread.seqs, urgent.seqs), matched

    def _first_said(self, seqs: Ints, query: Query) -> Ints:
        """Less the copies of what had been posted before the query's first post."""
        if not query.seqs.start or not len(seqs):
            return seqs
        fingerprints = np.array([post.fingerprint for post in self.view.posts(seqs.tolist())], np.uint64)
        new = np.ones(len(seqs), np.bool_)
        for matches in scan(self.view, Query(seqs=range(query.seqs.start), fingerprints=fingerprints)):
            new &= ~np.isin(fingerprints, matches.column("fingerprint"))
        return seqs[new]


def timeline(summary: Summary, query: Query) -> GetTimelineResponse:
    entries = [TimelineEntry(time=item.create_time, topic=item) for item in summary.items]
    for figure in summary.figures:
        for step in figure.history:
            if query.start <= step.create_time.ToMicroseconds() < query.end:
                then = Figure(kind=figure.kind, value=step.value, qualifier=step.qualifier, post_ids=[step.post_id])
                entries.append(TimelineEntry(time=step.create_time, figure=then))
    return GetTimelineResponse(entries=sorted(entries, key=lambda entry: entry.time.ToMicroseconds()))
