"""Which place or event a figure is said of."""

from functools import cache
from typing import NamedTuple

from crisiswire_engine.briefing.cues import Plain, phrases, places_of
from crisiswire_engine.briefing.toll_cues import Toll
from crisiswire_engine.briefing.toll_grammar import Phrase, clause_around, find_names
from crisiswire_engine.briefing.vocabularies import Vocabulary
from crisiswire_engine.hashing import hash_words
from crisiswire_engine.text.tokens import Tokens

SUBJECT_WORDS = 12
SHORTEST_STEM = 4


class Subject(NamedTuple):
    """What a figure is said of. Words are hashes."""

    names: tuple[int, ...]
    words: tuple[int, ...]
    place: tuple[int, ...]
    """The names right after the figure, as in "5 dead in Eastbank"."""
    hazards: tuple[int, ...]
    """Places in `Vocabulary.hazards`."""


@cache
def _families(vocabulary: Vocabulary) -> dict[str, int]:
    return {word: family for family, listed in enumerate(vocabulary.hazards) for word in phrases(listed)}


@cache
def _suffixes(vocabulary: Vocabulary) -> tuple[str, ...]:
    """What may be joined to a name, as in Riverton's and #RivertonFloods. The longest first."""
    return tuple(sorted([word for word in _families(vocabulary) if len(word) > 3] + ["'s"], key=len, reverse=True))


class SubjectReader:
    """Reads one sentence, given as its cues, where each lies in the text, and the hash of each."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        shape: bytes,
        tokens: Tokens,
        starts: list[int],
        ends: list[int],
        hashes: list[int],
    ) -> None:
        folded, families, suffixes = tokens.folded, _families(vocabulary), _suffixes(vocabulary)
        self._shape = shape
        self._words = {cue: hashes[cue] for cue in places_of(shape, Plain.WORD) if ends[cue] - starts[cue] > 1}
        self._hazards = {cue: families[folded[starts[cue] : ends[cue]]] for cue in places_of(shape, Toll.HAZARD)}
        # Han characters have no case, so there any word in the right spot may be a name.
        self._names = {c for c in find_names(shape) if c in self._words and not tokens.cleaned[starts[c]].islower()}
        for cue in self._names:
            if (word := folded[starts[cue] : ends[cue]]).endswith(suffixes):
                suffix = next(suffix for suffix in suffixes if word.endswith(suffix))
                if len(stem := word.removesuffix(suffix)) >= SHORTEST_STEM:
                    self._words[cue] = int(hash_words([stem])[0])
                    self._hazards |= {cue: families[suffix]} if suffix in families else {}
        if endings := set(vocabulary.place_endings):
            self._names |= {cue for cue in self._words if not endings.isdisjoint(folded[ends[cue] - 1 : ends[cue] + 1])}

    def of(self, phrase: Phrase) -> Subject:
        """From the figure's clause if that names something, else from the last named hazard on, else from all."""
        names, (start, end) = self._names, phrase.clause
        if names.isdisjoint(range(start, end)):
            named = [cue for cue in self._hazards if cue < start and not names.isdisjoint(range(cue - 4, cue + 2))]
            start, end = (clause_around(self._shape, max(named), 0)[0], end) if named else (0, len(self._shape))
        words = self._words
        said = [cue for cue in words if start <= cue < end][-SUBJECT_WORDS:]
        return Subject(
            names=tuple([words[cue] for cue in said if cue in names]),
            words=tuple([words[cue] for cue in said]),
            place=tuple([words[cue] for cue in range(*phrase.place) if cue in names and cue > phrase.number[0]]),
            hazards=tuple(sorted({family for cue, family in self._hazards.items() if start <= cue < end})),
        )
