"""Which place or event a figure is said of."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from crisiswire_engine.briefing.cues import Plain, bits, is_in, phrases, run_end
from crisiswire_engine.briefing.toll_cues import Toll
from crisiswire_engine.briefing.toll_phrases import (
    CLAUSE_END,
    CLAUSE_START,
    LONGEST_NAME,
    NUMBER_START,
    PLACE_END,
    PLACE_START,
    SENTENCE,
    clause_start,
)
from crisiswire_engine.briefing.toll_sentences import Sentences
from crisiswire_engine.briefing.vocabularies import Vocabulary
from crisiswire_engine.kernel import Bytes, Hashes, Ints, Mask, kernel
from crisiswire_engine.sketches.hashing import ABSENT, find, hash_codes, hash_words, index_table

SUBJECT_WORDS = 12
SHORTEST_STEM = SHORTEST_SUFFIX = 4
POSSESSIVE = 63
"""The family of a suffix that is no hazard. Those of hazards are lower, so that a set of them is an integer."""

_WORD, _BEFORE_NAME = bits(Plain.WORD), bits(Plain.SMALL, Toll.COMMON, Plain.SIGN, Toll.LABEL)
_BEFORE_EVENT, _EVENTS = bits(Toll.COMMON, Plain.DIGITS, Toll.UNIT, Plain.SMALL), bits(Toll.HAZARD, Toll.DEAD_COUNT)
_KILLING = bits(Toll.KILLS, Toll.KILLED, Toll.CLAIMS)


class Subject(NamedTuple):
    """What a figure is said of. Words are hashes."""

    names: tuple[int, ...]
    words: tuple[int, ...]
    place: tuple[int, ...]
    """The names right after the figure, as in "5 dead in Eastbank"."""
    hazards: tuple[int, ...]
    """Places in `Vocabulary.hazards`."""


class SubjectReader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        families = {word: family for family, listed in enumerate(vocabulary.hazards) for word in phrases(listed)}
        suffixes = {word: family for word, family in families.items() if len(word) >= SHORTEST_SUFFIX}
        self._families, self._suffixes = _table(families), _table(suffixes | {"'s": POSSESSIVE})
        self._longest_suffix = max(map(len, [*suffixes, "'s"]))
        self._place_endings = index_table(hash_words(vocabulary.place_endings))

    def read(self, sentences: Sentences, found: Ints, cleaned: str) -> list[Subject]:
        """One for each phrase that was found."""
        spots = _name_spots(sentences.cues)
        # Han characters have no case, so there any word in the right spot may be a name.
        spots[spots] = [not cleaned[start].islower() for start in sentences.starts[spots].tolist()]
        words = _read_words(sentences, spots, self._families, self._suffixes, self._longest_suffix, self._place_endings)
        listed, ends = _list_subjects(sentences, found, *words)
        values = tuple(listed.tolist())
        fields = [values[start:end] for start, end in pairwise(ends.tolist())]
        return list(map(Subject, fields[::4], fields[1::4], fields[2::4], fields[3::4], strict=False))


def _table(entries: Mapping[str, int]) -> Hashes:
    return index_table(hash_words(entries), np.fromiter(entries.values(), np.int64))


@kernel
def _name_spots(cues: Bytes) -> Mask:
    """The unknown words that stand where a name would: "in Eastbank", "North Riverton flood" and "typhoon Mira"."""
    spots = np.zeros(len(cues), np.bool_)
    for at in range(1, len(cues) - 1):
        if cues[at] == Toll.IN:
            start = run_end(cues, at + 1, _BEFORE_NAME, 2)
            for word in range(start, run_end(cues, start, _WORD, LONGEST_NAME)):
                spots[word] = True
        elif cues[at] == Plain.WORD:
            end = run_end(cues, at, _WORD, 2)
            before_event = is_in(cues[run_end(cues, end, _BEFORE_EVENT, 3)], _EVENTS) or is_in(cues[end], _KILLING)
            spots[at] |= before_event or cues[at - 1] == Toll.HAZARD
    return spots


@kernel
def _read_words(
    sentences: Sentences, spots: Mask, families: Hashes, suffixes: Hashes, longest_suffix: int, place_endings: Hashes
) -> tuple[Hashes, Mask, Ints]:
    """For each cue: its hash if it is an unknown word, whether that is a name, and its hazard's family as a bit.

    A name loses what is joined to it, as in Riverton's and #RivertonFloods.
    """
    cues, codes = sentences.cues, sentences.codes
    words, names, hazards = np.zeros(len(cues), np.uint64), np.zeros(len(cues), np.bool_), np.zeros(len(cues), np.int64)
    for at in range(len(cues)):
        start, end, family = sentences.starts[at], sentences.ends[at], ABSENT
        if cues[at] == Toll.HAZARD:
            family = find(families, hash_codes(codes, start, end))
        elif cues[at] == Plain.WORD and end - start > 1:
            words[at], names[at] = sentences.hashes[at], spots[at]
            for cut in range(max(start, end - longest_suffix), end if spots[at] else 0):
                suffix = find(suffixes, hash_codes(codes, cut, end))
                if suffix != ABSENT:
                    if cut - start >= SHORTEST_STEM:
                        words[at], family = hash_codes(codes, start, cut), suffix
                    break
            for position in range(end - 1, end + 1):
                names[at] |= find(place_endings, hash_codes(codes, position, position + 1)) != ABSENT
        hazards[at] = 0 if family in (ABSENT, POSSESSIVE) else 1 << family
    return words, names, hazards


@kernel
def _any(flags: Mask, start: int, end: int) -> bool:
    while start < end and not flags[start]:
        start += 1
    return start < end


@kernel
def _scope(sentences: Sentences, phrase: Ints, names: Mask, hazards: Ints) -> tuple[int, int]:
    """The figure's clause if that names something, else from the last named hazard on, else the whole sentence."""
    start, end = phrase[CLAUSE_START], phrase[CLAUSE_END]
    first, last = sentences.bounds[phrase[SENTENCE], 0], sentences.bounds[phrase[SENTENCE], 1]
    if _any(names, start, end):
        return start, end
    for at in range(start - 1, first - 1, -1):
        if hazards[at] and _any(names, max(at - 4, first), at + 2):
            return clause_start(sentences.cues, at), end
    return first, last


@kernel
def _list_subjects(sentences: Sentences, found: Ints, words: Hashes, names: Mask, hazards: Ints) -> tuple[Hashes, Ints]:
    """The fields of every subject, one after another, and where each ends."""
    listed = np.empty(len(found) * (2 * SUBJECT_WORDS + LONGEST_NAME + POSSESSIVE), np.uint64)
    ends, count = np.zeros(4 * len(found) + 1, np.int64), 0
    for index in range(len(found)):
        phrase = found[index]
        start, end = _scope(sentences, phrase, names, hazards)
        latest, said, families = end, 0, 0
        for at in range(end - 1, start - 1, -1):
            families |= hazards[at]
            if words[at] and said < SUBJECT_WORDS:
                latest, said = at, said + 1
        place = max(phrase[PLACE_START], phrase[NUMBER_START]), phrase[PLACE_END]
        for field, (first, last) in enumerate(((latest, end), (latest, end), place)):
            for at in range(first, last):
                if names[at] or (words[at] and field == 1):
                    listed[count] = words[at]
                    count += 1
            ends[4 * index + field + 1] = count
        for family in range(POSSESSIVE):
            listed[count] = family
            count += is_in(family, families)
        ends[4 * index + 4] = count
    return listed[:count], ends
