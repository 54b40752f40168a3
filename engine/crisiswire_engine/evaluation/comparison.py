"""Systems side by side: their summaries at each breakpoint, scored against people's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from crisiswire_engine.evaluation.recording import Recording
from crisiswire_engine.evaluation.rouge import (
    Passage,
    Scores,
    mean_scores,
    one_against_the_others,
    rouge,
    without_markup,
)
from crisiswire_engine.evaluation.systems import Systems
from crisiswire_engine.evaluation.yardsticks import cowts, random_posts
from crisiswire_engine.lang import CHINESE
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.selection import count_words
from crisiswire_engine.settings import Settings

RANDOM, COWTS, HUMAN = YARDSTICKS = "random posts", "COWTS-style", "one human against the others"
DRAWS = 10

Lines = Sequence[str]


@dataclass(frozen=True)
class Event:
    recording: Recording
    references: Mapping[int, Sequence[Lines]]
    """People's summaries, by how many posts they had seen."""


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
    return Budget(words=max(int(fmean(map(_words, references))), 1))


def compare(
    event: Event, systems: Systems, budget: Budget | None = None, seed: int = 0, done: Callable[[], object] = tuple
) -> list[Case]:
    """Random posts, COWTS and people join `systems`. `done` is called after each of those, and once for these three."""
    recording, counts = event.recording, sorted(event.references)
    passages = {count: list(map(Passage, event.references[count])) for count in counts}
    budgets = {count: budget or budget_like(event.references[count], recording.language) for count in counts}

    def scored(count: int, *summaries: Lines) -> Result:
        scores = mean_scores([rouge(Passage(lines), passages[count]) for lines in summaries])
        return Result(scores, fmean(map(_words, summaries)), summaries[0])

    def run(settings: Settings) -> Iterator[Result]:
        for count, state in zip(counts, recording.play(settings, counts), strict=True):
            yield scored(count, recording.summary(state, budgets[count]))

    by_settings: dict[Settings, list[Result]] = {}
    for settings in systems.values():
        if settings not in by_settings:
            by_settings[settings] = list(run(settings))
        done()
    cases = []
    for index, count in enumerate(counts):
        results = {name: by_settings[settings][index] for name, settings in systems.items()}
        results[COWTS] = scored(count, cowts(recording, count, budgets[count]))
        draws = (random_posts(recording, count, budgets[count], seed * DRAWS + draw) for draw in range(DRAWS))
        results[RANDOM] = scored(count, *draws)
        if len(people := event.references[count]) > 1:
            results[HUMAN] = Result(one_against_the_others(passages[count]), fmean(map(_words, people)), [])
        cases.append(Case(recording.place(count), count, len(people), budgets[count], results))
    done()
    return cases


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


def _words(lines: Lines) -> int:
    return sum(count_words(without_markup(line)) for line in lines)
