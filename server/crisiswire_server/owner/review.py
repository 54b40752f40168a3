"""Answers that live state cannot give: a filtered summary, the past, a timeline.

The matching posts are replayed through a fresh state of the same engine. If there are too many, a sample is.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from crisiswire.v1.summary_pb2 import GetSummaryRequest, GetTimelineRequest, GetTimelineResponse, Summary, TimelineEntry
from crisiswire_engine.briefing import FigureReport
from crisiswire_engine.kernel import Ints
from crisiswire_engine.labels import Category
from crisiswire_engine.models import Models
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.settings import Settings
from crisiswire_engine.sources import Archive
from crisiswire_engine.stream import StreamState
from crisiswire_server.clock import to_timestamp
from crisiswire_server.owner.briefing import Standing, compose, first_new_seq
from crisiswire_server.owner.messages import item_message, step_message
from crisiswire_server.owner.replay import replay
from crisiswire_server.owner.scan import LATEST, Matches, Query, Top, scan
from crisiswire_server.storage.log import LogView

SPREAD_POSTS = 3000
URGENT_POSTS = 500
TOLL_POSTS = 1000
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
    standing: Standing

    def summary(self, request: GetSummaryRequest) -> Summary:
        query = replace(Query.of(request.filter), seqs=range(first_new_seq(request), self.standing.totals.next_seq))
        seqs, matched = self._sample(query)
        archive = Archive(self.view.posts)
        standing = replace(self.standing, figures=self._figures_at(query.end, archive))
        summary = compose(request, self._replayed(self._first_said(seqs, query)), archive, standing)
        summary.matched_count, summary.sampled = matched, matched > len(seqs)
        return summary

    def timeline(self, request: GetTimelineRequest) -> GetTimelineResponse:
        query, archive = Query.of(request.filter), Archive(self.view.posts)
        state = self._replayed(self._sample(query)[0])
        entries = []
        for item in state.summarize(archive, self.standing.believed, Budget(request.max_topics or DEFAULT_TOPICS)):
            first = min(source.post.time for source in item.sources if source not in item.line.borrowed)
            entries.append(TimelineEntry(time=to_timestamp(first), topic=item_message(item, self.standing.marks)))
        entries += [
            TimelineEntry(time=to_timestamp(step.source.post.time), figure=step_message(figure, step))
            for figure in self.standing.figures.figures
            for step in figure.history
            if query.start <= step.source.post.time < query.end
        ]
        return GetTimelineResponse(entries=sorted(entries, key=lambda entry: entry.time.ToMicroseconds()))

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

    def _figures_at(self, end: int, archive: Archive) -> FigureReport:
        """From the last posts before `end`, whatever the filter: a part's toll must not pass for the whole's."""
        if end == LATEST:
            return self.standing.figures
        latest = Top(TOLL_POSTS // 2, lambda matches: matches.column("time"))
        on_people = Top(TOLL_POSTS, lambda matches: matches.column("time"))
        for matches in scan(self.view, Query(end=end)):
            latest.offer(matches)
            about_people = matches.found & (matches.record.rows["category"] == Category.AFFECTED_PEOPLE)
            on_people.offer(replace(matches, found=about_people))
        return self._replayed(np.union1d(latest.seqs, on_people.seqs)).figures.report(archive, self.standing.marks)

    def _replayed(self, seqs: Ints) -> StreamState:
        state = StreamState(self.settings, self.models)
        for posts in replay(self.view, seqs.tolist()):
            state.update(*posts)
        return state
