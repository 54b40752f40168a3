"""Briefings against a reference: are the figures right, the calls found, and the lines worth reading?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import batched, takewhile
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from crisiswire_engine.evaluation.feed import Feed
from crisiswire_engine.labels import Tag
from crisiswire_engine.memory import Post
from crisiswire_engine.report.briefing import DEFAULT_ITEMS, Figure, Query
from crisiswire_engine.settings import Settings

KINDS = {tag: tag.name.lower() for tag in (Tag.DEAD, Tag.INJURED, Tag.MISSING, Tag.TRAPPED, Tag.EVACUATED)}
MIXED_AT_ONCE = 4
MIXED_START, MIXED_SECONDS = 1_772_323_200, 3 * 86_400
"""Mixed events share the first three days of March 2026."""

Number = Annotated[int, Meta(ge=0)]


class Count(Struct, frozen=True, forbid_unknown_fields=True):
    right: tuple[tuple[Number, Number], ...] = ()
    required: bool = False


class Point(Struct, forbid_unknown_fields=True):
    upto: Number
    dead: Count = Count()
    injured: Count = Count()
    missing: Count = Count()
    trapped: Count = Count()
    evacuated: Count = Count()


class Fact(Struct, forbid_unknown_fields=True):
    grade: Literal[1, 2]
    posts: Annotated[list[int], Meta(min_length=1)]
    gist: str = ""
    overtaken_at: Number | None = None


class Reference(Struct, forbid_unknown_fields=True):
    """Posts go by the numbers of their wordings. A part that is left out is not scored."""

    facts: list[Fact] = []
    figures: list[Point] = []
    calls: list[int] | None = None
    unsure_calls: list[int] = []


@dataclass(frozen=True)
class Labelled:
    feed: Feed
    wordings: dict[str, int]
    """By the post's id, in the order of the feed."""
    reference: Reference


class Judgement(NamedTuple):
    event: str
    part: str
    upto: int
    verdict: str
    subject: str


class Worth(NamedTuple):
    event: str
    share: float
    """What the lines at one point gain, over what the best choice of lines does."""


class Officer:
    """Reads lines one after another, knowing the facts up to a point."""

    def __init__(self, facts: Sequence[Fact], upto: int) -> None:
        self._grades, self._told = [fact.grade for fact in facts], set[int]()
        self._stale = {at for at, fact in enumerate(facts) if fact.overtaken_at in range(upto + 1)}
        self._stated: dict[int, set[int]] = defaultdict(set)
        for at, fact in enumerate(facts):
            for wording in filter(upto.__ge__, fact.posts):
                self._stated[wording].add(at)

    def read(self, wording: int, least_grade: int = 1) -> tuple[str, int]:
        stated = self._stated.get(wording, set())
        if stated & self._stale:
            return "stale", 0
        if (grade := max((self._grades[at] for at in stated - self._told), default=0)) < least_grade:
            return "repeated" if stated else "noise", 0
        self._told |= stated
        return "useful", grade

    def best_gain(self) -> int:
        """Major facts first, and from the wordings that state fewest others, so as to leave those their own lines."""
        plainest = sorted(self._stated, key=lambda wording: len(self._stated[wording]))
        gains = (self.read(wording, grade)[1] for grade in (2, 1) for wording in plainest)
        return sum(list(filter(None, gains))[:DEFAULT_ITEMS])


def judge(event: Labelled, settings: Settings) -> Iterator[Judgement | Worth]:
    """Figures and lines at each point of the reference, or with no points at the end; calls at the end."""
    feed, wordings, reference = event.feed, event.wordings, event.reference
    last = max(wordings.values())
    points = reference.figures or [Point(last)]
    counts = [len(list(takewhile(point.upto.__ge__, wordings.values()))) for point in points]
    streams = feed.play(settings, [*counts, len(feed.posts)])
    for point in points:
        briefing = next(streams).briefing(Query())
        for tag, kind in KINDS.items() if reference.figures else ():
            shown = next((figure for figure in briefing.figures if figure.kind == tag), None)
            if judged := _figure(shown, getattr(point, kind), kind):
                yield Judgement(feed.name, "figures", point.upto, *judged)
        officer, gained = Officer(reference.facts, point.upto), 0
        for item in briefing.items if reference.facts else ():
            verdict, grade = officer.read(wordings[item.statement.docs[0].post.id])
            gained += grade
            yield Judgement(feed.name, "lines", point.upto, verdict, item.line.text)
        if best := Officer(reference.facts, point.upto).best_gain():
            yield Worth(feed.name, gained / best)
    if reference.calls is not None:
        needs = next(streams).briefing(Query(needs=len(feed.posts))).needs
        listed, real = {wordings[each] for need in needs for each in need.post_ids}, set(reference.calls)
        texts = {wordings[post.id]: post.text for post in reversed(feed.posts)}
        for wording in sorted((listed | real).difference(reference.unsure_calls)):
            verdict = "missed" if wording not in listed else "found" if wording in real else "false"
            yield Judgement(feed.name, "calls", last, verdict, f"{wording}: {texts.get(wording, '')}")


def judge_mixed(events: Sequence[Labelled], settings: Settings) -> Iterator[Judgement]:
    """The last death toll of each event, with others in its stream. The events are of one language."""
    deadly = [each for each in events if each.reference.figures and each.reference.figures[-1].dead.required]
    timed = [(each, posts) for each in deadly if (posts := _moved(each))]
    for group in (group for group in batched(timed, MIXED_AT_ONCE, strict=False) if len(group) > 1):
        mixed = sorted((post for _, posts in group for post in posts), key=lambda post: post.time or 0)
        (stream,) = replace(group[0][0].feed, posts=mixed).play(settings, [len(mixed)])
        reports = sorted(stream.briefing(Query()).reports, key=lambda report: -report.posts)
        tolls = [figure for report in reports for figure in report.figures if figure.kind == Tag.DEAD]
        for event, posts in group:
            ids, point = {post.id for post in posts}, event.reference.figures[-1]
            shown = next((toll for toll in tolls if toll.value and toll.statement.docs[0].post.id in ids), None)
            if judged := _figure(shown, point.dead, "dead"):
                yield Judgement(event.feed.name, "mixed", point.upto, *judged)


def _figure(shown: Figure | None, wanted: Count, kind: str) -> tuple[str, str] | None:
    ranges = " or ".join(f"{low:,} to {high:,}" for low, high in wanted.right) or "none"
    if not shown or not shown.value:
        return ("absent", f"{kind}; right is {ranges}") if wanted.required else None
    right = any(low <= shown.value <= high for low, high in wanted.right)
    return "right" if right else "wrong", f"{shown.value:,} {kind}; right is {ranges}"


def _moved(event: Labelled) -> list[Post]:
    """The posts up to the last point, stretched over the shared days. Nothing unless each has a time of its own."""
    upto = event.reference.figures[-1].upto
    posts = list(takewhile(lambda post: event.wordings[post.id] <= upto, event.feed.posts))
    times = [post.time for post in posts if post.time is not None]
    if len(times) < len(posts) or len(set(times)) < 2:
        return []
    first, span = min(times), max(times) - min(times)
    seconds = (MIXED_START + (time - first) * MIXED_SECONDS // span for time in times)
    return [
        post._replace(id=f"{event.feed.name}/{post.id}", time=second * 1_000_000)
        for post, second in zip(posts, seconds, strict=True)
    ]
