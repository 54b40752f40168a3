"""Chooses the key sentences and their order."""

from collections.abc import Sequence

import numpy as np

from crisiswire_engine.kernel import Floats, Ints, Mask
from crisiswire_engine.pipeline import Budget, Candidate, Line
from crisiswire_engine.selection import Cover, Draft
from crisiswire_engine.tasa.lines import LineWriter
from crisiswire_engine.tasa.scoring import LINE_OVERHEAD, lda_key_sentences, slots_of, usefulness
from crisiswire_engine.tasa.settings import TasaSettings
from crisiswire_engine.tasa.survey import Survey
from crisiswire_engine.terms import TermCounts

FEATURE_DECAY = 0.2
LENGTH_POWER = 0.5
WEIGHT_POWER = 0.5
TOPIC_POWER = 0.15
REPEATED_SHARE = 0.6
SMALLEST_EVENT = 2.5
EVENT_SHARE, EVENT_POSTS = 0.005, 10
"""An event is sure of a line if its prominence reaches this share of all posts, or this number."""
MOST_LDA_TOPICS = 30


def choose_lines(
    candidates: Sequence[Candidate], survey: Survey, counts: TermCounts, settings: TasaSettings, budget: Budget
) -> list[Line]:
    listed = {candidate.source.post.seq: candidate.source for candidate in candidates}
    sources = [listed[seq] for seq in survey.listed if seq in listed]
    if not sources:
        return []
    chooser = _Chooser(LineWriter(sources, survey, counts, settings), settings, budget)
    scores = np.array([survey.listed[source.post.seq].score for source in sources], np.float32)
    if settings.key_sentence == "coverage":
        _cover(chooser, survey, counts, scores)
    elif settings.key_sentence == "lda":
        topics = min(max(len(survey.posts) - 1, 1), MOST_LDA_TOPICS)
        _take_turns(chooser, *lda_key_sentences([slots_of(s.terms) for s in sources], topics, settings.topic_words))
    else:
        _take_turns(chooser, chooser.writer.topics, scores)
    if not chooser.draft.lines:
        chooser.settle_for_whole_posts(scores)
    return chooser.draft.lines


class _Chooser:
    def __init__(self, writer: LineWriter, settings: TasaSettings, budget: Budget) -> None:
        self.writer, self.settings, self.draft = writer, settings, Draft(budget)
        self.untried: Mask = np.ones(len(writer.sources), np.bool_)
        self._shown: list[set[str]] = []

    def take_best(self, scores: Floats, allowed: Mask) -> int | None:
        """Add the line of the best allowed candidate that makes one, and say which that was."""
        indices = np.flatnonzero(allowed & self.untried)
        for index in indices[np.argsort(-scores[indices], kind="stable")].tolist():
            if self.draft.full:
                break
            self.untried[index] = False
            if self._offer(index):
                return int(index)
        return None

    def settle_for_whole_posts(self, scores: Floats) -> None:
        """A stream may as yet have only a cut-off post or a bare hashtag, and that is better than no summary."""
        for index in np.argsort(-scores, kind="stable").tolist():
            if not self.draft.full and (line := self.writer.write_whole(index)):
                self.draft.offer(line)

    def _offer(self, index: int) -> bool:
        source = self.writer.sources[index]
        if any(source.claim.overlaps(line.source.claim) for line in self.draft.lines):
            return False
        line = self.writer.write(index, int(min(self.settings.line_characters, 2 * self.draft.words_left)))
        if line is None:
            return False
        # Two long posts can differ and still open with the same report.
        bounds = source.bounds.tolist()
        shown = {source.folded[start:end] for start, end in bounds if source.cleaned[start:end] in line.text}
        for other, chosen in zip(self._shown, self.draft.lines, strict=True):
            alike = len(shown & other) > REPEATED_SHARE * min(len(shown), len(other))
            if line.text == chosen.text or (alike and source.claim.negated == chosen.source.claim.negated):
                return False
        if not self.draft.offer(line):
            return False
        self._shown.append(shown)
        return True


def _take_turns(chooser: _Chooser, topics: Ints, scores: Floats) -> None:
    """Algorithm 1: each topic's highest score, most prominent topic first. Further rounds take the next highest."""
    for _ in range(chooser.settings.lines_per_topic or len(scores)):
        for topic in np.unique(topics[chooser.untried]).tolist():
            chooser.take_best(scores, topics == topic)
        if chooser.draft.full:
            return


def _cover(chooser: _Chooser, survey: Survey, counts: TermCounts, typicality: Floats) -> None:
    """Ours: a line for each event, largest first, then the lines that add the most of what the stream says."""
    sources, topics, settings = chooser.writer.sources, chooser.writer.topics, chooser.settings
    lengths = np.array([len(source.cleaned) + 1 for source in sources])
    shown = np.minimum(lengths, settings.line_characters)
    # Features are in the order of the text, and a long post's line is its opening.
    openings = [s.features[: int(len(s.features) * share)] for s, share in zip(sources, shown / lengths, strict=True)]
    cover = Cover(openings, counts.counts.astype(np.float32) ** WEIGHT_POWER, FEATURE_DECAY)
    situational, urgency = np.array([(s.post.situational, s.post.urgency) for s in sources], np.float32).T
    appeal = usefulness(situational, urgency) / (shown + LINE_OVERHEAD) ** LENGTH_POWER
    lines = np.zeros(len(survey.posts))

    def take(favour: Floats, allowed: Mask) -> bool:
        allowed = allowed & (lines[topics] < (settings.lines_per_topic or np.inf))
        index = chooser.take_best(cover.gains() * appeal * favour, allowed)
        if index is not None:
            cover.take(index)
            lines[topics[index]] += 1
        return index is not None

    for event in _notable_events(survey):
        if chooser.draft.full:
            return
        take(typicality * survey.prominence[topics] ** TOPIC_POWER, survey.events[topics] == event)
    while not chooser.draft.full and take((survey.posts / (1 + lines))[topics] ** TOPIC_POWER, chooser.untried):
        pass


def _notable_events(survey: Survey) -> list[int]:
    sizes = np.bincount(survey.events, survey.prominence)
    bar = np.clip(EVENT_SHARE * survey.posts.sum(), SMALLEST_EVENT, EVENT_POSTS)
    events: list[int] = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= bar)].tolist()
    return events
