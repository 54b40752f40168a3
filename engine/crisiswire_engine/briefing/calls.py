"""Finds the calls for help among posts, and says what each asks for and how pressing it is."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from crisiswire_engine.briefing.call_cues import Call, NeedKind
from crisiswire_engine.briefing.cues import Lexicon, Plain, bits
from crisiswire_engine.briefing.vocabularies import VOCABULARIES
from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, kernel
from crisiswire_engine.labels import Category
from crisiswire_engine.languages import LANGUAGES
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

_IDLE = Category.SYMPATHY, Category.UNRELATED
_TRIGGERS = Call.NEEDS, Call.NEEDS_NOW, Call.STUCK, Call.NEEDED, Call.LACKS, Call.THIRST, Call.PERIL, Call.CRY
_THINGS = bits(*KINDS, Call.SUPPLIES, Call.HELP) & ~bits(Call.THIRST)
_ASKS, _STATES = bits(Call.NEEDS, Call.NEEDS_NOW, Call.NEEDED), bits(Call.PERIL, Call.STUCK, Call.THIRST, Call.CRY)
_BREAKS, _WORDLESS = bits(Plain.COMMA, Plain.STOP), bits(Plain.COMMA, Plain.STOP, Plain.SIGN, Plain.SMALL, Call.PLEA)
_SUBSTANCE = _THINGS | _ASKS | _STATES | bits(Plain.DIGITS, Call.ADDRESS, Call.AGAIN)
_NAMED, _TELLING = bits(*KINDS, Call.PERIL), bits(*PRESSING, *GENUINE, Call.DENIAL, Call.DONE, Call.AGAIN, Call.GIVES)
_LOCATED, _LONG = bits(Call.PHONE, Call.ADDRESS), bits(Call.LONG)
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
    categories = batch.labels.category.tolist()
    for post, asked, present, key, tail, head, middle, phone in _read(*scan, tokens.codes, tokens.hashes).tolist():
        judged = _judge(asked, present)
        if judged and not (judged.doubtful and categories[post] in _IDLE):
            yield FoundCall(post, judged.kinds, judged.pressure, key, (tail, head, middle), phone)


@lru_cache(16384)
def _members(cues: int) -> frozenset[int]:
    highest = cues.bit_length() - 1
    return _members(cues ^ 1 << highest) | {highest} if cues else frozenset()


class _Judgement(NamedTuple):
    kinds: int
    pressure: float
    doubtful: bool
    """Everyday talk uses the same words, so the classifier has the last say."""


@lru_cache(16384)
def _judge(asked: int, present: int) -> _Judgement | None:
    """`asked` has the things that are asked for or lacking and the states that are asserted, and how."""
    asks, has = set(_members(asked)), _members(present)
    requested, cries, phone = bool(asked & _ASKS), Call.CRY in asks, Call.PHONE in has
    located = phone or Call.ADDRESS in has
    if Call.STUCK in asks and (requested or cries or phone or Call.DANGER in has or (Call.FRAIL in has and located)):
        asks.add(Call.PERIL)
    peril = Call.PERIL in asks
    kinds = _kinds(asks, has, located=located)
    evidence = sum([GENUINE.get(cue, 0) for cue in has]) + (peril and (located or cries or Call.SELF in has))
    evidence += requested and Call.SELF in has and Call.NEWS in has
    evidence -= 2 * (Call.LONG in has and not (requested and not asks.isdisjoint(KINDS)))
    evidence += requested * (1 if asks.isdisjoint(KINDS) else 2)
    if (
        not kinds
        or evidence < LEAST_EVIDENCE
        or Call.DENIAL in has
        or (
            Call.DONE in has and not (requested and phone) and not (Call.AGAIN in has and (requested or cries or peril))
        )
        or (Call.MONEY in has and not located and NeedKind.BLOOD not in kinds)
        or (Call.OFFER in has and not (requested or cries or peril))
        or (Call.GIVES in has and not ((peril and (requested or cries)) or Call.NEEDS_NOW in asks))
    ):
        return None
    gravity = max([GRAVITY.get(cue, LEAST_GRAVITY) for cue in asks])
    pressure = max(gravity + sum([PRESSING.get(cue, 0) for cue in sorted(has)]), 0)
    grave = requested and not asks.isdisjoint((Call.RESCUE, Call.MEDICINE, Call.BLOOD))
    sure = phone or grave or (cries and peril) or (requested and (located or evidence > LEAST_EVIDENCE + 1))
    return _Judgement(bits(*kinds), pressure, not sure and evidence < 2 * LEAST_EVIDENCE + 1)


def _kinds(asks: set[int], has: frozenset[int], *, located: bool) -> set[NeedKind]:
    kinds = {KINDS[cue] for cue in asks & KINDS.keys()} | ({NeedKind.RESCUE} if Call.PERIL in asks else set())
    if kinds:
        return kinds
    if Call.SUPPLIES in asks:
        return {NeedKind.WATER}
    if asks.isdisjoint((Call.CRY, Call.HELP)) or not has.isdisjoint((Call.MONEY, Call.OFFER)):
        return set()
    # A bare cry for help is for what the post mentions, or else for rescue. In a flood, water is the danger.
    named = {KINDS[cue] for cue in has & KINDS.keys() - {Call.WATER}}
    return (named or {NeedKind.RESCUE}) if located or {Call.CRY, Call.DANGER, Call.SELF} <= has else set()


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
            present &= _TELLING if asked & _NAMED else _TELLING | _THINGS
            if settled < QUOTABLE_WORDS or not located:
                opening = closing = 0
            found[count, 0], found[count, 1], found[count, 2], found[count, 3] = posts[index, 0], asked, present, key
            found[count, 4], found[count, 5] = key - opening, key - closing
            found[count, 6], found[count, 7] = key - opening - closing, phone
            count += 1
    return found[:count]
