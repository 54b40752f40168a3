"""What places there are, and what each is called."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from math import cos, radians
from pathlib import Path

import numpy as np

from crisiswire_engine.kernel import Bytes, Codes, Floats, Ints
from crisiswire_engine.places.cache import world_index
from crisiswire_engine.places.index import NO_ROW, Index
from crisiswire_engine.places.keys import classify
from crisiswire_engine.places.place import Area, Level, Place
from crisiswire_engine.places.shortlist import Wanted, holding
from crisiswire_engine.places.wordings import Candidate, candidates_of
from crisiswire_engine.text.tokens import Tokens


class Gazetteer:
    """Threads and streams share one."""

    def __init__(self, indexes: Sequence[Index]) -> None:
        self.indexes = tuple(indexes)
        self.name = "+".join(index.digest.tobytes().hex()[:12] for index in indexes)
        self.get = lru_cache(16_384)(self._get)
        self.weighed = lru_cache(8192)(self._weighed)
        self._wanted = lru_cache(4)(self._keys_inside)

    @staticmethod
    @cache
    def default() -> Gazetteer:
        return Gazetteer([world_index()])

    @staticmethod
    def from_files(paths: Sequence[Path]) -> Gazetteer:
        """The default, with the places of an operator's CSV or GeoJSON files. A bad file is a ValueError."""
        world = Gazetteer.default()
        if not paths:
            return world
        from crisiswire_engine.places.own import own_entries

        return Gazetteer([*world.indexes, Index.from_entries(own_entries(paths, world))])

    def label(self, id: int, language_code: str) -> str:
        """Its Chinese name for `zh` where it has one, and otherwise its usual name. Empty for an unknown id."""
        for index in self.indexes:
            if (row := index.row_of(id)) is not None:
                name, chinese = index.labels_of(row)
                return chinese if chinese and language_code == "zh" else name
        return ""

    def candidates(self, name: str) -> list[Place]:
        """The places that a post could mean by this, the likeliest first."""
        return [candidate.place for candidate in self.weighed(name)]

    def parts(self, id: int) -> list[Place]:
        """The places directly inside this one. Those of 0 are the countries."""
        ids = (each for index in self.indexes for each in index.ids[index.columns["parent"] == id].tolist())
        return [place for place in map(self.get, ids) if place]

    def nearest_town(self, lat: float, lon: float) -> Place | None:
        """Of the default gazetteer, within a degree of latitude or so."""
        ids, lats, lons = self._towns
        band = slice(*lats.searchsorted(np.array([lat - 1, lat + 1], np.float32)))
        across = ((lons[band] - lon + 180) % 360 - 180) * cos(radians(lat))
        squares = (lats[band] - lat) ** 2 + across**2
        return self.get(int(ids[band][squares.argmin()])) if len(squares) and squares.min() < 1 else None

    @cached_property
    def _towns(self) -> tuple[Ints, Floats, Floats]:
        """From south to north. China's counties stand for the towns that they are named after."""
        index = self.indexes[0]
        columns = index.columns
        rows = np.flatnonzero((columns["level"] == Level.TOWN) | ~np.isin(index.ids, columns["parent"]))
        rows = rows[columns["lat"][rows].argsort(kind="stable")]
        return index.ids[rows], columns["lat"][rows], columns["lon"][rows]

    def may_name(self, region: Place | Area, codes: Codes, lines: Ints) -> Ints:
        """For each line of folded text, a number for the longest name that it holds of a place in the region, or 0."""
        held = np.zeros(len(lines), np.int64)
        holding(codes, lines, self.indexes[0].known.letters, *self._wanted(region), held)
        return held

    def _get(self, id: int) -> Place | None:
        for index in self.indexes:
            if (row := index.row_of(id)) is not None:
                parent, level, lat, lon, radius_km, population = index.columns[row].item()
                above = self.get(parent) if parent else None
                lineage = (*above.lineage, id) if above else (id,)
                position = round(lat, 5), round(lon, 5), round(radius_km, 2)
                return Place(id, index.labels_of(row)[0], Level(level), *position, population, lineage)
        return None

    def _weighed(self, name: str) -> tuple[Candidate, ...]:
        return candidates_of(
            name,
            lambda form: [
                (place, way) for index in self.indexes for id, way in index.named(form) if (place := self.get(id))
            ],
        )

    def _keys_inside(self, region: Place | Area) -> Wanted:
        ids: Ints = np.array([region.id if isinstance(region, Place) else 0])
        wanted = []
        for index in self.indexes:
            if isinstance(region, Area):
                ids = index.ids[region.holds(index.columns["lat"], index.columns["lon"])]
            newest = ids if isinstance(region, Place) else ids[:0]
            while len(newest := index.ids[np.isin(index.columns["parent"], newest)]):
                ids = np.union1d(ids, newest)
            wanted.append(index.keys[np.isin(index.ids, ids)[index.rows] & (index.rows != NO_ROW)])
        return Wanted.of(np.concatenate(wanted), np.concatenate([index.keys for index in self.indexes]))


def name_classes(tokens: Tokens) -> Bytes:
    """For each token: 0, or the kind of place whose name it is in, the name's form, and the token's part in it.

    Only the default gazetteer counts, as the reader was trained with it.
    """
    return classify(tokens.codes, tokens.starts, tokens.ends, Gazetteer.default().indexes[0].known)
