"""DCBRTS's majority vote (its section III-B), which weeds out fragments that do not share their post's label."""

import re
from collections.abc import Sequence

import numpy as np

from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.reader.weights import SITUATIONAL
from crisiswire_engine.training.corpus import Corpus

# The kinds of feature are those that the paper names. The lists are ours.
LEXICAL_FEATURES = tuple(
    re.compile(pattern)
    for pattern in (
        r"\?",
        "!",
        r"\d+",
        r"\b(?:i|me|my|we|us|our|you|your|u)\b|[我你您咱]",
        r"\b(?:so|too|very|really|totally|absolutely|extremely|such)\b|太|很|真|非常|特别",
        r"\b(?:what|why|how|who|when|where)\b|什么|怎么|哪|谁",
        r"\b(?:should|would|could|must|may|might|can)\b|应该|必须|一定|可能",
        r"\b(?:god|lord|pray\w*|bless\w*|amen|rip)\b|祈祷|保佑|安息|愿",
        r"\b(?:sad|hope|love|hate|feel|thanks?|terrible|awful|shame|lol|omg)\b|希望|感谢|感动|难过|加油|哈哈",
    )
)


def lexical_features(folded_texts: Sequence[str]) -> Floats:
    counts = [[len(feature.findall(text)) for feature in LEXICAL_FEATURES] for text in folded_texts]
    features: Floats = np.log1p(np.array(counts, np.float32))
    return features


def vote(corpus: Corpus, entries: Ints) -> tuple[Ints, Floats]:
    """The fragments, and posts of one sentence, whose post's label a lexical SVM agrees with, and those labels.

    The paper borrows an SVM that was trained on its test events. This one learns from these entries alone.
    """
    from sklearn.svm import LinearSVC

    entries = entries[~np.isnan(corpus.labels[corpus.parents[entries], SITUATIONAL])]
    labels, whole = corpus.labels[corpus.parents[entries]], corpus.is_post(entries)
    features = lexical_features([corpus.texts[entry] for entry in entries])
    voter = LinearSVC(class_weight="balanced", dual=False).fit(features[whole], labels[whole, SITUATIONAL])
    agreed = voter.predict(features) == labels[:, SITUATIONAL]
    kept = agreed & ~np.isin(entries, corpus.parents[entries[~whole]])
    return entries[kept], labels[kept]
