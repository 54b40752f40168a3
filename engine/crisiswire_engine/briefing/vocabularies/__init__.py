"""The briefing's words for each language, as data."""

from collections.abc import Callable

from crisiswire_engine.briefing.cues import phrases
from crisiswire_engine.briefing.vocabularies.chinese import CHINESE
from crisiswire_engine.briefing.vocabularies.english import ENGLISH
from crisiswire_engine.briefing.vocabularies.vocabulary import Vocabulary
from crisiswire_engine.sketches.hashing import hash_words

VOCABULARIES = {"en": ENGLISH, "zh": CHINESE}


def word_hashes(listed: Callable[[Vocabulary], str]) -> frozenset[int]:
    """One list of words, from all languages at once."""
    return frozenset(hash_words(word for known in VOCABULARIES.values() for word in phrases(listed(known))).tolist())


__all__ = ["VOCABULARIES", "Vocabulary", "word_hashes"]
