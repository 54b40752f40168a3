"""Systems side by side: their summaries at each breakpoint, scored against people's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from crisiswire_engine.evaluation.feed import Feed
from crisiswire_engine.evaluation.rouge import Passage, Scores, mean_scores, one_against_the_others, rouge, word_count
from crisiswire_engine.evaluation.yardsticks import cowts, random_posts
from crisiswire_engine.lang import CHINESE
from crisiswire_engine.models import Models
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.report.briefing import Query
from crisiswire_engine.settings import Settings

RANDOM, COWTS, HUMAN = "random posts", "COWTS-style", "one human against the others"
DRAWS = 10

Lines = Sequence[str]


@dataclass(frozen=True)
class Result:
    scores: Scores
    words: float
    lines: Lines
    """For random posts, the first draw. For people, nothing."""


@dataclass(frozen=True)
class Case:
    """One event at one breakpoint."""

    name: str
    posts: int
    references: int
    budget: Budget
    results: dict[str, Result]


def budget_like(references: Sequence[Lines], language: str) -> Budget:
    """The references' mean length: in words for English, and in lines for Chinese, as TASA gives a line a topic."""
    if language == CHINESE.code:
        return Budget(items=round(fmean(map(len, references))))
    return Budget(words=max(int(fmean(map(word_count, references))), 1))


def summaries(
    feed: Feed, settings: Settings, budgets: Mapping[int, Budget], models: Models | None = None
) -> Iterator[Lines]:
    """What a server prints after each of these rising numbers of posts."""
    for budget, stream in zip(budgets.values(), feed.play(settings, budgets, models), strict=True):
        yield [item.line.text for item in stream.briefing(Query(budget)).items]


def compare(
    feed: Feed,
    references: Mapping[int, Sequence[Lines]],
    systems: Iterable[tuple[str, Settings, Models]],
    budget: Budget | None = None,
    seed: int = 0,
) -> Iterator[Case]:
    """`references` are people's summaries, by the posts that they had seen. COWTS, chance and people join `systems`."""
    budgets = {count: budget or budget_like(references[count], feed.main_language()) for count in sorted(references)}
    written = {name: list(summaries(feed, settings, budgets, models)) for name, settings, models in systems}
    for at, (count, limit) in enumerate(budgets.items()):
        people, posts = list(map(Passage, references[count])), feed.stored[:count]
        tries = {name: [each[at]] for name, each in written.items()}
        tries[COWTS] = [cowts(posts, limit, feed.models)]
        tries[RANDOM] = [random_posts(posts, limit, feed.models, seed * DRAWS + draw) for draw in range(DRAWS)]
        results = {
            name: Result(
                mean_scores([rouge(Passage(one), people) for one in each]), fmean(map(word_count, each)), each[0]
            )
            for name, each in tries.items()
        }
        if len(people) > 1:
            results[HUMAN] = Result(one_against_the_others(people), fmean(map(word_count, references[count])), [])
        yield Case(feed.name_at(count), count, len(people), limit, results)


def overall(cases: Sequence[Case]) -> dict[str, Result]:
    """Each case counts once. People have a mean only if every case has several references."""
    return {
        name: Result(
            mean_scores([case.results[name].scores for case in cases]),
            fmean(case.results[name].words for case in cases),
            [],
        )
        for name in cases[0].results
        if all(name in case.results for case in cases)
    }
