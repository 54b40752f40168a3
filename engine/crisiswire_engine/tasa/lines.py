"""Makes a summary's line from a key sentence."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from crisiswire_engine.kernel import Ints
from crisiswire_engine.lang import CHINESE
from crisiswire_engine.memo import per_source
from crisiswire_engine.pipeline import Line
from crisiswire_engine.posts import Doc
from crisiswire_engine.sketches.terms import TermCounts
from crisiswire_engine.tasa.polishing import Context, Polished, polish
from crisiswire_engine.tasa.published import polish_as_published
from crisiswire_engine.tasa.sample import slots_of
from crisiswire_engine.tasa.scoring import TopicScorer
from crisiswire_engine.tasa.sentences import outline
from crisiswire_engine.tasa.settings import TasaSettings
from crisiswire_engine.tasa.survey import Survey

# With no space after a link there is no telling where it ends and the text resumes.
RUNS_ON_FROM_LINK = re.compile(r"https?:[!-~]{0,200}+[^\s\u200b]{8}")
SHORTEST_BODY = 6
NOT_WORD = re.compile(r"\W")


class LineWriter:
    def __init__(self, sources: Sequence[Doc], survey: Survey, counts: TermCounts, settings: TasaSettings) -> None:
        self.sources = sources
        self.topics: Ints = np.array([survey.listed[source.post.seq].topic for source in sources], np.int64)
        self._survey, self._counts, self._settings = survey, counts, settings
        self._spellings: dict[int, dict[str, Doc]] = {}

    def write(self, index: int, room: float, told: Sequence[str]) -> Line | None:
        """None if the post has no sentence that can stand alone. `told` has the event's earlier lines."""
        source, settings, topic = self.sources[index], self._settings, int(self.topics[index])
        if not (settings.filter_clauses or settings.supplement or settings.reorder):
            return self.write_whole(index)
        scorer = TopicScorer(self._counts, self._survey.words[topic], settings.scale_terms)
        if settings.polishing == "published":
            text = CHINESE.tidy(source.cleaned)
            return self._line(index, polish_as_published(text, scorer, self._spelled(topic), settings))
        if (parts := outline(source)) is None:
            return None
        peers = [self.sources[peer] for peer in np.flatnonzero(self.topics == topic).tolist()]
        context = Context(scorer, peers, told, int(min(room, settings.line_characters)))
        return self._line(index, polish(source, parts, context, settings))

    def is_unwieldy(self, line: Line) -> bool:
        """Whether faithful filtering left a line that should wait until the others have had their turn."""
        settings = self._settings
        long, bare = len(line.text) > 2 * settings.line_characters, len(line.text.split("：", 1)[-1]) < SHORTEST_BODY
        flawed = long or bare or RUNS_ON_FROM_LINK.search(line.source.post.text)
        return settings.polishing == "faithful" and settings.filter_clauses and bool(flawed)

    def event_of(self, source: Doc) -> int:
        return int(self._survey.events.of_topic[self._survey.listed[source.post.seq].topic])

    def write_whole(self, index: int) -> Line | None:
        return self._line(index, Polished(CHINESE.tidy(self.sources[index].cleaned)))

    def _line(self, index: int, polished: Polished) -> Line | None:
        source, topic = self.sources[index], int(self.topics[index])
        words = NOT_WORD.sub("", polished.text)
        if not words:
            return None
        edited = words != _letters(source)
        topic_words = tuple(self._spelled(topic)) or tuple(dict.fromkeys(source.words()))[: self._settings.topic_words]
        borrowed = tuple(lender for lender in polished.borrowed if lender is not source)
        return Line(polished.text, source, edited, f"zh-{self._survey.ids[topic]:x}", topic_words, borrowed)

    @cached_property
    def _terms(self) -> tuple[Ints, Ints]:
        terms = [source.terms for source in self.sources]
        return slots_of(np.concatenate(terms)), np.cumsum([0, *map(len, terms)])

    def _spelled(self, topic: int) -> dict[str, Doc]:
        """The state holds no text, so the topic words are spelled as the topic's candidates write them."""
        if topic not in self._spellings:
            slots, starts = self._terms
            places = np.flatnonzero(np.repeat(self.topics == topic, np.diff(starts)))
            own, spelled = slots[places], {}
            for slot in self._survey.words[topic]:
                for place in places[own == slot][:1].tolist():
                    index = int(starts.searchsorted(place, "right")) - 1
                    start, end = self.sources[index].bounds[place - starts[index]]
                    spelled[self.sources[index].cleaned[start:end]] = self.sources[index]
            self._spellings[topic] = spelled
        return self._spellings[topic]


@per_source
def _letters(source: Doc) -> str:
    return NOT_WORD.sub("", CHINESE.tidy(source.cleaned))
