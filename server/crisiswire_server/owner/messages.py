"""The engine's results as the API's messages. The engine's enums have the API's numbers."""

from typing import Any

from crisiswire.v1 import post_pb2, summary_pb2
from crisiswire_engine.briefing import Figure, FigureStep, Marks, Need
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD
from crisiswire_engine.lane import Item
from crisiswire_engine.lang import NUMBER_OF
from crisiswire_engine.posts import StoredPost
from crisiswire_engine.sources import Source
from crisiswire_server.clock import to_timestamp

LONGEST_QUOTE = 2000
"""Characters of a post that a figure or a need quotes, which keeps a summary within a message's limit."""


def item_message(item: Item, marks: Marks) -> summary_pb2.SummaryItem:
    line, post = item.line, item.line.source.post
    return summary_pb2.SummaryItem(
        text=line.text,
        post_ids=[source.post.id for source in item.sources],
        create_time=to_timestamp(post.time),
        post_count=item.posts,
        author_count=item.authors,
        topic_id=line.topic_id,
        topic_words=line.topic_words,
        edited=line.edited,
        original_text=post.text,
        **_labels(post),
        **_mark(line.source, marks),
    )


def figure_message(figure: Figure, since: int) -> summary_pb2.Figure:
    source = figure.sources[0]
    message = step_message(figure, FigureStep(figure.value, figure.qualifier, source))
    message.post_ids.extend(other.post.id for other in figure.sources[1:])
    message.post_count, message.author_count = figure.posts, figure.authors
    message.conflicting, message.verdict = figure.conflicting, _number(figure.verdict)
    message.changed = 0 < since <= (figure.history[-1].source if figure.history else source).post.seq + 1
    for step in figure.history:
        time = to_timestamp(step.source.post.time)
        message.history.add(value=step.value, qualifier=step.qualifier, create_time=time, post_id=step.source.post.id)
    return message


def step_message(figure: Figure, step: FigureStep) -> summary_pb2.Figure:
    return summary_pb2.Figure(
        kind=_number(figure.kind),
        value=step.value,
        qualifier=step.qualifier,
        post_ids=[step.source.post.id],
        text=_quote(step.source),
        create_time=to_timestamp(step.source.post.time),
    )


def need_message(need: Need, marks: Marks) -> summary_pb2.Need:
    source = need.sources[0]
    return summary_pb2.Need(
        kinds=[_number(kind) for kind in need.kinds],
        text=_quote(source),
        post_ids=[each.post.id for each in need.sources],
        create_time=to_timestamp(source.post.time),
        place=need.place,
        contacts=need.contacts,
        urgency=need.urgency,
        post_count=need.posts,
        author_count=need.authors,
        **next(filter(None, (_mark(each, marks) for each in need.sources)), {}),
    )


def post_message(post: StoredPost, source: Source | None, marks: Marks) -> post_pb2.StoredPost:
    return post_pb2.StoredPost(
        post=post_pb2.Post(
            id=post.id,
            text=post.text,
            author=post.author,
            create_time=to_timestamp(post.time),
            link=post.link,
            point=post.point and post_pb2.Point(latitude=post.point[0], longitude=post.point[1]),
        ),
        situational=post.situational >= SITUATIONAL_THRESHOLD,
        situational_score=post.situational,
        urgency=post.urgency,
        model=post.model,
        **_labels(post),
        **(_mark(source, marks) if source else {}),
    )


def _quote(source: Source) -> str:
    text = source.language.tidy(source.cleaned)
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE].rstrip("0123456789,.") + "…"


def _labels(post: StoredPost) -> dict[str, Any]:
    return {"category": post.category, "language": NUMBER_OF.get(post.language, 0)}


def _mark(source: Source, marks: Marks) -> dict[str, Any]:
    mark = marks.find(source)
    return {"verdict": mark.verdict, "mark_id": mark.id} if mark else {}


def _number(member: int) -> Any:
    return int(member)
