"""The casualty figures that posts state."""

from collections.abc import Iterator
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from crisiswire_engine.briefing.cues import Lexicon, Plain, bits, phrases, places_of
from crisiswire_engine.briefing.numbers import read_number
from crisiswire_engine.briefing.subjects import Subject, SubjectReader
from crisiswire_engine.briefing.toll_cues import COUNTS, KINDS, PASSING_KINDS, FigureKind, Toll
from crisiswire_engine.briefing.toll_grammar import (
    DENIED,
    OFFICIAL,
    REVISED,
    RISING,
    TOTAL,
    Phrase,
    find_phrases,
)
from crisiswire_engine.briefing.vocabularies import VOCABULARIES
from crisiswire_engine.kernel import Bytes, Ints, kernel
from crisiswire_engine.languages import LANGUAGES
from crisiswire_engine.posts import NO_TIME
from crisiswire_engine.text.tokens import Tokens

REMEMBERED_SENTENCES = 8192
LONGEST_SENTENCE = 160
"""In cues. A longer run with no full stop is read in pieces."""
NEAR = 9
LINK_GAP = 3
"""The spaces that cleaning leaves of a link between two words."""
YEARS = range(1900, 2100)
MICROSECONDS_A_YEAR = 31_556_952 * 10**6

_STATES, _COUNTS, _NUMBERS = bits(*KINDS), bits(*COUNTS), bits(Plain.DIGITS, Toll.NUMERAL)
_ENDS, _DENIAL = bits(Plain.STOP, Toll.QUESTION), bits(Toll.DENIAL)
_APPEAL, _REVISED, _OFFICIAL, _DIGITS = map(bits, (Toll.APPEAL, Toll.REVISED, Toll.OFFICIAL, Plain.DIGITS))
_WORD, _DIGIT_CUE, _COMMA = map(int, (Plain.WORD, Plain.DIGITS, Plain.COMMA))
_IS_WORD = bytes(
    cue not in (Plain.SIGN, Plain.COMMA, Plain.STOP, Toll.COLON, Toll.DASH, Toll.LABEL) for cue in range(256)
)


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


_NOTHING = _Sentence((), 0, False)


class MentionReader:
    def __init__(self, language: str) -> None:
        self._vocabulary = vocabulary = VOCABULARIES[language]
        self._lexicon = Lexicon(
            {**vocabulary.tolls, Toll.HAZARD: " ".join(vocabulary.hazards)}, KINDS, LANGUAGES[language]
        )
        self._remembered: dict[int, _Sentence] = {}
        words = phrases(" ".join(vocabulary.tolls.get(cue, "") for cue in KINDS))
        self._stems = [word for word in words if not any(other in word for other in words if other != word)]

    def may_have_figure(self, folded: str) -> bool:
        return any(map(folded.__contains__, self._stems))

    def read(self, tokens: Tokens, times: Ints | None) -> Iterator[tuple[int, Mention]]:
        """Each figure with its post's place in the batch, once for each post that states it.

        Given the posts' times, it leaves out the figures of earlier years.
        """
        scan = self._lexicon.scan(tokens)
        if not len(scan.posts):
            return
        _break_at_links(scan.cues, scan.rows)
        shapes, remembered = scan.cues.tobytes(), self._remembered
        seen = set()
        for post, first, last, start, end, tone, appeal in _sentences(*scan).tolist():
            shape = shapes[first:last]
            key = hash((tokens.cleaned[start:end], shape))
            if (sentence := remembered.get(key)) is None:
                if len(remembered) >= REMEMBERED_SENTENCES:
                    remembered.clear()
                sentence = remembered[key] = self._parse(tokens, shape, scan.rows[first:last])
            if sentence.year and times is not None and _is_history(sentence, int(times[post])):
                continue
            for mention in sentence.mentions:
                stated = post, mention.kind, mention.value
                if stated not in seen and not (appeal and mention.kind in PASSING_KINDS):
                    seen.add(stated)
                    yield post, mention._replace(tone=mention.tone | tone) if tone else mention

    def _parse(self, tokens: Tokens, shape: bytes, rows: Ints) -> _Sentence:
        if not (found := find_phrases(shape)):
            return _NOTHING
        starts, ends = rows[:, 0].tolist(), rows[:, 1].tolist()
        folded, hashes = tokens.folded, tokens.hashes.take(rows[:, 2]).tolist()
        values = {}
        for phrase in found:
            text = folded[starts[phrase.number[0]] : ends[phrase.number[1] - 1]]
            is_year = phrase.after_preposition and not phrase.tone & RISING and _is_year(text)
            if not is_year and (value := read_number(text, self._vocabulary)):
                values[phrase] = value
        if not values:
            return _NOTHING

        wording = sum(set(compress(hashes, shape.translate(_IS_WORD)))) % 2**64
        subjects = SubjectReader(self._vocabulary, shape, tokens, starts, ends, hashes)
        mentions = [
            Mention(phrase.kind, values[phrase], phrase.qualifier, phrase.tone, wording, subjects.of(phrase))
            for phrase in (_wholes(values) if len(values) > 1 else values)
        ]
        counted = [phrase.number[0] for phrase in values]
        years = [
            (int(text), Plain.DIGITS in shape[max(cue - 2, 0) : cue] + shape[cue + 1 : cue + 3])
            for cue in places_of(shape, Plain.DIGITS)
            if _is_year(text := folded[starts[cue] : ends[cue]]) and cue not in counted and not _is_count(shape, cue)
        ]
        return _Sentence(tuple(mentions), *min(years, default=(0, False)))


@cache
def mention_reader(language: str) -> MentionReader:
    return MentionReader(language)


def _is_year(text: str) -> bool:
    return len(text) == 4 and text.isdecimal() and int(text) in YEARS


def _is_count(shape: bytes, cue: int) -> bool:
    return cue + 1 < len(shape) and shape[cue + 1] in (Toll.PEOPLE, Toll.OR_MORE, Toll.UNIT)


def _wholes(values: dict[Phrase, int]) -> Iterator[Phrase]:
    """Of several counts of one kind in a sentence, those tied to a place are parts. Of the rest, the whole is the
    largest, or in a correction the smallest."""
    for phrase, value in values.items():
        rivals = {p: v for p, v in values.items() if p.kind == phrase.kind and not p.tone & DENIED}
        if phrase.tone & DENIED or len(set(rivals.values())) == 1:
            yield phrase
        elif whole := [v for p, v in rivals.items() if p.place[0] == p.place[1] or p.tone & TOTAL]:
            choose = min if any(p.tone & REVISED for p in rivals) else max
            if value == choose(whole):
                yield phrase


def _is_history(sentence: _Sentence, time: int) -> bool:
    """A month of grace lets an event run over the new year."""
    if time == NO_TIME:
        return not sentence.dated
    return sentence.year < int(1970 + time / MICROSECONDS_A_YEAR - 1 / 12)


@kernel
def _break_at_links(cues: Bytes, rows: Ints) -> None:
    """The word after "kills 21 <link>" does not say what was killed, so it is read as the end of the clause."""
    for row in range(1, len(cues)):
        if cues[row] == _WORD and cues[row - 1] == _DIGIT_CUE and rows[row, 0] - rows[row - 1, 1] >= LINK_GAP:
            cues[row] = _COMMA


@kernel
def _sentences(posts: Ints, cues: Bytes, rows: Ints) -> Ints:
    """The sentences with a number near a casualty word: post, rows, text, the tone that the rest of the post lends
    them, and whether the post is a call for help.

    A denial that has no number of its own is about the sentence before it, or else the one after.
    """
    found = np.empty((len(cues) // 2 + 1, 7), np.int64)
    count = 0
    for index in range(len(posts)):
        first, last = posts[index, 1], posts[index, 2]
        present, everywhere, elsewhere, post_begin = 0, 0, 0, count
        follows_figure, follows_denial, close, state, number = False, False, False, -NEAR, -NEAR
        for row in range(first, last):
            bit = 1 << int(cues[row])
            present |= bit
            if bit & _STATES:
                state, close = row + 2 * NEAR * (bit & _COUNTS != 0), close or row - number < NEAR
            elif bit & _NUMBERS:
                number, close = row, close or row - state < NEAR
            if not (present & _ENDS or row + 1 == last or row + 1 - first == LONGEST_SENTENCE):
                continue
            if close:
                found[count, 0], found[count, 1], found[count, 2] = posts[index, 0], first, row + 1
                found[count, 3], found[count, 4], found[count, 5] = (
                    rows[first, 0],
                    rows[row, 1],
                    follows_denial * DENIED,
                )
                count += 1
                follows_figure, follows_denial = True, False
            elif present & ~_ENDS:
                denies = present & _DENIAL != 0 and not present & _DIGITS
                if follows_figure and denies:
                    found[count - 1, 5] = DENIED
                follows_figure, follows_denial = False, denies and not follows_figure
                elsewhere |= present
            everywhere |= present
            first, present, close, state, number = row + 1, 0, False, -NEAR, -NEAR
        for sentence in range(post_begin, count):
            if elsewhere & _REVISED:
                found[sentence, 5] |= REVISED | OFFICIAL * (elsewhere & _OFFICIAL != 0)
            found[sentence, 6] = everywhere & _APPEAL
    return found[:count]
