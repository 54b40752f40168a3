"""A summary's lines, from the posts that each language's method holds and those behind the current facts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from crisiswire_engine.claims import supporters
from crisiswire_engine.lane import Lane
from crisiswire_engine.pipeline import Budget, Line, Ranking
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Item
from crisiswire_engine.report.choosing import Chooser
from crisiswire_engine.report.editor import Editor
from crisiswire_engine.report.evidence import Evidence
from crisiswire_engine.report.merit import is_disaster
from crisiswire_engine.report.sections import section_of
from crisiswire_engine.selection import Draft

MOST_WORDINGS = 50


def choose_items(
    lanes: Mapping[str, Lane], docs: Sequence[Doc], budget: Budget, editor: Editor, evidence: Evidence
) -> list[Item]:
    """Two languages share the budget by their share of posts, with at least one line each."""
    draft = Draft(budget)
    offers = {
        code: _lines(lane, written, editor, draft, disaster=is_disaster(docs))
        for code, lane in sorted(lanes.items(), key=lambda each: (-each[1].posts, each[0]))
        if (written := _candidates(lane, [doc for doc in docs if doc.post.language == code]))
    }
    taken, placed = dict.fromkeys(offers, 0), []
    while offers and not draft.full:
        code = min(offers, key=lambda code: taken[code] / max(lanes[code].posts, 1))
        if line := next(offers[code], None):
            taken[code] += 1
            placed.append((taken[code] / max(lanes[code].posts, 1), line))
        else:
            del offers[code]
    return [_item(line, docs, editor, evidence) for _, line in sorted(placed, key=lambda each: each[0])]


def _candidates(lane: Lane, docs: list[Doc]) -> list[Doc]:
    kept = set(lane.pipeline.kept()) if lane.pipeline.published else None
    return docs if kept is None else [doc for doc in docs if doc.post.seq in kept]


def _lines(lane: Lane, docs: list[Doc], editor: Editor, draft: Draft, *, disaster: bool) -> Iterator[Line]:
    ranking = lane.pipeline.rank(docs)
    chosen = (
        Chooser(docs, ranking, editor, draft, disaster=disaster)
        if ranking.turns is None
        else _in_turn(docs, ranking, editor, draft)
    )
    for line in chosen:
        topic_id, topic_words = ranking.topic(docs.index(line.source))
        yield replace(line, topic_id=topic_id, topic_words=topic_words)


def _in_turn(docs: list[Doc], ranking: Ranking, editor: Editor, draft: Draft) -> Iterator[Line]:
    for index in ranking.turns or ():
        doc = docs[index]
        line = draft.could_take(doc) and editor.wanted(doc) and ranking.write(index, doc, draft.words_left)
        if line and draft.offer(line):
            yield line


def _item(line: Line, docs: Sequence[Doc], editor: Editor, evidence: Evidence) -> Item:
    source, event = line.source, editor.event(line.source)
    agreeing = supporters(source, docs)[:MOST_WORDINGS]
    said = evidence.statement([source, *line.borrowed, *agreeing], line.text)
    return Item(line, said, event.id if event else "", section_of(editor.part(source)))
