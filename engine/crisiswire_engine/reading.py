"""Sends each post to its language, where it is tokenized once and classified."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from crisiswire_engine.kernel import Bytes, Hashes, Ints
from crisiswire_engine.labels import Labels
from crisiswire_engine.lang import BY_NUMBER, CHINESE, ENGLISH, NUMBER_OF, Language
from crisiswire_engine.models import Models
from crisiswire_engine.selection import HAN_CHARACTER
from crisiswire_engine.text.languages import written_in
from crisiswire_engine.text.tokens import Tokens, tokenize


@dataclass(frozen=True)
class Part:
    """The posts of a reading that are in one language."""

    language: Language
    posts: Ints
    tokens: Tokens


@dataclass(frozen=True)
class Reading:
    """What is known of each post of a batch. One that no pipeline can read has zeros throughout."""

    languages: Bytes
    fingerprints: Hashes
    labels: Labels
    parts: list[Part]


def read(texts: Sequence[str], language: Language | None, models: Models) -> Reading:
    """With no language, each post goes by its own script."""
    size = len(texts)
    labels = Labels(np.zeros(size, np.float32), np.zeros(size, np.uint8), np.zeros(size, np.float32))
    reading = Reading(np.zeros(size, np.uint8), np.zeros(size, np.uint64), labels, [])
    for tried in (language,) if language else (CHINESE, ENGLISH):
        posts = np.flatnonzero(reading.languages == 0)
        if not language and tried is CHINESE:
            posts = np.flatnonzero([not text.isascii() and bool(HAN_CHARACTER.search(text)) for text in texts])
        if not len(posts):
            continue
        tokens = tokenize(_pick(texts, posts), tried)
        readable = np.flatnonzero(written_in(tokens, tried, mainly=not language))
        if len(readable) < len(posts):
            posts, tokens = posts[readable], tokens.take(readable)
        if len(posts):
            _classify(reading, tried, posts, tokens, models)
    return reading


def read_again(texts: Sequence[str], languages: Bytes, fingerprints: Hashes, labels: Labels) -> Reading:
    """Tokenize stored posts. What was stored with them stands, whichever model made it."""
    parts = []
    for number, language in BY_NUMBER.items():
        if len(posts := np.flatnonzero(languages == number)):
            tokens = replace(tokenize(_pick(texts, posts), language), fingerprints=fingerprints[posts])
            parts.append(Part(language, posts, tokens))
    return Reading(languages, fingerprints, labels, parts)


def _classify(reading: Reading, language: Language, posts: Ints, tokens: Tokens, models: Models) -> None:
    labels = models.classifiers[language.code].classify(tokens)
    reading.languages[posts], reading.fingerprints[posts] = NUMBER_OF[language.code], tokens.fingerprints
    reading.labels.situational[posts] = labels.situational
    reading.labels.category[posts] = labels.category
    reading.labels.urgency[posts] = labels.urgency
    reading.parts.append(Part(language, posts, tokens))


def _pick(texts: Sequence[str], posts: Ints) -> Sequence[str]:
    return texts if len(posts) == len(texts) else [texts[post] for post in posts.tolist()]
