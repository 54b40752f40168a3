"""Finds the calls for help among posts, and says what each asks for and how pressing it is."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from crisiswire_engine.briefing.call_cues import Call, NeedKind
from crisiswire_engine.briefing.cues import Lexicon, Plain, bits
from crisiswire_engine.briefing.vocabularies import VOCABULARIES
from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, kernel
from crisiswire_engine.text.tokens import Tokens

REACH = 6
"""How many cues may lie between asking and what is asked for. Each item of a list renews it."""
PHONE_DIGITS = 7
QUOTABLE_WORDS = 6

KINDS = {
    Call.RESCUE: NeedKind.RESCUE,
    Call.GEAR: NeedKind.RESCUE,
    Call.MEDICINE: NeedKind.MEDICINE,
    Call.BLOOD: NeedKind.BLOOD,
    Call.WATER: NeedKind.WATER,
    Call.THIRST: NeedKind.WATER,
    Call.SHELTER: NeedKind.SHELTER,
}
GRAVITY = {
    Call.PERIL: 0.5,
    Call.RESCUE: 0.45,
    Call.BLOOD: 0.45,
    Call.MEDICINE: 0.4,
    Call.WATER: 0.3,
    Call.THIRST: 0.3,
    Call.SHELTER: 0.25,
}
LEAST_GRAVITY = 0.2
PRESSING = {Call.PHONE: 0.15, Call.ADDRESS: 0.1, Call.FRAIL: 0.1, Call.DANGER: 0.1, Call.CRY: 0.05, Call.ANIMAL: -0.25}
GENUINE = {
    Call.PHONE: 2, Call.ADDRESS: 1, Call.CRY: 1, Call.SELF: 1, Call.PLEA: 1, Call.DANGER: 1, Call.FRAIL: 1,
    Call.NEWS: -2, Call.OFFER: -1, Call.MONEY: -1, Call.PRAYER: -1,
}

_TRIGGERS = Call.NEEDS, Call.NEEDED, Call.LACKS, Call.THIRST, Call.PERIL, Call.CRY
_THINGS = bits(*KINDS, Call.SUPPLIES, Call.HELP) & ~bits(Call.THIRST)
_ASKS, _STATES = bits(Call.NEEDS, Call.NEEDED), bits(Call.PERIL, Call.THIRST, Call.CRY)
_BREAKS, _WORDLESS = bits(Plain.COMMA, Plain.STOP), bits(Plain.COMMA, Plain.STOP, Plain.SIGN, Plain.SMALL, Call.PLEA)
_SUBSTANCE = _THINGS | _ASKS | _STATES | bits(Plain.DIGITS, Call.ADDRESS, Call.AGAIN)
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
    return Lexicon(VOCABULARIES[language].calls, _TRIGGERS)


def find_calls(tokens: Tokens, language: str) -> Iterator[FoundCall]:
    scan = call_lexicon(language).scan(tokens)
    if len(scan.posts):
        for post, asked, present, key, tail, head, middle, phone in _read(*scan, tokens.codes, tokens.hashes).tolist():
            if judged := _judge(asked, present):
                yield FoundCall(post, *judged, key, (tail, head, middle), phone)


@lru_cache(16384)
def _judge(asked: int, present: int) -> tuple[int, float] | None:
    """`asked` has the things that are asked for or lacking and the states that are asserted, and how."""

    def asks(*cues: int) -> bool:
        return bool(asked & bits(*cues))

    def has(*cues: int) -> bool:
        return bool(present & bits(*cues))

    requested, located = asks(Call.NEEDS, Call.NEEDED), has(Call.PHONE, Call.ADDRESS)
    if has(Call.DENIAL) or (has(Call.DONE) and not (has(Call.AGAIN) and (requested or asks(Call.CRY)))):
        return None
    kinds = {kind for cue, kind in KINDS.items() if asks(cue)}
    if asks(Call.PERIL):
        kinds.add(NeedKind.RESCUE)
    if not kinds and asks(Call.SUPPLIES):
        kinds.add(NeedKind.WATER)
    if not kinds and asks(Call.CRY, Call.HELP) and located and not has(Call.MONEY, Call.OFFER):
        named = {kind for cue, kind in KINDS.items() if has(cue) and cue != Call.WATER}
        kinds = named or ({NeedKind.RESCUE} if has(Call.DANGER, Call.FRAIL) or asks(Call.CRY) else set())
    evidence = sum(weight for cue, weight in GENUINE.items() if has(cue))
    evidence += (2 if asks(*KINDS) else 1) * requested + (asks(Call.PERIL) and (located or asks(Call.CRY)))
    appeal = has(Call.MONEY) and not located and NeedKind.BLOOD not in kinds
    if not kinds or evidence < 2 or appeal or (has(Call.OFFER) and not (requested or asks(Call.CRY))):
        return None
    gravity = max((weight for cue, weight in GRAVITY.items() if asks(cue)), default=LEAST_GRAVITY)
    pressure = gravity + sum(weight for cue, weight in PRESSING.items() if has(cue))
    return bits(*kinds), max(pressure - 0.1 * has(Call.NEWS, Call.MONEY, Call.OFFER), 0)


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
                if digits >= PHONE_DIGITS + (rows[row, 1] - rows[row, 0] > 4 and codes[rows[row, 1] - 4] == 44) * 9:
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

            # A remark is a clause at either end that holds nothing of a call.
            substance |= bit & _SUBSTANCE != 0
            if not bit & _WORDLESS:
                word = np.int64(hashes[rows[row, 2]])
                key, closing, words = key + word, closing + word, words + 1
            if bit & _BREAKS or row + 1 == posts[index, 2] or rows[row + 1, 0] - rows[row, 1] > 1:
                if substance:
                    settled, closing = settled + words, 0
                elif not settled:
                    opening, closing = key, 0
                substance, words = False, 0
        if asked:
            if settled < QUOTABLE_WORDS:
                opening = closing = 0
            found[count, 0], found[count, 1], found[count, 2], found[count, 3] = posts[index, 0], asked, present, key
            found[count, 4], found[count, 5] = key - opening, key - closing
            found[count, 6], found[count, 7] = key - opening - closing, phone
            count += 1
    return found[:count]
