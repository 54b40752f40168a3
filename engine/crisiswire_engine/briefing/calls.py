"""Finds the calls for help among posts, and says what each asks for and how pressing it is."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.briefing.call_cues import Call, NeedKind
from crisiswire_engine.briefing.cues import Lexicon, Plain, bits
from crisiswire_engine.briefing.vocabularies import VOCABULARIES
from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, kernel
from crisiswire_engine.labels import Category
from crisiswire_engine.lang import LANGUAGES
from crisiswire_engine.posts import Batch

REACH = 8
"""How many cues may lie between asking and what is asked for. Each item of a list renews it."""
PHONE_DIGITS = 7
QUOTABLE_WORDS = 6
LEAST_EVIDENCE = 2
LONG_POST = 100

KINDS: dict[int, NeedKind] = {
    Call.RESCUE: NeedKind.RESCUE,
    Call.GEAR: NeedKind.RESCUE,
    Call.MEDICINE: NeedKind.MEDICINE,
    Call.BLOOD: NeedKind.BLOOD,
    Call.WATER: NeedKind.WATER,
    Call.THIRST: NeedKind.WATER,
    Call.SHELTER: NeedKind.SHELTER,
}
GRAVITY: dict[int, float] = {
    Call.PERIL: 0.5,
    Call.RESCUE: 0.45,
    Call.BLOOD: 0.45,
    Call.MEDICINE: 0.4,
    Call.WATER: 0.3,
    Call.THIRST: 0.3,
    Call.SHELTER: 0.25,
}
LEAST_GRAVITY = 0.2
PRESSING: dict[int, float] = {Call.PHONE: 0.15, Call.ADDRESS: 0.1, Call.FRAIL: 0.1, Call.DANGER: 0.1, Call.CRY: 0.05}
PRESSING |= {Call.ANIMAL: -0.25, Call.NEWS: -0.1, Call.MONEY: -0.05, Call.OFFER: -0.05, Call.LONG: -0.15}
GENUINE: dict[int, int] = {
    Call.PHONE: 2,
    Call.ADDRESS: 1,
    Call.CRY: 1,
    Call.SELF: 1,
    Call.PLEA: 1,
    Call.DANGER: 1,
    Call.FRAIL: 1,
    Call.NEEDS_NOW: 1,
    Call.NEWS: -2,
    Call.OFFER: -1,
    Call.MONEY: -1,
    Call.PRAYER: -1,
    Call.ANIMAL: -1,
}

_IDLE = bits(Category.SYMPATHY, Category.UNRELATED)
_TRIGGERS = Call.NEEDS, Call.NEEDS_NOW, Call.STUCK, Call.NEEDED, Call.LACKS, Call.THIRST, Call.PERIL, Call.CRY
_THINGS = bits(*KINDS, Call.SUPPLIES, Call.HELP) & ~bits(Call.THIRST)
_ASKS, _STATES = bits(Call.NEEDS, Call.NEEDS_NOW, Call.NEEDED), bits(Call.PERIL, Call.STUCK, Call.THIRST, Call.CRY)
_BREAKS, _WORDLESS = bits(Plain.COMMA, Plain.STOP), bits(Plain.COMMA, Plain.STOP, Plain.SIGN, Plain.SMALL, Call.PLEA)
_SUBSTANCE = _THINGS | _ASKS | _STATES | bits(Plain.DIGITS, Call.ADDRESS, Call.AGAIN)
_LOCATED, _LONG = bits(Call.PHONE, Call.ADDRESS), bits(Call.LONG)
_KINDS, _KIND_OF = bits(*KINDS), tuple((int(cue), int(kind)) for cue, kind in KINDS.items())
_GENUINE, _PRESSING, _GRAVITY = (
    tuple((int(cue), float(weight)) for cue, weight in weights.items()) for weights in (GENUINE, PRESSING, GRAVITY)
)
_FOR_RESCUE, _FOR_BLOOD, _FOR_WATER = map(bits, (NeedKind.RESCUE, NeedKind.BLOOD, NeedKind.WATER))
_GRAVE, _DISTRESS = bits(Call.RESCUE, Call.MEDICINE, Call.BLOOD), bits(Call.CRY, Call.DANGER, Call.SELF)
_CRY, _STUCK, _PERIL, _DANGER, _FRAIL = map(bits, (Call.CRY, Call.STUCK, Call.PERIL, Call.DANGER, Call.FRAIL))
_SELF, _NEWS, _DENIAL, _DONE, _AGAIN = map(bits, (Call.SELF, Call.NEWS, Call.DENIAL, Call.DONE, Call.AGAIN))
_MONEY, _OFFER, _GIVES, _NEEDS_NOW = map(bits, (Call.MONEY, Call.OFFER, Call.GIVES, Call.NEEDS_NOW))
_SUPPLIES, _HELP, _WATER, _HAS_PHONE = map(bits, (Call.SUPPLIES, Call.HELP, Call.WATER, Call.PHONE))
_STOP, _DIGITS, _SIGN = int(Plain.STOP), int(Plain.DIGITS), int(Plain.SIGN)
_NEEDED, _LACKS, _IF, _PHONE = int(Call.NEEDED), int(Call.LACKS), int(Call.IF), int(Call.PHONE)


class FoundCall(NamedTuple):
    post: int
    kinds: int
    """A bit for each NeedKind."""
    pressure: float
    """From 0 to 1, by its words alone."""
    key: int
    """A hash of its words, in any order."""
    quoted: tuple[int, int, int]
    """The key that it would have without its opening remark, its closing one, or both."""
    phone: int
    """A hash of its first phone number, or 0."""


@cache
def call_lexicon(language: str) -> Lexicon:
    return Lexicon(VOCABULARIES[language].calls, _TRIGGERS, LANGUAGES[language])


def find_calls(batch: Batch) -> Iterator[FoundCall]:
    tokens = batch.tokens
    scan = call_lexicon(batch.language.code).scan(tokens)
    if not len(scan.posts):
        return
    found = _read(*scan, tokens.codes, tokens.hashes)
    calls, kinds, pressures = _judge_all(found, batch.labels.category)
    for (post, _, _, key, tail, head, middle, phone), asks_for, pressure in zip(
        found[calls].tolist(), kinds.tolist(), pressures.tolist(), strict=True
    ):
        yield FoundCall(post, asks_for, pressure, key, (tail, head, middle), phone)


@kernel
def _judge_all(found: Ints, categories: Bytes) -> tuple[Ints, Ints, NDArray[np.float64]]:
    """The rows of `found` that are calls, with their kinds and their pressure."""
    calls, kinds, pressures = np.empty(len(found), np.int64), np.empty(len(found), np.int64), np.empty(len(found))
    count = 0
    for row in range(len(found)):
        idle = _IDLE >> categories[found[row, 0]] & 1 != 0
        kinds[count], pressures[count] = _judge(found[row, 1], found[row, 2], idle)
        calls[count] = row
        count += kinds[count] != 0
    return calls[:count], kinds[:count], pressures[:count]


@kernel
def _judge(asked: int, present: int, idle: bool) -> tuple[int, float]:
    """`asked` has the things that are asked for or lacking and the states that are asserted, and how.

    Everyday talk uses the same words as a doubtful call, so there the classifier's `idle` has the last say.
    """
    requested, cries = bool(asked & _ASKS), bool(asked & _CRY)
    phone, located, own = bool(present & _HAS_PHONE), bool(present & _LOCATED), bool(present & _SELF)
    if asked & _STUCK and (requested or cries or phone or present & _DANGER or (present & _FRAIL and located)):
        asked |= _PERIL
    peril, named = bool(asked & _PERIL), bool(asked & _KINDS)
    kinds = _kinds(asked, present)
    evidence = _sum(_GENUINE, present) + (peril and (located or cries or own))
    evidence += bool(requested and own and present & _NEWS)
    evidence -= 2 * bool(present & _LONG and not (requested and named))
    evidence += requested * (2 if named else 1)
    pleads, grave = requested or cries or peril, requested and asked & _GRAVE
    sure = phone or grave or (cries and peril) or (requested and (located or evidence > LEAST_EVIDENCE + 1))
    if (
        evidence < (2 * LEAST_EVIDENCE + 1 if idle and not sure else LEAST_EVIDENCE)
        or present & _DENIAL
        or (present & _DONE and not (requested and phone) and not (present & _AGAIN and pleads))
        or (present & _MONEY and not located and not kinds & _FOR_BLOOD)
        or (present & _OFFER and not pleads)
        or (present & _GIVES and not ((peril and (requested or cries)) or asked & _NEEDS_NOW))
    ):
        return 0, 0.0
    gravity = LEAST_GRAVITY
    for cue, weight in _GRAVITY:
        gravity = max(gravity, weight * (asked >> cue & 1))
    return kinds, max(gravity + _sum(_PRESSING, present), 0.0)


@kernel
def _sum(weights: tuple[tuple[int, float], ...], cues: int) -> float:
    total = 0.0
    for cue, weight in weights:
        total += weight * (cues >> cue & 1)
    return total


@kernel
def _named_kinds(cues: int) -> int:
    kinds = 0
    for cue, kind in _KIND_OF:
        kinds |= (cues >> cue & 1) << kind
    return kinds


@kernel
def _kinds(asked: int, present: int) -> int:
    if asked & (_KINDS | _PERIL):
        return _named_kinds(asked) | bool(asked & _PERIL) * _FOR_RESCUE
    if asked & _SUPPLIES:
        return _FOR_WATER
    if not asked & (_CRY | _HELP) or present & (_MONEY | _OFFER):
        return 0
    # A bare cry for help is for what the post mentions, or else for rescue. In a flood, water is the danger.
    if not present & _LOCATED and present & _DISTRESS != _DISTRESS:
        return 0
    named = _named_kinds(present & ~_WATER)
    return named if named != 0 else _FOR_RESCUE


@kernel
def _read(posts: Ints, cues: Bytes, rows: Ints, codes: Codes, hashes: Hashes) -> Ints:
    """For each post that asks for something: its place, what it asks, its cues, four keys, and its phone number."""
    found = np.empty((len(posts), 8), np.int64)
    count = 0
    for index in range(len(posts)):
        asked = present = asking = reach = thing = key = opening = closing = words = phone = digits = number = 0
        supposed, thing_row, substance, settled = False, -REACH, False, 0
        for row in range(posts[index, 1], posts[index, 2]):
            cue = int(cues[row])
            bit = 1 << cue
            present |= bit
            reach -= 1
            if cue == _DIGITS:
                for position in range(rows[row, 0], rows[row, 1]):
                    digits, number = digits + (codes[position] <= ord("9")), number * 10 + int(codes[position])
                    if codes[position] == ord(",") and digits < PHONE_DIGITS:
                        digits = number = 0
                if digits >= PHONE_DIGITS:
                    present |= 1 << _PHONE
                    phone = phone or number
            elif cue != _SIGN or codes[rows[row, 0]] != ord("-"):
                digits = number = 0

            if bit & _BREAKS:
                supposed, thing_row = False, -REACH
                reach = 0 if cue == _STOP or asking == 1 << _LACKS else reach
            elif cue == _IF:
                supposed, reach = True, 0
            elif supposed:
                pass
            elif bit & _STATES:
                asked |= bit
            elif bit & _ASKS:
                asking, reach = bit, REACH + 1
                if cue == _NEEDED and row - thing_row <= 4:
                    asked |= thing | bit
            elif cue == _LACKS and reach <= 0:
                asking, reach = bit, 2
            elif bit & _THINGS:
                thing, thing_row = bit | (thing if row - thing_row <= 3 else 0), row
                if reach > 0:
                    asked |= bit | asking
                    reach = 3 if asking == 1 << _LACKS else REACH + 1

            # A remark is a clause at either end that holds nothing of a call. After a call that does not say where
            # it is, it may be the place.
            substance |= bit & _SUBSTANCE != 0
            if not bit & _WORDLESS:
                word = int(np.int64(hashes[rows[row, 2]]))
                key, closing, words = key + word, closing + word, words + 1
            if bit & _BREAKS or row + 1 == posts[index, 2] or rows[row + 1, 0] - rows[row, 1] > 1:
                if substance:
                    settled, closing = settled + words, 0
                elif not settled:
                    opening, closing = key, 0
                substance, words = False, 0
        if asked:
            if posts[index, 2] - posts[index, 1] > LONG_POST and not present >> _PHONE & 1:
                present |= _LONG
            located = present & _LOCATED
            if settled < QUOTABLE_WORDS or not located:
                opening = closing = 0
            found[count, 0], found[count, 1], found[count, 2], found[count, 3] = posts[index, 0], asked, present, key
            found[count, 4], found[count, 5] = key - opening, key - closing
            found[count, 6], found[count, 7] = key - opening - closing, phone
            count += 1
    return found[:count]
