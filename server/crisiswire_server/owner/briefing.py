"""Putting a summary together from a stream's state, whether live or replayed."""

from collections.abc import Sequence
from dataclasses import dataclass

from crisiswire.v1.summary_pb2 import GetSummaryRequest, Summary
from crisiswire_engine.briefing import FigureReport, Marks
from crisiswire_engine.claims import Claim
from crisiswire_engine.labels import Verdict
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.sources import Archive, Source
from crisiswire_engine.stream import StreamState
from crisiswire_server.owner.messages import figure_message, item_message, need_message
from crisiswire_server.storage.log import Totals

DEFAULT_ITEMS = 20
DEFAULT_NEEDS = 20


@dataclass(frozen=True)
class Standing:
    """Where a stream stood at one moment: what a summary is judged against."""

    totals: Totals
    marks: Marks
    figures: FigureReport
    told: Sequence[Claim] = ()
    """What the reader already knows."""

    def believed(self, sources: list[Source]) -> list[Source]:
        return [source for source in sources if self.marks.verdict(source) != Verdict.FALSE]

    def fit_to_show(self, sources: list[Source]) -> list[Source]:
        current = self.figures.not_superseded(self.believed(sources))
        return [source for source in current if not (self.told and source.claim.supporters(self.told))]


def compose(request: GetSummaryRequest, state: StreamState, archive: Archive, standing: Standing) -> Summary:
    budget = Budget(request.max_items or (0 if request.max_words else DEFAULT_ITEMS), request.max_words)
    marks, totals = standing.marks, standing.totals
    needs = state.needs.report(archive, marks, request.max_needs or DEFAULT_NEEDS)
    return Summary(
        stream=request.stream,
        items=[item_message(item, marks) for item in state.summarize(archive, standing.fit_to_show, budget)],
        figures=[figure_message(figure, request.since) for figure in standing.figures.figures],
        needs=[need_message(need, marks) for need in needs.needs],
        need_count=needs.total,
        post_count=totals.posts,
        situational_count=totals.situational,
        unreadable_count=totals.unreadable,
        cursor=totals.next_seq + 1,
    )


def first_new_seq(request: GetSummaryRequest) -> int:
    """A cursor is one more than the next sequence number, so that an empty stream's is not "unset"."""
    return max(request.since - 1, 0)
