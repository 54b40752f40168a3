"""What a stream remembers of the summaries that it gave."""

from collections.abc import Sequence

from crisiswire.v1.summary_pb2 import GetSummaryRequest, Summary

REMEMBERED_SUMMARIES = 8
REMEMBERED_GROUPS = 5000


class Summaries:
    def __init__(self) -> None:
        self._current: dict[bytes, Summary] = {}
        self._groups: dict[str, Sequence[str]] = {}
        self.any_given = False

    def current(self, request: GetSummaryRequest) -> Summary | None:
        return self._current.get(request.SerializeToString())

    def keep(self, request: GetSummaryRequest, summary: Summary) -> None:
        if len(self._current) >= REMEMBERED_SUMMARIES:
            del self._current[next(iter(self._current))]
        self._current[request.SerializeToString()] = summary

    def outdate(self) -> None:
        self._current.clear()

    def note_groups(self, summary: Summary) -> None:
        self.any_given, groups = True, dict[str, list[str]]()
        for ids in (each.post_ids for merged in (summary.needs, summary.items) for each in merged):
            if len(ids) > 1:
                groups.setdefault(ids[0], []).extend(ids[1:])
        for first, others in groups.items():
            self._groups.pop(first, None)
            self._groups[first] = others
        for first in list(self._groups)[:-REMEMBERED_GROUPS]:
            del self._groups[first]

    def shown_with(self, post_id: str) -> Sequence[str]:
        """The other wordings of the line or call that was last shown under this post."""
        return self._groups.get(post_id, ())
