"""The casualty figures that posts state."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from crisiswire_engine.briefing.cues import Lexicon, Plain, bits, phrases
from crisiswire_engine.briefing.numbers import read_number
from crisiswire_engine.briefing.toll_cues import KINDS, FigureKind, Toll
from crisiswire_engine.briefing.toll_grammar import FIRST_LETTER, Phrase, Tone, find_names, find_phrases
from crisiswire_engine.briefing.vocabularies import VOCABULARIES
from crisiswire_engine.kernel import Bytes, Ints, kernel
from crisiswire_engine.posts import NO_TIME
from crisiswire_engine.text.tokens import Tokens

REMEMBERED_SENTENCES = 8192
LONGEST_SENTENCE = 160
"""In cues. A longer run with no full stop is read in pieces."""
SUBJECT_WORDS = 12
YEARS = range(1900, 2100)
MICROSECONDS_A_YEAR = 31_556_952 * 10**6

_STATES, _NUMBERS = bits(*KINDS), bits(Plain.DIGITS, Toll.NUMERAL)
_ENDS, _DENIAL = bits(Plain.STOP, Toll.QUESTION), bits(Toll.DENIAL)
_WORD, _DIGITS, _HAZARD = (chr(FIRST_LETTER + cue) for cue in (Plain.WORD, Plain.DIGITS, Toll.HAZARD))


class Subject(NamedTuple):
    """What a figure is said of. Words are hashes."""

    names: tuple[int, ...]
    words: tuple[int, ...]
    hazards: tuple[int, ...]
    """Places in `Vocabulary.hazards`."""


class Mention(NamedTuple):
    kind: FigureKind
    value: int
    qualifier: str
    tone: int
    wording: int
    """A hash of the sentence's words, which copies share whatever is added around it."""
    subject: Subject


class _Sentence(NamedTuple):
    mentions: tuple[Mention, ...]
    year: int
    """The earliest that it names, or 0."""
    dated: bool
    """Whether that year is part of a full date, as in a report of the day."""


class MentionReader:
    def __init__(self, language: str) -> None:
        self._vocabulary = vocabulary = VOCABULARIES[language]
        self._lexicon = Lexicon({**vocabulary.tolls, Toll.HAZARD: " ".join(vocabulary.hazards)}, KINDS)
        self._hazards = {word: family for family, listed in enumerate(vocabulary.hazards) for word in phrases(listed)}
        self._remembered: dict[int, _Sentence] = {}
        words = phrases(" ".join(vocabulary.tolls.get(cue, "") for cue in KINDS))
        self._stems = [word for word in words if not any(other in word for other in words if other != word)]

    def may_have_figure(self, folded: str) -> bool:
        return any(map(folded.__contains__, self._stems))

    def read(self, tokens: Tokens, times: Ints) -> Iterator[tuple[int, Mention]]:
        """Each figure with its post's place in the batch, once for each post that states it."""
        scan = self._lexicon.scan(tokens)
        if not len(scan.posts):
            return
        shapes = (scan.cues + FIRST_LETTER).tobytes().decode("latin-1")
        last_post, seen = -1, set[tuple[int, int]]()
        for post, first, last, start, end, refuted in _sentences(*scan).tolist():
            shape = shapes[first:last]
            key = hash((tokens.cleaned[start:end], shape))
            if (sentence := self._remembered.get(key)) is None:
                if len(self._remembered) >= REMEMBERED_SENTENCES:
                    self._remembered.clear()
                sentence = self._remembered[key] = self._parse(tokens, shape, scan.rows[first:last])
            if sentence.year and _is_history(sentence, int(times[post])):
                continue
            for mention in sentence.mentions:
                if post != last_post:
                    last_post, seen = post, set()
                if mention[:2] not in seen:
                    seen.add(mention[:2])
                    yield post, mention._replace(tone=mention.tone | Tone.DENIED.value) if refuted else mention

    def _parse(self, tokens: Tokens, shape: str, rows: Ints) -> _Sentence:
        if not (found := find_phrases(shape)):
            return _Sentence((), 0, False)
        starts, ends, places = rows.T.tolist()
        texts = [tokens.folded[start:end] for start, end in zip(starts, ends, strict=True)]
        hashes = tokens.hashes[places].tolist()
        wording = sum({word for word, text in zip(hashes, texts, strict=True) if text.isalnum()}) % 2**64
        # Han characters have no case, so there any word in the right spot may be a name.
        words = [cue for cue, letter in enumerate(shape) if letter == _WORD and len(texts[cue]) > 1]
        spots = set(find_names(shape))
        names = [
            cue
            for cue in words
            if (cue in spots and not tokens.cleaned[starts[cue]].islower())
            or texts[cue].endswith(self._vocabulary.place_endings)
        ]
        hazards = tuple(sorted({self._hazards[texts[cue]] for cue, letter in enumerate(shape) if letter == _HAZARD}))

        def subject(phrase: Phrase) -> Subject:
            scope = range(*phrase.clause)
            if not any(cue in scope for cue in names):
                scope = range(len(shape))
            named, said = ([hashes[cue] for cue in cues if cue in scope][:SUBJECT_WORDS] for cues in (names, words))
            return Subject(tuple(named), tuple(said), hazards)

        mentions, counted = [], set()
        for phrase in found:
            first, last = phrase.number
            value = read_number(tokens.folded[starts[first] : ends[last - 1]], self._vocabulary)
            if value and not (phrase.after_preposition and _is_year(texts[first]) and not phrase.tone & Tone.RISING):
                counted.add(first)
                mentions.append(Mention(phrase.kind, value, phrase.qualifier, phrase.tone, wording, subject(phrase)))
        years = [
            (int(texts[cue]), _DIGITS in shape[cue + 1 : cue + 3] or _DIGITS in shape[max(cue - 2, 0) : cue])
            for cue, letter in enumerate(shape)
            if letter == _DIGITS and cue not in counted and _is_year(texts[cue]) and not _is_count(shape, cue)
        ]
        return _Sentence(tuple(mentions), *min(years, default=(0, False)))


@cache
def mention_reader(language: str) -> MentionReader:
    return MentionReader(language)


def _is_year(text: str) -> bool:
    return len(text) == 4 and text.isdecimal() and int(text) in YEARS


def _is_count(shape: str, cue: int) -> bool:
    return cue + 1 < len(shape) and ord(shape[cue + 1]) - FIRST_LETTER in (Toll.PEOPLE, Toll.OR_MORE, Toll.UNIT)


def _is_history(sentence: _Sentence, time: int) -> bool:
    """A month of grace lets an event run over the new year."""
    if time == NO_TIME:
        return not sentence.dated
    return sentence.year < int(1970 + time / MICROSECONDS_A_YEAR - 1 / 12)


@kernel
def _sentences(posts: Ints, cues: Bytes, rows: Ints) -> Ints:
    """The sentences with a number and a casualty word: post, rows, text, and whether a neighbour denies them.

    A denial that has no figure of its own is about the sentence before it, or else the one after.
    """
    found = np.empty((len(cues) // 2 + 1, 6), np.int64)
    count = 0
    for index in range(len(posts)):
        first, last = posts[index, 1], posts[index, 2]
        present, follows_figure, follows_denial = 0, False, False
        for row in range(first, last):
            present |= 1 << int(cues[row])
            if not (present & _ENDS or row + 1 == last or row + 1 - first == LONGEST_SENTENCE):
                continue
            if present & _STATES and present & _NUMBERS:
                found[count, 0], found[count, 1], found[count, 2] = posts[index, 0], first, row + 1
                found[count, 3], found[count, 4], found[count, 5] = rows[first, 0], rows[row, 1], follows_denial
                count += 1
                follows_figure, follows_denial = True, False
            elif row > first:
                if follows_figure and present & _DENIAL:
                    found[count - 1, 5] = 1
                follows_figure, follows_denial = False, present & _DENIAL != 0 and not follows_figure
            first, present = row + 1, 0
    return found[:count]
