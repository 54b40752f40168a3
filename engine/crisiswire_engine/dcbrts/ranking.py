"""Phase 3 as published: four features score each post, and clusters take turns by their mean score."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.dcbrts.settings import DcbrtsSettings
from crisiswire_engine.kernel import Ints

Reals = NDArray[np.float64]

LSA_SMOOTHING = 0.4


def anti_redundancy(between: Reals, clusters: Ints) -> Reals:
    """Eq. 4 for each post: its mean distance from the others of its cluster, or 1 if it is alone.

    As printed, Eq. 4 is the mean over all pairs, the same for every post of a cluster, and so ranks none.
    """
    together = clusters[:, None] == clusters
    others = together.sum(axis=1) - 1
    return np.where(others > 0, (between * together).sum(axis=1) / np.maximum(others, 1), 1)


def feature_scores(distance: Reals, tfidf: Reals, length: Reals, entities: Reals, settings: DcbrtsSettings) -> Reals:
    """Eq. 6, with each feature divided by its largest value, since their scales differ a hundredfold.

    That division also stands for Eq. 5's, by the number of entities in all posts.
    """
    features = np.stack([1 / np.maximum(distance, 0.05), tfidf, length, entities])
    weights = np.array([settings.alpha, settings.beta, settings.gamma, settings.entity_weight])
    scaled = features / np.maximum(features.max(axis=1, keepdims=True), 1e-12)
    return np.asarray((weights[:, None] * scaled).sum(axis=0))


def by_turns(scores: Reals, clusters: Ints) -> list[int]:
    """Each cluster's best post, from the best cluster to the worst; then each one's second best; and so on."""
    groups = [np.flatnonzero(clusters == cluster) for cluster in np.unique(clusters)]
    groups.sort(key=lambda members: -scores[members].mean())
    ranked = [members[np.argsort(-scores[members], kind="stable")].tolist() for members in groups]
    return [post for turn in zip_longest(*ranked) for post in turn if post is not None]


class _Presplit:
    """What sumy asks of a tokenizer, for text whose words are already apart."""

    @staticmethod
    def to_words(text: str) -> list[str]:
        return text.split()


def _by_lsa(posts: Sequence[Sequence[str]]) -> list[int]:
    """sumy's LSA ranking, without its SVD, which often fails to converge on tweets and breaks ties by chance.

    sumy keeps every dimension, so a post's score is just the length of its vector of smoothed term frequencies.
    """

    def excess(words: Sequence[str]) -> float:
        """The squared length, less what every post has from smoothing alone."""
        counts = sorted(Counter(words).values())
        smoothed = [LSA_SMOOTHING + (1 - LSA_SMOOTHING) * count / counts[-1] for count in counts]
        return sum(frequency**2 - LSA_SMOOTHING**2 for frequency in smoothed)

    return sorted(range(len(posts)), key=lambda post: -excess(posts[post]))


def by_textbook(method: str, posts: Sequence[Sequence[str]]) -> list[int]:
    """Rank posts, given as their content words, by LSA or with sumy's TextRank, LexRank or Luhn."""
    if method == "lsa":
        return _by_lsa(posts)
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.summarizers import lex_rank, luhn, text_rank

    summarizer = {
        "textrank": text_rank.TextRankSummarizer,
        "lexrank": lex_rank.LexRankSummarizer,
        "luhn": luhn.LuhnSummarizer,
    }[method]()
    document = ObjectDocumentModel([Paragraph([Sentence(" ".join(words), _Presplit) for words in posts])])
    order: list[int] = []

    def note_order(best_first: list[object]) -> list[object]:
        # sumy returns its choice in document order, but shows the ranking to a function given as the count.
        order.extend(rated.order for rated in best_first)  # type: ignore[attr-defined]
        return []

    summarizer(document, note_order)
    return order
