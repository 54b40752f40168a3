"""What is kept of each wording of a call: one row of numbers, enough to group, rank and filter it without its text.

A set, such as the words of an address, is kept as a few bits for each member, so that sets are quick to compare.
"""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from crisiswire_engine.facts.records import Where
from crisiswire_engine.facts.scene import Scene, name_key
from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.labels import DOUBTFUL, Flag, Study, Tag
from crisiswire_engine.lang.en import addresses as english
from crisiswire_engine.lang.zh import addresses as chinese
from crisiswire_engine.places import Level, Place
from crisiswire_engine.text.phones import find_phones

type Rows = NDArray[np.void]

CONTACTS, PHRASES, WORD_BITS = 3, 4, 256
READ: list[Any] = [
    ("seq", "i8"),  # The earliest post that remains with this wording.
    ("fingerprint", "u8"),
    ("author", "u8"),
    ("time", "i8"),
    ("arrival", "i8"),
    ("flags", "u4"),
    ("urgency", "f4"),
    ("doubtful", "?"),  # It is a call only if it repeats one.
    ("passed_on", "?"),
    ("place", "i8"),
    ("level", "u1"),
    ("centre", "f8", 2),
    ("point", "f8", 2),  # The post's own latitude and longitude, or NaN.
    ("tag", "i8"),
    ("contacts", "i8", CONTACTS),
    ("address", "u4"),  # Equal where two addresses may be the same.
    ("locality", "u4"),  # Equal where two posts name the same two or more small places.
    # Sets: its address's numbers and words, the places that it names, those outside its address, and so on.
    *((name, "u8") for name in ("door", "street", "places", "around", "numbers", "who")),
]
WORKED_OUT: list[Any] = [
    ("words", "u8", WORD_BITS // 64),
    ("phrases", "u4", PHRASES),  # Min-hashes of its pairs of words, which near-copies share.
    ("born", "i8"),  # The first post that ever had this wording. Rows are in this order.
    ("id", "i8"),  # The id of the case, if this row is its first.
    ("parent", "i4"),  # The earlier row that it repeats or answers, or else itself.
    ("root", "i4"),  # The first row of its call, or -1 until it is linked.
    ("compared", "?"),
    ("repost", "?"),  # It only passes on an earlier wording. That is looked into only where it would raise a flag.
    ("adopted", "?"),  # A person, and not the reader, took it for a call.
    ("tried", "?"),
    ("mark", "i8"),  # The id of its mark, once it has been tried on the marks.
]
ROW = np.dtype(READ + WORKED_OUT)

KINDS = {
    Flag.RESCUE: 1.0,
    Flag.MEDICINE: 0.9,
    Flag.BLOOD: 0.8,
    Flag.MISSING_PERSON: 0.6,
    Flag.WATER: 0.6,
    Flag.SHELTER: 0.5,
    Flag.GOODS: 0.3,
}
"""How much each kind of help cannot wait."""
ANY_KIND = Flag(sum(KINDS))
DETAILS = frozenset({Tag.ADDRESS, Tag.PEOPLE, Tag.VULNERABLE})
NO_POINT = math.nan, math.nan
SMALL_PLACE, LONGEST_ADDRESS = 50_000, 300
LOCAL_PART = 10**9
"""A number is the same with and without the code of its country."""

DIGITS = re.compile(r"[0-9][0-9]{0,39}+(?:[ ().-]{1,2}[0-9]{1,40}+){0,12}+")
DOOR = re.compile(rf"[0-9]+(?:[a-z]\b)?|{english.LETTERED_DOOR}|{chinese.NUMBERED_DOOR}")
NOT_A_DOOR = re.compile(f"{english.NOT_A_DOOR}|{chinese.NOT_A_DOOR}")
AS_LETTERS = str.maketrans("0123456789", "abcdefghij")
POSTCODE = re.compile("[0-9]{5,6}")
STREET_WORD = re.compile(rf"(?<![a-z0-9])[a-z]+|[^\W0-9a-z{chinese.UNITS}]")


def read_wording(scene: Scene) -> tuple[Any, ...]:
    """The columns in `READ`."""
    doc = scene.doc
    post, study, text = doc.post, doc.study, doc.folded
    address = door = street = who = vulnerable = last = 0
    first = len(text)
    for span in [span for span in study.spans if span.tag in DETAILS]:
        if span.tag is Tag.ADDRESS:
            key, numbers, words = _address(text[span.start : span.end][:LONGEST_ADDRESS])
            address = key if key and (not address or (numbers and not door)) else address
            door, street, first, last = door | numbers, street | words, min(first, span.start), span.end
        else:
            who, vulnerable = (
                who | _member(text[span.start : span.end][:LONGEST_ADDRESS]),
                vulnerable or span.tag is Tag.VULNERABLE,
            )
    contacts, numbers = _numbers(text)
    places, around, locality, place_id, place = _places(scene, first, last)
    passed_on = scene.voice != post.author_key
    tag = doc.language.words.hashtag.search(text)
    reachable = 0.1 * bool(street) + 0.05 * bool(door) + 0.1 * bool(contacts)
    urgency = 0.4 * _weight(flags := int(study.flags)) + 0.15 * vulnerable + reachable + 0.2 * post.urgency
    return (
        *(post.seq, post.fingerprint, post.author_key, scene.time, post.arrival, flags),
        *(
            urgency * (0.5 + study.call / 2),
            is_doubtful(study),
            passed_on or text.rstrip().endswith(("…", "...")),
            place_id,
        ),
        *((int(place.level), (place.lat, place.lon)) if place else (0, NO_POINT)),
        post.point if post.point and not passed_on else NO_POINT,
        *(name_key(tag[0]) if tag else 0, (*contacts, 0, 0, 0)[:CONTACTS], address, locality),
        *(door, street, places, around, numbers, who),
    )


def is_doubtful(study: Study) -> bool:
    return study.call >= DOUBTFUL and not study.flags & (Flag.CALL | Flag.OUTCOME | Flag.OFFER | Flag.DENIAL)


def _numbers(text: str) -> tuple[tuple[int, ...], int]:
    """Its phone numbers, and the set of its other numbers."""
    contacts: tuple[int, ...] = ()
    numbers = 0
    for phones, others in map(_digits, DIGITS.findall(text)):
        numbers |= others
        if phones and phones[0] not in contacts:
            contacts += phones
    return contacts, numbers


def _places(scene: Scene, first: int, last: int) -> tuple[int, int, int, int, Place | None]:
    """`places`, `around` and `locality`, then the most exact place. The address lies from `first` to `last`."""
    text, small = scene.doc.folded, set()
    places = around = best_id = 0
    best, best_rank = None, -1
    for (start, _), where, place, _ in scene.mentions:
        in_address, spoken = first <= start < last, text[start - 1] != "#"
        if spoken:
            places |= (named := _lineage(where))
            around |= 0 if in_address else named
            if not place or (place.population < SMALL_PLACE and place.level >= Level.TOWN):
                small.add(where[-1])
        rank = (4 * place.level if place else 0) + 2 * in_address + spoken
        if rank > best_rank and not (place and _is_namesake(place, scene)):
            best_rank, best_id, best = rank, where[-1], place
    return places, around, sum(small) & 0xFFFFFFFF if len(small) > 1 else 0, best_id, best


def _is_namesake(place: Place, scene: Scene) -> bool:
    """A street or a village often has the name of a small town far away, and no position is better than that."""
    if place.level != Level.TOWN or place.population >= SMALL_PLACE:
        return False
    others = {each.where[0] for each in scene.mentions if each.place and each.place.id != place.id}
    return place.lineage[0] not in others and (bool(others) or scene.context.is_abroad(place))


def rows_of(read: Sequence[tuple[Any, ...]], terms: Sequence[Hashes]) -> Rows:
    rows = np.zeros(len(read), ROW)
    rows[[column[0] for column in READ]] = np.array(read, READ)
    rows["born"], rows["id"], rows["root"] = rows["seq"], rows["seq"] + 1, -1
    sizes, hashes = np.fromiter(map(len, terms), np.int64), np.concatenate(terms)
    rows["words"] = word_sets(hashes, sizes)
    if len(worded := np.flatnonzero(sizes > 1)):
        pairs = (hashes >> 32).astype(np.uint32) * np.uint32(31) + np.roll(hashes.astype(np.uint32), -1)
        starts = sizes.cumsum() - sizes
        bounds = np.stack([starts, starts + sizes - 1], axis=1)[worded].ravel()
        for phrase in range(PHRASES):
            pairs *= np.uint32(2654435761)
            rows["phrases"][worded, phrase] = np.minimum.reduceat(pairs, bounds)[::2]
    return rows


def word_sets(hashes: Hashes, sizes: Ints) -> Hashes:
    held = np.zeros(len(sizes) * WORD_BITS, np.bool_)
    held[np.repeat(np.arange(len(sizes)) * WORD_BITS, sizes) + (hashes >> 56).astype(np.int64)] = True
    return np.packbits(held).view(np.uint64).reshape(len(sizes), -1)


def position_in(values: Any, wanted: Any) -> Ints:
    """Where each of `wanted` first stands among `values`, or -1."""
    if not len(values):
        return np.full(len(wanted), -1)
    order = np.argsort(values, kind="stable")
    at: Ints = order[np.minimum(values[order].searchsorted(wanted), len(values) - 1)]
    return np.where(values[at] == wanted, at, -1)


@lru_cache(1024)
def _weight(flags: int) -> float:
    return max((weight for kind, weight in KINDS.items() if kind & flags), default=0)


@lru_cache(8192)
def _digits(run: str) -> tuple[tuple[int, ...], int]:
    """The phone numbers in a run of digits, or else the set of its numbers."""
    if len(run) in {10, 11} and run.isdecimal():
        return (int(run),), 0
    if phones := find_phones(f"tel {run}" if len(run) > 11 else run, eager=True):
        return tuple(int(phone.digits) for phone in phones), 0
    return (), _set(re.findall("[0-9]+", run), 3)


@lru_cache(4096)
def _address(text: str) -> tuple[int, int, int]:
    """A key for finding it, the set of its numbers, and the set of its words."""
    text = NOT_A_DOOR.sub(lambda name: " number" + re.sub("[^0-9]", "", name[0]).translate(AS_LETTERS) + " ", text)
    found = [each for at, each in enumerate(DOOR.finditer(text)) if not (at and POSTCODE.fullmatch(each[0]))]
    door = [each[0].split()[-1] for each in found]
    before, after = (text[: found[0].start()], text[found[0].end() :]) if found else (text, "")
    before_door, after_door = _street_words(before), _street_words(after)
    numbers = _set((f"{at} {number}" for at, number in enumerate(door)), 4)
    if not (words := before_door + after_door):
        return 0, numbers, 0
    # Chinese goes from the province down to the door, and English from the door up.
    name = (after_door or words)[:1] if words[0].isascii() else (before_door or words)[-2:]
    key = xxh32_intdigest(" ".join(door[:1] + name + door[1:]).encode())
    return key, numbers, _set(words, 2)


def _street_words(text: str) -> list[str]:
    words = (english.SHORT_FORMS.get(word, word) for word in STREET_WORD.findall(text))
    return [word for word in words if word not in english.FILLERS and (len(word) > 2 or not word.isascii())]


@lru_cache(4096)
def _lineage(where: Where) -> int:
    return _set(map(str, where), 3)


@lru_cache(8192)
def _member(word: str, size: int = 3) -> int:
    hashed = xxh3_64_intdigest(word.encode())
    return sum({1 << (hashed >> 6 * at & 63) for at in range(size)})


def _set(words: Iterable[str], size: int) -> int:
    held = 0
    for word in words:
        held |= _member(word, size)
    return held
