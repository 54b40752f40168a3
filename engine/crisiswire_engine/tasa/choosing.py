"""Chooses the key sentences and their order."""

import re
from collections.abc import Sequence

import numpy as np

from crisiswire_engine.kernel import Floats, Ints, Mask
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD
from crisiswire_engine.memo import per_source
from crisiswire_engine.pipeline import Budget, Candidate, Line
from crisiswire_engine.posts import Doc
from crisiswire_engine.selection import Cover
from crisiswire_engine.sketches.terms import TermCounts
from crisiswire_engine.tasa.draft import Chooser
from crisiswire_engine.tasa.lines import LineWriter
from crisiswire_engine.tasa.sample import slots_of, usefulness
from crisiswire_engine.tasa.scoring import LINE_OVERHEAD, lda_key_sentences
from crisiswire_engine.tasa.sentences import DEATHS, HASHTAG
from crisiswire_engine.tasa.settings import TasaSettings
from crisiswire_engine.tasa.survey import Survey

FEATURE_DECAY = 0.4
CATEGORY_DECAY = 0.92
COMMONEST_SHARE = 0.3
"""A word in more posts than this, such as one of the event's hashtag, is worth no more for it."""
MOST_AUTHORS = 16
OPENING = 300
FEELING = re.compile(
    "愿?平+安+|加油(?!站)|祈[祷福愿]|保佑|安息|太难了|不容易|难过|心疼|心痛|太惨|害怕|呜+|哈哈+|希望|爱心|捐款成功"
)
FEELING_DISCOUNT = 0.65
TOLL_FAVOUR = 3
SMALLEST_EVENT = 3
SURE_SHARE = 1 / 8
"""An event is sure of a line if it has this much of one line's share of the stream."""
WORDS_PER_LINE = 50
MOST_LDA_TOPICS = 30


def choose_lines(
    candidates: Sequence[Candidate], survey: Survey, counts: TermCounts, settings: TasaSettings, budget: Budget
) -> list[Line]:
    offered = {candidate.source.post.seq: candidate for candidate in candidates}
    candidates = [offered[seq] for seq in survey.listed if seq in offered]
    if not candidates:
        return []
    sources = [candidate.source for candidate in candidates]
    chooser = Chooser(LineWriter(sources, survey, counts, settings), budget)
    scores = np.array([survey.listed[source.post.seq].score for source in sources], np.float32)
    if settings.key_sentence == "coverage":
        coverage = _Coverage(chooser, candidates, survey, counts, settings)
        coverage.lead_with_events(scores, min(budget.items or np.inf, (budget.words or np.inf) / WORDS_PER_LINE + 1))
        coverage.fill()
    elif settings.key_sentence == "lda":
        count = min(max(len(survey.posts) - 1, 1), MOST_LDA_TOPICS)
        topics, scores = lda_key_sentences([slots_of(source.terms) for source in sources], count, settings.topic_words)
        _take_turns(chooser, topics, scores, settings.lines_per_topic)
    else:
        _take_turns(chooser, chooser.writer.topics, scores, settings.lines_per_topic)
    return chooser.finish(scores)


def _take_turns(chooser: Chooser, topics: Ints, scores: Floats, rounds: int) -> None:
    """Algorithm 1: each topic's highest score, most prominent topic first. Further rounds take the next highest."""
    for _ in range(rounds or len(scores)):
        for topic in np.unique(topics[chooser.untried]).tolist():
            chooser.take_best(scores, topics == topic)
        if chooser.draft.full:
            return


class _Coverage:
    """Ours: a line for each event, then the lines that add the most of what the stream says."""

    def __init__(
        self,
        chooser: Chooser,
        candidates: Sequence[Candidate],
        survey: Survey,
        counts: TermCounts,
        settings: TasaSettings,
    ) -> None:
        self._chooser, self._survey, self._settings = chooser, survey, settings
        self._sources, self._topics = chooser.writer.sources, chooser.writer.topics
        posts = [source.post for source in self._sources]
        self._situational = np.array([post.situational >= SITUATIONAL_THRESHOLD for post in posts])
        self._categories = np.array([post.category for post in posts])
        self._lines = np.zeros_like(survey.posts)

        # Features are in the order of the text, and a long post's line is its opening.
        self._shown = np.minimum(chooser.lengths, settings.line_characters)
        shares = (self._shown / chooser.lengths).tolist()
        openings = [s.features[: int(len(s.features) * share)] for s, share in zip(self._sources, shares, strict=True)]
        weights = np.minimum(counts.counts, np.float32(COMMONEST_SHARE * counts.posts + 2))
        self._cover = Cover(openings, weights, FEATURE_DECAY)

        # Where few candidates are situational this is no disaster, and the classifier's opinion counts for little.
        useful = np.array([usefulness(post.situational, int(post.category), post.urgency) for post in posts])
        authors = np.clip([candidate.authors for candidate in candidates], 1, MOST_AUTHORS)
        cost = np.minimum(chooser.lengths, 1.5 * settings.line_characters) + LINE_OVERHEAD
        self._appeal = useful ** self._situational.mean() * (authors / cost) ** 0.25
        self._appeal *= [_substance(source) for source in self._sources]

    def lead_with_events(self, typicality: Floats, lines: float) -> None:
        """Largest first, each by a post that is typical of its main topic, or better, that gives a death toll.

        A small event needs a situational post, as spam and running jokes form small events too.
        """
        survey, topics = self._survey, self._topics
        central = np.array([survey.listed[source.post.seq].central for source in self._sources])
        tolls = np.array([_gives_toll(source) for source in self._sources]) & self._situational
        favour = typicality * survey.prominence[topics] ** 0.25 * np.where(tolls, TOLL_FAVOUR, 1)
        sizes = survey.events.sizes
        for event in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= SMALLEST_EVENT)].tolist():
            is_large = sizes[event] >= SURE_SHARE * sizes.sum() / lines
            fit = central & (is_large | self._situational) & (survey.events.of_topic[topics] == event)
            if not self._take(favour, fit & ((topics == event) | tolls)):
                self._take(favour, fit)

    def fill(self) -> None:
        """Between lines that add as much, a topic with many posts and few lines has a slight edge."""
        while self._take((self._survey.posts / (1 + self._lines))[self._topics] ** 0.05, self._chooser.untried):
            pass

    def _take(self, favour: Floats, allowed: Mask) -> bool:
        allowed = allowed & (self._lines[self._topics] < (self._settings.lines_per_topic or np.inf))
        if self._chooser.draft.full or not allowed.any():
            return False
        index = self._chooser.take_best(self._cover.gains() * self._appeal * favour, allowed, self._shown)
        if index is None:
            return False
        self._cover.take(index)
        self._lines[self._topics[index]] += 1
        self._appeal[self._categories == self._categories[index]] *= CATEGORY_DECAY
        return True


@per_source
def _substance(source: Doc) -> float:
    """Hashtags, wishes and laments repeat one another, so their words would otherwise be worth the most."""
    opening = source.folded[:OPENING]
    prose = HASHTAG.sub("", opening)
    return (len(prose) + 1) / (len(opening) + 1) * FEELING_DISCOUNT ** min(len(FEELING.findall(prose)), 3)


@per_source
def _gives_toll(source: Doc) -> bool:
    opening = source.folded[:OPENING]
    mentions_death = "死" in opening or "遇难" in opening or "牺牲" in opening or "身亡" in opening
    return mentions_death and DEATHS.search(HASHTAG.sub("", opening)) is not None
