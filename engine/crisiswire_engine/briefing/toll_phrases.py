"""Reads each statement of a figure in its sentence: whether it is a total, how it is hedged, and in what tone."""

import numpy as np

from crisiswire_engine.briefing.cues import Plain, bits, cues_between, is_in, run_end
from crisiswire_engine.briefing.toll_cues import (
    COUNTS,
    DENIED,
    KINDS,
    OFFICIAL,
    PASSING_KINDS,
    REVISED,
    RISING,
    ROUGH,
    TOTAL,
    Toll,
)
from crisiswire_engine.briefing.toll_grammar import HEDGE, LINKS, MORE, NUMBER, RANGE, STATE, WHO, WHOLE
from crisiswire_engine.briefing.toll_sentences import Sentences
from crisiswire_engine.briefing.years import year_at
from crisiswire_engine.kernel import Bytes, Ints, kernel

# The columns of a phrase. Its place is the words right beside it that may name where.
SENTENCE, KIND, QUALIFIER, TONE, NUMBER_START, NUMBER_END, CLAUSE_START, CLAUSE_END, PLACE_START, PLACE_END = range(10)
LONGEST_NAME = 3
DENIAL_REACH = 6

QUALIFIERS = "feared", "at least", "more than", "up to", "about", ""
_FEARED, _AT_LEAST, _, _UP_TO, _, _UNQUALIFIED = range(len(QUALIFIERS))
_QUALIFYING = (
    bits(Toll.FEARED),
    bits(Toll.AT_LEAST),
    bits(Toll.MORE_THAN, Toll.PASSES, Toll.OR_MORE),
    bits(Toll.UP_TO),
    bits(Toll.ABOUT),
)

_KIND_OF = tuple(int(KINDS.get(cue, 0)) for cue in range(max(KINDS) + 1))
_PASSING, _COUNTS, _NUMBERS = bits(*PASSING_KINDS), bits(*COUNTS), bits(Plain.DIGITS, Toll.NUMERAL)
_UNSTATED, _PARTS = bits(Toll.QUESTION, Toll.DOUBT, Toll.PAST), bits(Toll.PART, Toll.GROUP, Toll.OFFICIAL)
_RISES, _PREPOSITIONS = bits(Toll.RISES, Toll.PASSES), bits(Toll.IN, Toll.FROM)
_BEFORE_PLACE, _AFTER_NOT = bits(Plain.SMALL, Toll.LABEL, Toll.COMMON), bits(Toll.LINK, Plain.SMALL)
_WORD, _ANY_WORD = bits(Plain.WORD), bits(Plain.WORD, Toll.COMMON)


@kernel
def read_phrases(sentences: Sentences, statements: Ints) -> Ints:
    """The totals that are stated or denied. Questions, suppositions, history, years and parts are left out."""
    cues, bounds = sentences.cues, sentences.bounds
    phrases = np.empty((len(statements), PLACE_END + 1), np.int64)
    count = kinds = 0
    sentence = -1
    for index in range(len(statements)):
        statement = statements[index]
        start, end = statement[WHOLE, 0], statement[WHOLE, 1]
        opens = sentence < 0 or start > bounds[sentence, 1]
        while sentence < 0 or start > bounds[sentence, 1]:
            sentence, kinds = sentence + 1, 0
        first, last = bounds[sentence, 0], bounds[sentence, 1]
        present, kind = cues_between(cues, first, last), _KIND_OF[cues[statement[STATE, 0]]]
        clause = clause_start(cues, start), _clause_end(cues, end)
        if present & _UNSTATED or not _is_total(cues, statement, clause, kind, first if is_in(kind, kinds) else start):
            continue
        kinds |= 1 << kind
        # A denial belongs to the figure in its own clause, else to the one before it, else to the first.
        if index + 1 < len(statements) and statements[index + 1, WHOLE, 0] < last:
            last = max(clause_start(cues, statements[index + 1, WHOLE, 0]), clause[1])
        qualifier = _qualifier(cues, statement)
        tone = _tone(cues, statement, clause[0], present, qualifier)
        # But a clause that denies another number corrects that one to this.
        if _denies_another(cues, end, last):
            tone, last = tone | REVISED, clause[1]
        if is_in(Toll.DENIAL, cues_between(cues, first if opens else clause[0], last)) or _is_negated(cues, start):
            tone |= DENIED
        if tone & RISING or not _is_year(sentences, statement):
            phrase = phrases[count]
            phrase[SENTENCE], phrase[KIND], phrase[QUALIFIER], phrase[TONE] = sentence, kind, qualifier, tone
            phrase[NUMBER_START], phrase[NUMBER_END] = statement[NUMBER, 0], statement[NUMBER, 1]
            phrase[CLAUSE_START], phrase[CLAUSE_END] = clause
            phrase[PLACE_START], phrase[PLACE_END] = _place(cues, start, end)
            count += 1
    return phrases[:count]


@kernel
def clause_start(cues: Bytes, at: int) -> int:
    while cues[at - 1] and cues[at - 1] != Plain.COMMA:
        at -= 1
    return at


@kernel
def _clause_end(cues: Bytes, at: int) -> int:
    while cues[at] and cues[at] != Plain.COMMA:
        at += 1
    return at


@kernel
def _within(cues: Bytes, statement: Ints, group: int) -> int:
    return cues_between(cues, statement[group, 0], statement[group, 1])


@kernel
def _is_total(cues: Bytes, statement: Ints, clause: tuple[int, int], kind: int, earlier: int) -> bool:
    """The second figure of a kind is a part if "including" comes anywhere from `earlier` on."""
    start, end, links = statement[WHOLE, 0], statement[WHOLE, 1], _within(cues, statement, LINKS)
    about_number = _within(cues, statement, HEDGE) | _within(cues, statement, WHO)
    about_number |= links if statement[STATE, 0] > statement[NUMBER, 0] else 0
    return not (
        is_in(Toll.SUPPOSED, cues_between(cues, clause[0], start) | links)
        or about_number & _PARTS
        or _counts_one_place(cues, end)
        or is_in(Toll.INCLUDING, cues_between(cues, min(earlier, clause[0]), start))
        or (is_in(kind, _PASSING) and is_in(Toll.FREED, cues_between(cues, clause[0], clause[1])))
    )


@kernel
def _counts_one_place(cues: Bytes, at: int) -> bool:
    """As in "5 dead in Eastbank alone"."""
    if cues[at] != Toll.IN:
        return False
    end = run_end(cues, at + 1, _ANY_WORD, LONGEST_NAME)
    return bool(end > at + 1 and cues[end] == Toll.PART and cues[end + 1] != Plain.WORD)


@kernel
def _qualifier(cues: Bytes, statement: Ints) -> int:
    hedges = _within(cues, statement, HEDGE) | _within(cues, statement, MORE) | _within(cues, statement, LINKS)
    found = 0
    while found < _UNQUALIFIED and not hedges & _QUALIFYING[found]:
        found += 1
    if found == _UP_TO and is_in(cues[statement[STATE, 0]], _COUNTS):
        return _UNQUALIFIED
    return _AT_LEAST if statement[RANGE, 0] >= 0 and found != _FEARED else found


@kernel
def _tone(cues: Bytes, statement: Ints, clause: int, in_sentence: int, qualifier: int) -> int:
    end = statement[WHOLE, 1]
    own = cues_between(cues, clause, end)
    return int(
        REVISED * (is_in(Toll.REVISED, in_sentence) or is_in(Toll.LOWERS, _within(cues, statement, LINKS)))
        | RISING * (own & _RISES != 0)
        | OFFICIAL * is_in(Toll.OFFICIAL, in_sentence)
        | TOTAL * (is_in(cues[statement[STATE, 0]], _COUNTS) or is_in(Toll.TOTAL, own) or cues[end] == Toll.TOTAL)
        | ROUGH * (statement[RANGE, 0] >= 0 or qualifier in (_FEARED, _UP_TO))
    )


@kernel
def _denies_another(cues: Bytes, start: int, end: int) -> bool:
    """As in "not 30", "down from 30" and ", the 30 reported is false"."""
    new_clause, number = False, -DENIAL_REACH
    for at in range(start, end):
        if cues[at] == Plain.COMMA:
            new_clause, number = True, -DENIAL_REACH
        elif cues[at] == Toll.DENIAL and at - number <= DENIAL_REACH:
            return True
        elif is_in(cues[at], _NUMBERS):
            if at > start and cues[at - 1] == Toll.NOT:
                return True
            if at > start + 1 and cues[at - 1] == Toll.FROM and cues[at - 2] == Toll.LOWERS:
                return True
            number = at if new_clause else number
    return False


@kernel
def _is_negated(cues: Bytes, start: int) -> bool:
    at = start - 1
    while at > start - 3 and is_in(cues[at], _AFTER_NOT):
        at -= 1
    return bool(cues[at] == Toll.NOT)


@kernel
def _is_year(sentences: Sentences, statement: Ints) -> bool:
    """As in "killed in 2011"."""
    at = statement[NUMBER, 0]
    bare = statement[NUMBER, 1] == at + 1 and statement[WHO, 0] == statement[WHO, 1]
    return bool(bare and is_in(sentences.cues[at - 1], _PREPOSITIONS) and year_at(sentences, at))


@kernel
def _place(cues: Bytes, start: int, end: int) -> tuple[int, int]:
    if cues[end] == Toll.IN:
        name = run_end(cues, end + 1, _BEFORE_PLACE, 2)
        if cues[name] == Plain.WORD:
            return name, run_end(cues, name, _WORD, LONGEST_NAME)
    return start - (cues[start - 1] == Plain.WORD), start
