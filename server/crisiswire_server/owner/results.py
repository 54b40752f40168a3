"""The responses to a run of ingest requests."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

from crisiswire.v1.ingest_pb2 import OUTCOME_REJECTED, OUTCOME_STORED, ClassifyAndIngestResponse, PostResult
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD
from crisiswire_engine.reading import Reading
from crisiswire_server.owner.intake import unreadable_reasons


class Ingested(NamedTuple):
    responses: list[ClassifyAndIngestResponse]
    stored: int
    already_stored: int
    rejected: int


def responses(
    sizes: Sequence[int], stored_ids: list[str], texts: Sequence[str], reading: Reading, others: dict[int, PostResult]
) -> Ingested:
    """`others` holds, by position among all the posts, the results of those that were not stored."""
    labels = reading.labels
    columns = labels.situational, labels.category, labels.urgency, reading.languages
    stored: Any = zip(stored_ids, *(column.tolist() for column in columns), strict=True)
    reasons = iter(unreadable_reasons([texts[post] for post in (reading.languages == 0).nonzero()[0].tolist()]))
    answers, start = [], 0
    for size in sizes:
        answers.append(response := ClassifyAndIngestResponse())
        add = response.results.add
        for other in map(others.get, range(start, start + size)) if others else repeat(None, size):
            if other is not None:
                response.results.append(other)
                continue
            post_id, score, category, urgency, language = next(stored)
            result = add()
            result.post_id, result.outcome, result.category = post_id, OUTCOME_STORED, category
            result.situational, result.situational_score = score >= SITUATIONAL_THRESHOLD, score
            result.urgency = urgency
            if not language:
                result.reason = next(reasons)
        start += size
    rejected = sum(result.outcome == OUTCOME_REJECTED for result in others.values())
    return Ingested(answers, len(stored_ids), len(others) - rejected, rejected)
