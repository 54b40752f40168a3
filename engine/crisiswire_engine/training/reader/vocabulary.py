"""The words that a reader knows, and what a pretrained transformer makes of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from crisiswire_engine.kernel import Floats
from crisiswire_engine.lang import Language
from crisiswire_engine.text.tokens import PUNCTUATION, tokenize
from crisiswire_engine.training.lexicon import general_words, single_tokens
from crisiswire_engine.training.reader.marked import Marked
from crisiswire_engine.training.teacher import low_precision

MAX_WORDS, AXES, BATCH = 26_000, 128, 512
MIN_POSTS, MIN_EVENTS = 3, 2
# Left out, so that they are read in parts and a number is always a span of whole units.
_HOLDS_A_NUMBER = re.compile(
    r".*\d.*|(?=..)[近上超]?[数几]?[一二两三四五六七八九十百千万亿多余数]+[人名位个口死伤具]?|.+'s"
)


def choose_words(posts: Sequence[Marked], pieces: Sequence[str], language: Language) -> list[str]:
    """Words of several events, then everyday ones. One event's own words stay unknown, as a new event's will be."""
    tokens = tokenize([post.text for post in posts], language)
    counts: Counter[str] = Counter()
    events = defaultdict(set)
    for index, post in enumerate(posts):
        for word in dict.fromkeys(tokens.words(index, PUNCTUATION)):
            counts[word] += 1
            events[word].add(post.event)
    shared = [word for word, count in counts.most_common() if count >= MIN_POSTS and len(events[word]) >= MIN_EVENTS]
    general = general_words(language, pieces)
    if language.segment:
        general = [*dict.fromkeys("".join([*counts, *general])), *general]
    else:
        general = single_tokens(general, language)
    return ["'s", *(word for word in dict.fromkeys([*shared, *general]) if not _HOLDS_A_NUMBER.fullmatch(word))][
        :MAX_WORDS
    ]


def word_vectors(words: Sequence[str], model: Any, tokenizer: Any) -> Floats:
    """The transformer's last layer knows what a word means, and its first how it is used. Both are kept."""
    pieces = tokenizer(list(words), truncation=True, max_length=12)["input_ids"]
    vectors = torch.zeros(2, len(words), model.config.hidden_size)
    lengths = torch.tensor([len(each) for each in pieces])
    bare = tokenizer.convert_tokens_to_ids("▁")
    with torch.no_grad(), low_precision():
        for length in lengths.unique():
            for batch in (lengths == length).nonzero()[:, 0].split(BATCH):
                ids = torch.tensor([pieces[index] for index in batch])
                inputs = model.get_input_embeddings()(ids[:, 1:-1]) * (ids[:, 1:-1] != bare)[..., None]
                vectors[0, batch] = inputs.sum(dim=1).float()
                vectors[1, batch] = model(ids).last_hidden_state.mean(dim=1).float()
    return np.hstack([_principal_components(layer) for layer in vectors])


def _principal_components(vectors: Any) -> Floats:
    vectors = torch.nn.functional.normalize(vectors, dim=1)
    vectors = vectors - vectors.mean(dim=0)
    spreads, axes = torch.linalg.eigh(vectors.T @ vectors)
    reduced = (vectors @ axes / spreads.clamp(min=1e-6) ** 0.25)[:, -AXES:]
    components: Floats = (reduced / reduced.std()).numpy()
    return components
