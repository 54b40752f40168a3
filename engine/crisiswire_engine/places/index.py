"""Places and their names as flat arrays, which processes can share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
import xxhash
from anyascii import anyascii
from numpy.typing import NDArray

from crisiswire_engine.kernel import Bytes, Hashes, Ints
from crisiswire_engine.places.keys import BREAK, BUCKET_BITS, JOINER, SHIFT, START, Keys, hash_lines
from crisiswire_engine.places.place import Level
from crisiswire_engine.sketches.hashing import code_points
from crisiswire_engine.text.characters import fold

COLUMNS = np.dtype(
    [("parent", "i8"), ("level", "u1"), ("lat", "f4"), ("lon", "f4"), ("radius_km", "f4"), ("population", "u4")]
)
NO_ROW = -1
FIRST_OWN_ID = 1 << 61
"""The ids of an operator's places start here."""


class Form(IntEnum):
    """How a name belongs to a place."""

    NAME = 0
    SHORT = 1
    ALIAS = 2
    CODE = 3


LIKELIHOOD = (1.0, 0.5, 0.03, 0.1)
"""How often a place goes by each form of its name."""


@dataclass(slots=True)
class Entry:
    id: int
    parent: int
    level: Level
    name: str
    lat: float = 0
    lon: float = 0
    radius_km: float = 0
    population: int = 0
    chinese: str = ""
    others: dict[str, Form] = field(default_factory=dict)

    def also(self, names: Iterable[str], form: Form) -> None:
        for name in filter(None, names):
            self.others[name] = min(form, self.others.get(name, form))


@dataclass(frozen=True)
class Index:
    ids: Ints
    """Sorted. A place's position here is its row."""
    columns: NDArray[np.void]
    labels: Bytes
    """A line for each row: its name, a tab, and its name in Chinese."""
    label_ends: NDArray[np.int32]
    letters: NDArray[np.uint16]
    keys: Hashes
    buckets: NDArray[np.int32]
    classes: Bytes
    rows: NDArray[np.int32]
    """The place that each key names. Among equal keys the likeliest is first."""
    forms: Bytes
    digest: Bytes

    def __post_init__(self) -> None:
        for array in vars(self).values():
            array.flags.writeable = False  # As when mapped, so that one compiled kernel serves both.

    @property
    def known(self) -> Keys:
        return Keys(self.letters, self.keys, self.buckets, self.classes)

    def row_of(self, id: int) -> int | None:
        row = int(self.ids.searchsorted(id))
        return row if row < len(self.ids) and self.ids[row] == id else None

    def labels_of(self, row: int) -> list[str]:
        return self.labels[self.label_ends[row] + 1 : self.label_ends[row + 1]].tobytes().decode().split("\t")

    def named(self, name: str) -> list[tuple[int, Form]]:
        """The ids of the places of that name, each with the form that it is of theirs."""
        key = hash_lines(code_points(name.replace("\n", " ") + "\n"), self.letters)[0][0]
        found = slice(self.keys.searchsorted(key), self.keys.searchsorted(key, "right"))
        pairs = zip(self.rows[found].tolist(), self.forms[found].tolist(), strict=True)
        return [(int(self.ids[row]), Form(form)) for row, form in pairs if row != NO_ROW]

    @classmethod
    def from_entries(cls, entries: Iterable[Entry]) -> Index:
        places = sorted(entries, key=lambda entry: entry.id)
        columns = np.fromiter(((p.parent, p.level, p.lat, p.lon, p.radius_km, p.population) for p in places), COLUMNS)
        labels = np.frombuffer("".join(["\n", *(f"{p.name}\t{p.chinese}\n" for p in places)]).encode(), np.uint8)
        letters = _letters()
        keys, rows, forms = _name_table(places, columns, letters)
        arrays = (
            np.array([place.id for place in places], np.int64),
            columns,
            labels,
            np.flatnonzero(labels == ord("\n")).astype(np.int32),
            letters,
            keys,
            (keys >> SHIFT).searchsorted(np.arange((1 << BUCKET_BITS) + 1, dtype=np.uint64)).astype(np.int32),
            np.where(rows == NO_ROW, 0, 1 + len(Form) * _ranks(columns)[rows] + forms).astype(np.uint8),
            rows,
            forms,
        )
        return cls(*arrays, np.frombuffer(xxhash.xxh3_64_digest(b"".join(map(np.ndarray.tobytes, arrays))), np.uint8))


def _letters() -> NDArray[np.uint16]:
    def plain(character: str) -> int:
        if character in " .-'#_·ʻ‐–\xa0" or "\u0300" <= character < "\u0370":
            return JOINER
        if not character.isalnum() or character > "\uffff":
            return BREAK
        latin = character < "\u0250" or "\u1e00" <= character < "\u1f00"
        return ord((latin and anyascii(character).lower()[:1]) or character)

    return np.array([plain(each) for each in fold("".join(map(chr, range(0x10000))))], np.uint16)


def _name_table(
    places: list[Entry], columns: NDArray[np.void], letters: NDArray[np.uint16]
) -> tuple[Hashes, NDArray[np.int32], Bytes]:
    names, owners, ways = [], [], []
    for row, place in enumerate(places):
        for name, form in (place.others | {place.name: Form.NAME, place.chinese: Form.NAME}).items():
            if len(name) > 1:
                names.append(name)
                owners.append(row)
                ways.append(form)
    keys, beginnings = hash_lines(code_points("\n".join([*names, ""])), letters)
    rows, forms = np.array(owners, np.int32), np.array(ways, np.uint8)
    order = np.lexsort((forms, rows, keys))
    keys, rows, forms = keys[order], rows[order], forms[order]
    kept = ((keys != np.roll(keys, 1)) | (rows != np.roll(rows, 1)) | (np.arange(len(keys)) == 0)) & (keys != START)
    beginnings = np.setdiff1d(beginnings, keys)
    keys = np.concatenate([keys[kept], beginnings])
    rows = np.concatenate([rows[kept], np.full(len(beginnings), NO_ROW, np.int32)])
    forms = np.concatenate([forms[kept], np.zeros(len(beginnings), np.uint8)])
    order = np.lexsort((-np.array(LIKELIHOOD)[forms] * columns["population"][rows], keys))
    return keys[order], rows[order], forms[order]


def _ranks(columns: NDArray[np.void]) -> Ints:
    """Ten kinds of place: a country, and by size two of province, two of county and five of town."""
    level, people = columns["level"], columns["population"]
    kinds = [level == Level.COUNTRY, level == Level.PROVINCE, level == Level.COUNTY]
    towns = 9 - np.digitize(people, [3_000, 15_000, 100_000, 1_000_000])
    return np.select(kinds, [0, 1 + (people < 1_000_000), 3 + (people < 200_000)], towns)
