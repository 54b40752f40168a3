"""Phase 3: from the posts that the clusters hold to the lines of a summary."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from crisiswire_engine.classify import Classifier, factual_part
from crisiswire_engine.dcbrts.encoder import Encoder
from crisiswire_engine.dcbrts.entities import EntityCounter
from crisiswire_engine.dcbrts.ranking import Reals, anti_redundancy, by_textbook, by_turns, feature_scores
from crisiswire_engine.dcbrts.settings import DcbrtsSettings
from crisiswire_engine.dcbrts.views import distances, views_of
from crisiswire_engine.dcbrts.wording import whole_sentences
from crisiswire_engine.hashing import hash_words
from crisiswire_engine.kernel import Ints
from crisiswire_engine.pipeline import Budget, Candidate, Line
from crisiswire_engine.selection import Cover, Draft
from crisiswire_engine.sources import Source
from crisiswire_engine.terms import TermCounts
from crisiswire_engine.text.tokens import NUMBER, tokenize

TOPIC_WORDS = 5
COVERED_DECAY = 0.3
TOPIC_DECAY = 0.9
CUT_OFF_PENALTY = 0.5
COUNT_POWER = 0.75
LENGTH_POWER = 0.7
FEATURE_FLOOR = 2.0
"""Eq. 6, from 0 to 1, is added to this: it settles near ties in coverage, and no more."""
SHORTLIST = 3
LONGEST_READ = 600
"""How many characters of a post spaCy is shown."""


@dataclass(frozen=True)
class Tools:
    classifier: Classifier
    encoder: Encoder
    entities: Callable[[], EntityCounter]
    """Called at the first summary, because spaCy takes a second to load."""

    @cached_property
    def semantic_width(self) -> int:
        return int(self.encoder.embed(tokenize([], self.classifier.language)).shape[1])


class Summarizer:
    def __init__(self, settings: DcbrtsSettings, tools: Tools, counts: TermCounts) -> None:
        self._settings, self._tools, self._counts = settings, tools, counts
        self._entities: WeakKeyDictionary[Source, int] = WeakKeyDictionary()
        self._wordings: WeakKeyDictionary[Source, tuple[str, bool]] = WeakKeyDictionary()

    def summarize(self, candidates: Sequence[Candidate], topics: Sequence[int], budget: Budget) -> list[Line]:
        if not candidates:
            return []
        sources, clusters = [each.source for each in candidates], np.array(topics)
        covering = self._settings.ranking == "coverage"
        draft = Draft(budget, allow_repeats=not covering)
        members = defaultdict(list)
        for source, topic in zip(sources, topics, strict=True):
            members[topic].append(source)
        topic_words: dict[int, tuple[str, ...]] = {}

        def offer(index: int) -> bool:
            source, topic = sources[index], topics[index]
            if topic not in topic_words:
                topic_words[topic] = self._topic_words(members[topic])
            text, edited = self._wording(source)
            return draft.offer(Line(text, source, edited, f"{source.language.code}-{topic}", topic_words[topic]))

        if covering:
            order = self._by_coverage(sources, clusters, budget, offer)
        else:
            order = (index for index in self._by_rank(sources, clusters) if offer(index))
        for _ in order:
            if draft.full:
                break
        return draft.lines

    def _by_rank(self, sources: list[Source], clusters: Ints) -> list[int]:
        if self._settings.ranking == "features":
            return by_turns(self._feature_scores(sources, clusters), clusters)
        return by_textbook(self._settings.ranking, [source.words() for source in sources])

    def _by_coverage(
        self, sources: list[Source], clusters: Ints, budget: Budget, offer: Callable[[int], bool]
    ) -> Iterator[int]:
        """Cover what the stream says most. A first pass makes a shortlist, which is all that spaCy sees."""
        lengths = np.array([len(source.features) + 4 for source in sources])
        merit = np.array([source.post.situational * (CUT_OFF_PENALTY if source.cut_off else 1) for source in sources])
        merit /= lengths**LENGTH_POWER
        wanted = SHORTLIST * min(budget.items or len(sources), budget.words // 12 + 3 if budget.words else len(sources))
        first_pass = self._greedy(sources, clusters, merit, lambda _: True)
        shortlist = np.array([index for _, index in zip(range(wanted), first_pass, strict=False)], np.int64)
        if len(shortlist):
            scores = self._feature_scores([sources[index] for index in shortlist], clusters[shortlist])
            merit[shortlist] *= 1 + scores / FEATURE_FLOOR
        return self._greedy(sources, clusters, merit, offer, tries=4 * wanted)

    def _greedy(
        self, sources: list[Source], clusters: Ints, merit: Reals, accept: Callable[[int], bool], tries: int = 0
    ) -> Iterator[int]:
        slots, compact = np.unique(np.concatenate([source.features for source in sources]), return_inverse=True)
        features = np.split(compact, np.cumsum([len(source.features) for source in sources])[:-1])
        weights = (self._counts.counts[slots].astype(np.float32) + 0.01) ** COUNT_POWER
        weights[self._counts.counts[slots] <= 1] *= 0.1
        cover, merit = Cover(features, weights, COVERED_DECAY), merit.copy()
        gains = cover.gains()
        for _ in range(min(tries or len(sources), len(sources))):
            best = int((gains * merit).argmax())
            if gains[best] * merit[best] <= 0:
                return
            merit[best] = 0
            if accept(best):
                yield best
                cover.take(best)
                merit[clusters == clusters[best]] *= TOPIC_DECAY
                gains = cover.gains()

    def _feature_scores(self, sources: list[Source], clusters: Ints) -> Reals:
        distance = np.ones(len(sources))
        if self._settings.alpha:
            tokens = tokenize([source.post.text for source in sources], sources[0].language)
            idf = self._counts.idf(tokens.hashes) * (tokens.kinds <= NUMBER)
            views, _ = views_of(tokens, idf, self._tools.encoder.embed(tokens))
            distance = anti_redundancy(distances(views), clusters)
        if self._settings.entity_weight and (unread := [each for each in sources if each not in self._entities]):
            texts = [source.cleaned[:LONGEST_READ].replace("#", "") for source in unread]
            self._entities.update(zip(unread, self._tools.entities().count(texts), strict=True))
        tfidf = np.array([self._counts.idf(source.terms).sum() for source in sources], np.float64)
        length = np.array([len(source.cleaned.split()) for source in sources], np.float64)
        entities = np.array([self._entities.get(source, 0) for source in sources], np.float64)
        return feature_scores(distance, tfidf, length, entities, self._settings)

    def _wording(self, source: Source) -> tuple[str, bool]:
        if source not in self._wordings:
            text = tidied = source.language.tidy(source.cleaned)
            if self._settings.fragments:
                text = factual_part(whole_sentences(text, source), self._tools.classifier)
            self._wordings[source] = text, text != tidied
        return self._wordings[source]

    def _topic_words(self, members: list[Source]) -> tuple[str, ...]:
        uses = Counter(word for source in members for word in dict.fromkeys(source.words()) if word[0].isalpha())
        common = [word for word, _ in uses.most_common(4 * TOPIC_WORDS)]
        idf = dict(zip(common, self._counts.idf(hash_words(common)).tolist(), strict=True))
        return tuple(sorted(common, key=lambda word: -uses[word] * idf[word])[:TOPIC_WORDS])
