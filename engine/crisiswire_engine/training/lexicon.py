"""The words that a classifier knows, and what they mean before any label is seen."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

from crisiswire_engine.kernel import Floats, Hashes
from crisiswire_engine.lang import Language
from crisiswire_engine.reader.weights import MEANING_SIZE, Weights
from crisiswire_engine.sketches.hashing import hash_words
from crisiswire_engine.text.characters import HAN
from crisiswire_engine.text.tokens import MENTION, NUMBER, Tokens, tokenize

MAX_WORDS = 32_000
MIN_POSTS = 3
INPUT_SIZE = 384
RARE = 3e-3
"""The `a` of smooth inverse frequency (Arora, Liang and Ma, 2017): a word of frequency p weighs a / (a + p)."""


@dataclass(frozen=True)
class Lexicon:
    words: Hashes
    vectors: Floats
    """What the network starts from, of about unit length."""
    meanings: Floats
    """What is summed to embed a post."""

    @classmethod
    def from_encoder(
        cls, embed: Callable[[Sequence[str]], Floats], general: Sequence[str], tokens: Tokens, language: Language
    ) -> Lexicon:
        """The posts' words, then general ones, each embedded alone and reduced to its principal components."""
        counts = _count_words(tokens)
        words = list(dict.fromkeys([*_common(counts), *single_tokens(general, language)]))[:MAX_WORDS]
        vectors = _unit(embed(words))
        frequencies = np.array([counts[word] for word in words]) / counts.total()
        # The axes are those of the words in use, so that few are spent on the long tail.
        emphasis = np.sqrt(np.minimum(frequencies, RARE) + 1 / counts.total())
        vectors -= np.average(vectors, axis=0, weights=emphasis)
        _, axes = np.linalg.eigh((vectors.T * emphasis) @ vectors)
        reduced = np.zeros((len(words), INPUT_SIZE), np.float32)
        reduced[:, : len(axes)] = vectors @ axes[:, ::-1][:, :INPUT_SIZE]
        weights = RARE / (RARE + frequencies) * [_has_meaning(word, language) for word in words]
        meanings = reduced[:, :MEANING_SIZE] * weights[:, None].astype(np.float32)
        return cls(hash_words(words), _unit(reduced), meanings)

    @classmethod
    def from_weights(cls, weights: Weights, tokens: Tokens) -> Lexicon:
        """An earlier model's words and their label-free meanings, with blank rows for the posts' other words."""
        found = hash_words(_common(_count_words(tokens)))
        new = found[~np.isin(found, weights.words)][:MAX_WORDS]
        meanings = np.pad(weights.meanings * weights.meaning_scales[:, None], ((0, len(new)), (0, 0)))
        return cls(np.concatenate([weights.words, new]), _unit(meanings), meanings)


def general_words(language: Language, pieces: Sequence[str]) -> list[str]:
    """Everyday words, commonest first: a segmenter's own dictionary, or else the pieces of a teacher's tokenizer."""
    if language.script != HAN:
        return [piece for piece in pieces if piece.isascii() and piece.isalpha()]
    dictionary = Path(str(distribution("jieba").locate_file("jieba/dict.txt"))).read_text(encoding="utf-8")
    entries = [line.split() for line in dictionary.splitlines()]
    return [entry[0] for entry in sorted(entries, key=lambda entry: -int(entry[1]))[:MAX_WORDS]]


def _count_words(tokens: Tokens) -> Counter[str]:
    counts: Counter[str] = Counter()
    for post in range(len(tokens)):
        kinds = tokens.kinds[tokens.span(post)].tolist()
        pairs = zip(tokens.words(post, MENTION), kinds, strict=True)
        counts.update(list(dict.fromkeys(word for word, kind in pairs if kind not in (NUMBER, MENTION))))
    return counts


def _common(counts: Counter[str]) -> list[str]:
    return [word for word, count in counts.most_common() if count >= MIN_POSTS]


def single_tokens(words: Sequence[str], language: Language) -> list[str]:
    tokens = tokenize(words, language)
    return [found[0] for post in range(len(words)) if len(found := tokens.words(post, MENTION)) == 1]


def _has_meaning(word: str, language: Language) -> bool:
    return word[0].isalpha() and word not in language.stop_words and not (len(word) == 1 and word.isascii())


def _unit(vectors: Any) -> Floats:
    unit: Floats = (vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)).astype(np.float32)
    return unit
