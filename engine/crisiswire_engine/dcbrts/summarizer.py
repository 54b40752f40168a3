"""Phase 3: from the posts that the clusters hold to the lines of a summary."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np

from crisiswire_engine.dcbrts.coverage import Coverage
from crisiswire_engine.dcbrts.encoder import Encoder
from crisiswire_engine.dcbrts.entities import EntityCounter
from crisiswire_engine.dcbrts.ranking import Reals, anti_redundancy, by_textbook, by_turns, feature_scores
from crisiswire_engine.dcbrts.settings import DcbrtsSettings
from crisiswire_engine.dcbrts.views import distances, views_of
from crisiswire_engine.dcbrts.wording import whole_sentences
from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.memo import per_source
from crisiswire_engine.pipeline import Budget, Candidate, Line
from crisiswire_engine.posts import Doc
from crisiswire_engine.reader import Classifier, factual_part
from crisiswire_engine.selection import Draft
from crisiswire_engine.sketches.hashing import hash_words
from crisiswire_engine.sketches.terms import TermCounts
from crisiswire_engine.text.tokens import NUMBER, tokenize

TOPIC_WORDS = 5
FEATURE_SHARE = 0.5
WORDS_A_LINE = 14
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
        self._entities: WeakKeyDictionary[Doc, int] = WeakKeyDictionary()
        self._vectors: WeakKeyDictionary[Doc, Floats] = WeakKeyDictionary()
        self._wordings: WeakKeyDictionary[Doc, tuple[str, bool]] = WeakKeyDictionary()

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

    def _by_rank(self, sources: list[Doc], clusters: Ints) -> list[int]:
        if self._settings.ranking == "features":
            return by_turns(self._feature_scores(sources, clusters), clusters)
        return by_textbook(self._settings.ranking, [source.words() for source in sources])

    def _by_coverage(
        self, sources: list[Doc], clusters: Ints, budget: Budget, offer: Callable[[int], bool]
    ) -> Iterator[int]:
        """A first pass makes a shortlist, which is all that spaCy sees. Eq. 6 then settles near ties within it."""
        coverage = Coverage(sources, self._semantic_view(sources), self._counts)
        lines = min(budget.items or len(sources), budget.words // WORDS_A_LINE + 1 if budget.words else len(sources))
        shortlist = np.fromiter(coverage.order(lambda _: True, tries=lines + lines // 2 + 1), np.int64)
        if len(shortlist):
            scores = self._feature_scores([sources[index] for index in shortlist], clusters[shortlist])
            coverage.merit[shortlist] *= 1 + FEATURE_SHARE * scores
        return coverage.order(offer, tries=10 * lines + 100)

    def _semantic_view(self, sources: list[Doc]) -> Floats:
        if unread := [source for source in sources if source not in self._vectors]:
            tokens = tokenize([source.post.text for source in unread], unread[0].language)
            self._vectors.update(zip(unread, map(np.array, self._tools.encoder.embed(tokens)), strict=True))
        return np.array([self._vectors[source] for source in sources])

    def _feature_scores(self, sources: list[Doc], clusters: Ints) -> Reals:
        distance = np.ones(len(sources))
        if self._settings.alpha:
            tokens = tokenize([source.post.text for source in sources], sources[0].language)
            idf = self._counts.idf(tokens.hashes) * (tokens.kinds <= NUMBER)
            views, _ = views_of(tokens, idf, self._semantic_view(sources))
            distance = anti_redundancy(distances(views), clusters)
        if self._settings.entity_weight and (unread := [each for each in sources if each not in self._entities]):
            texts = [source.cleaned[:LONGEST_READ].replace("#", "") for source in unread]
            self._entities.update(zip(unread, self._tools.entities().count(texts), strict=True))
        tfidf = np.array([self._counts.idf(source.terms).sum() for source in sources], np.float64)
        length = np.array([len(source.cleaned.split()) for source in sources], np.float64)
        entities = np.array([self._entities.get(source, 0) for source in sources], np.float64)
        return feature_scores(distance, tfidf, length, entities, self._settings)

    def _wording(self, source: Doc) -> tuple[str, bool]:
        if source not in self._wordings:
            text = tidied = source.language.tidy(source.cleaned)
            if self._settings.fragments:
                text = factual_part(whole_sentences(text, source), self._tools.classifier)
            self._wordings[source] = text, text != tidied
        return self._wordings[source]

    def _topic_words(self, members: list[Doc]) -> tuple[str, ...]:
        uses = Counter(chain.from_iterable(map(_vocabulary, members)))
        common = [word for word, _ in uses.most_common(4 * TOPIC_WORDS)]
        idf = dict(zip(common, self._counts.idf(hash_words(common)).tolist(), strict=True))
        return tuple(sorted(common, key=lambda word: -uses[word] * idf[word])[:TOPIC_WORDS])


@per_source
def _vocabulary(source: Doc) -> tuple[str, ...]:
    return tuple([word for word in dict.fromkeys(source.words()) if word[0].isalpha()])
