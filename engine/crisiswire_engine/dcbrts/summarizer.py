"""Phase 3: scores for the posts that the clusters hold, and their wording as lines."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from crisiswire_engine.dcbrts.encoder import Encoder
from crisiswire_engine.dcbrts.entities import EntityCounter
from crisiswire_engine.dcbrts.ranking import Reals, anti_redundancy, by_textbook, by_turns, feature_scores
from crisiswire_engine.dcbrts.settings import DcbrtsSettings
from crisiswire_engine.dcbrts.views import distances, views_of
from crisiswire_engine.kernel import Ints
from crisiswire_engine.pipeline import Line, Ranking
from crisiswire_engine.posts import Doc
from crisiswire_engine.reader import Classifier, factual_part
from crisiswire_engine.sketches.hashing import hash_words
from crisiswire_engine.sketches.terms import TermCounts
from crisiswire_engine.text.characters import fold
from crisiswire_engine.text.tokens import NUMBER, tokenize

TOPIC_WORDS, TOPIC_POSTS = 5, 12
FEWEST_WORDS = 6
LONGEST_READ = 600
"""How many characters of a post spaCy is shown."""


@dataclass(frozen=True, eq=False)
class Tools:
    classifier: Classifier
    encoder: Encoder
    entities: Callable[[], EntityCounter] | None
    """Called at the first summary, because spaCy takes a second to load. With none, the reader's spans count."""

    @cached_property
    def semantic_width(self) -> int:
        return int(self.encoder.embed(tokenize([], self.classifier.language)).shape[1])

    def count_entities(self, doc: Doc) -> int:
        text = doc.cleaned[:LONGEST_READ].replace("#", "")
        return self.entities().count([text])[0] if self.entities else len(doc.study.spans)

    def fragments(self, doc: Doc) -> str:
        return factual_part(whole_sentences(doc), self.classifier)


@dataclass(frozen=True)
class Summarizer:
    settings: DcbrtsSettings
    tools: Tools
    counts: TermCounts
    docs: Sequence[Doc]
    clusters: Ints

    def ranking(self) -> Ranking:
        method, scores = self.settings.ranking, self._feature_scores()
        turns = None
        if method == "features":
            turns = by_turns(scores, self.clusters)
        elif method != "coverage":
            turns = by_textbook(method, [doc.words() for doc in self.docs])
        return Ranking(scores.astype(np.float32), self.clusters, self._write, self._topic, self.counts, turns)

    def _feature_scores(self) -> Reals:
        docs, distance = self.docs, np.ones(len(self.docs))
        if self.settings.alpha:
            tokens = tokenize([doc.post.text for doc in docs], docs[0].language)
            idf = self.counts.idf(tokens.hashes) * (tokens.kinds <= NUMBER)
            distance = anti_redundancy(
                distances(views_of(tokens, idf, self.tools.encoder.embed(tokens))[0]), self.clusters
            )
        owners = np.repeat(np.arange(len(docs)), [len(doc.terms) for doc in docs])
        tfidf = np.bincount(owners, self.counts.idf(np.concatenate([doc.terms for doc in docs])), len(docs))
        length = np.array([self.settings.gamma and len(doc.cleaned.split()) for doc in docs], np.float64)
        entities = [self.settings.entity_weight and doc.once(self.tools.count_entities) for doc in docs]
        return feature_scores(distance, tfidf, length, np.array(entities, np.float64), self.settings)

    def _write(self, index: int, part: Doc, _: float) -> Line:
        text = part.once(self.tools.fragments) if self.settings.fragments else part.tidied
        return Line(text, self.docs[index], text != self.docs[index].tidied)

    def _topic(self, index: int) -> tuple[str, tuple[str, ...]]:
        cluster = self.clusters[index]
        members = np.flatnonzero(self.clusters == cluster)[-TOPIC_POSTS:].tolist()
        uses = Counter(chain.from_iterable(self.docs[member].once(_vocabulary) for member in members))
        common = [word for word, _ in uses.most_common(4 * TOPIC_WORDS)]
        idf = dict(zip(common, self.counts.idf(hash_words(common)).tolist(), strict=True))
        words = tuple(sorted(common, key=lambda word: -uses[word] * idf[word])[:TOPIC_WORDS])
        return f"{self.docs[index].language.code}-{cluster}", words


def whole_sentences(doc: Doc) -> str:
    """Drop a last sentence that the platform cut short, unless it is most of the post or begins to deny the rest."""
    text, language = doc.tidied, doc.language
    for end in reversed(list(language.sentence_end.finditer(text))) if doc.cut_off else ():
        kept, dropped = text[: end.end()], text[end.end() :]
        if len(kept.split()) < max(FEWEST_WORDS, len(dropped.split())) or language.negation.search(fold(dropped)):
            break
        if not kept.endswith(".."):
            return kept
    return text


def _vocabulary(doc: Doc) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for word in doc.words() if word[0].isalpha()))
