"""Scores for TASA's candidates, and the line that each makes as a key sentence."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest

import numpy as np

from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.pipeline import Line, Ranking
from crisiswire_engine.posts import Doc
from crisiswire_engine.sketches.terms import TermCounts
from crisiswire_engine.tasa.polishing import Context, Polished, polish
from crisiswire_engine.tasa.published import polish_as_published
from crisiswire_engine.tasa.sample import slots_of
from crisiswire_engine.tasa.scoring import TopicScorer, lda_key_sentences
from crisiswire_engine.tasa.sentences import outline
from crisiswire_engine.tasa.settings import TasaSettings
from crisiswire_engine.tasa.survey import Survey

# With no space after a link there is no telling where it ends and the text resumes.
RUNS_ON_FROM_LINK = re.compile(r"https?:[!-~]{0,200}+[^\s\u200b]{8}")
NOT_WORD = re.compile(r"\W")
SHORTEST_BODY = 6
MOST_LDA_TOPICS = 30
SMALLEST_EVENT = 3


class LineWriter:
    def __init__(self, docs: Sequence[Doc], survey: Survey, counts: TermCounts, settings: TasaSettings) -> None:
        self._docs, self._survey, self._counts, self._settings = docs, survey, counts, settings
        self._listed = [survey.listed.get(doc.post.seq) or survey.place(doc.terms) for doc in docs]
        self._topics: Ints = np.array([each.topic for each in self._listed], np.int64)
        self._spellings: dict[int, dict[str, Doc]] = {}

    def ranking(self) -> Ranking:
        settings, topics = self._settings, self._topics
        scores = np.array([each.score for each in self._listed], np.float32)
        if settings.key_sentence == "coverage":
            leads = self._leads(scores)
            return Ranking(
                np.array([each.key_score for each in self._listed], np.float32),
                topics,
                self._write,
                self._topic,
                self._counts,
                None,
                leads,
                settings.lines_per_topic,
                settings.line_characters,
            )
        if settings.key_sentence == "lda":
            count = min(max(len(self._survey.posts) - 1, 1), MOST_LDA_TOPICS)
            topics, scores = lda_key_sentences([slots_of(doc.terms) for doc in self._docs], count, settings.topic_words)
        # Algorithm 1: each topic's highest score, most prominent topic first. Further rounds take the next highest.
        order = np.argsort(-scores, kind="stable")
        ranked = [
            order[topics[order] == topic][: settings.lines_per_topic or None].tolist() for topic in np.unique(topics)
        ]
        turns = [index for turn in zip_longest(*ranked) for index in turn if index is not None]
        return Ranking(scores, topics, self._write, self._topic, self._counts, turns)

    def _scorer(self, topic: int) -> TopicScorer:
        return TopicScorer(self._counts, self._survey.words[topic], self._settings.scale_terms)

    def _leads(self, typicality: Floats) -> list[tuple[float, Ints]]:
        survey, sizes = self._survey, self._survey.events.sizes
        order = np.argsort(-typicality * survey.prominence[self._topics] ** 0.25, kind="stable")
        order = order[[self._listed[index].central for index in order]]
        events = np.argsort(-sizes, kind="stable")
        events = events[sizes[events] >= SMALLEST_EVENT]
        return [(sizes[e] / sizes.sum(), order[survey.events.of_topic[self._topics[order]] == e]) for e in events]

    def _write(self, index: int, part: Doc, words_left: float) -> Line | None:
        doc, settings, topic = self._docs[index], self._settings, int(self._topics[index])
        scorer = self._scorer(topic)
        unwieldy = False
        if not (settings.filter_clauses or settings.supplement or settings.reorder):
            polished = Polished(part.tidied)
        elif settings.polishing == "published":
            polished = polish_as_published(part, scorer, self._spelled(topic), settings)
        elif parts := part.once(outline):
            peers = [self._docs[peer] for peer in np.flatnonzero(self._topics == topic).tolist()]
            polished = polish(
                part, parts, Context(scorer, peers, int(min(2 * words_left, settings.line_characters))), settings
            )
            long, bare = (
                len(polished.text) > 2 * settings.line_characters,
                len(polished.text.split("：", 1)[-1]) < SHORTEST_BODY,
            )
            unwieldy = settings.filter_clauses and bool(long or bare or RUNS_ON_FROM_LINK.search(doc.post.text))
        else:
            return None
        if not (words := NOT_WORD.sub("", polished.text)):
            return None
        borrowed = tuple(lender for lender in polished.borrowed if lender is not doc)
        edited = words != NOT_WORD.sub("", doc.tidied)
        return Line(polished.text, doc, edited, borrowed=borrowed, unwieldy=unwieldy)

    def _topic(self, index: int) -> tuple[str, tuple[str, ...]]:
        topic = int(self._topics[index])
        words = tuple(self._spelled(topic) or dict.fromkeys(self._docs[index].words()))
        return f"zh-{self._survey.ids[topic]:x}", words[: self._settings.topic_words]

    @cached_property
    def _terms(self) -> tuple[Ints, Ints]:
        terms = [doc.terms for doc in self._docs]
        return slots_of(np.concatenate(terms)), np.cumsum([0, *map(len, terms)])

    def _spelled(self, topic: int) -> dict[str, Doc]:
        """The state holds no text, so the topic words are spelled as the topic's candidates write them."""
        if topic not in self._spellings:
            slots, starts = self._terms
            places = np.flatnonzero(np.repeat(self._topics == topic, np.diff(starts)))
            own, spelled = slots[places], {}
            for slot in self._survey.words[topic]:
                for place in places[own == slot][:1].tolist():
                    index = int(starts.searchsorted(place, "right")) - 1
                    start, end = self._docs[index].bounds[place - starts[index]]
                    spelled[self._docs[index].cleaned[start:end]] = self._docs[index]
            self._spellings[topic] = spelled
        return self._spellings[topic]
