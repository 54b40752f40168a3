"""The place and the area of a filter."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crisiswire.v1.post_pb2 import PostFilter
from crisiswire_engine.facts.scene import place_names
from crisiswire_engine.kernel import Ints, Mask
from crisiswire_engine.places import Area, Context, Place
from crisiswire_engine.posts import Doc
from crisiswire_engine.text.search import containing_all, folded_lines
from crisiswire_server.errors import invalid
from crisiswire_server.storage.records import Record

UNSEEN, BY_POINT = -1, 2**31 - 1
REMEMBERED_REGIONS = 4


class Regions:
    """Makes a stream's regions, and remembers for the last few which posts may name them."""

    def __init__(self, live: Context) -> None:
        self._live, self._names = live, dict[Place | Area | None, NDArray[np.int32]]()

    def of(self, wanted: PostFilter, next_seq: int) -> Region | None:
        """None if there is no area, and no place that the gazetteer knows."""
        name, area = wanted.place.strip(), _area_of(wanted)
        known = self._live.gazetteer.candidates(name) if name else []
        if not known and not area:
            return None
        context = Context(self._live.gazetteer)
        context.restore(self._live.state())  # A copy, since it is used while ingest goes on.
        place = (context.resolve([name])[0] or known[0]) if known else None
        seen = self._names.pop(place or area, np.zeros(0, np.int32))
        names = (
            np.concatenate([seen, np.full(next_seq - len(seen), UNSEEN, np.int32)]) if next_seq > len(seen) else seen
        )
        self._names = dict([*self._names.items(), (place or area, names)][-REMEMBERED_REGIONS:])
        return Region(context, name, place, area, names)


@dataclass(frozen=True)
class Region:
    context: Context
    name: str
    place: Place | None
    area: Area | None
    names: NDArray[np.int32]
    """For each post that `shortlist` has seen, a number for the name that put it there, or 0."""

    def holds(self, place: Place) -> bool:
        return (not self.place or place.inside(self.place)) and (not self.area or place.in_area(self.area))

    def holding(self, place_ids: Ints, lats: Any, lons: Any) -> Mask:
        """Which of some positions are in it."""
        held: Mask = self.area.holds(lats, lons) if self.area else np.ones(len(place_ids), np.bool_)
        if self.place:
            places = filter(None, map(self.context.gazetteer.get, np.unique(place_ids[place_ids > 0]).tolist()))
            inside = np.isin(place_ids, [place.id for place in places if place.inside(self.place)])
            points = np.flatnonzero((place_ids <= 0) & ~np.isnan(lats))
            inside[points] = list(map(self.place.covers, lats[points], lons[points], strict=True))
            held &= inside
        return held

    def shortlist(self, record: Record, among: Mask) -> Mask:
        """The posts that `admits` may pass, found without reading them."""
        seqs = record.seqs
        unseen = among.copy()
        unseen[among] = self.names[seqs[among]] == UNSEEN
        if unseen.any():
            codes, lines = folded_lines(record.texts, record.rows["text_bytes"].astype(np.int64), unseen)
            names = self.context.gazetteer.may_name(self.place or self.area, codes, lines)  # type: ignore[arg-type]
            if self.area and not self.place:
                inside = [seq for seq, (_, point) in record.origins().items() if point and self.area.holds(*point)]
                names[np.isin(seqs[unseen], inside)] = BY_POINT
            self.names[seqs[unseen]] = names
        found = among.copy()
        found[among] = self.names[seqs[among]] > 0
        return found

    def admits(self, doc: Doc) -> bool:
        places = [place for place in self.context.resolve(place_names(doc)) if place]
        if self.place and not any(place.inside(self.place) for place in places):
            text = doc.post.text.encode()
            if not containing_all(text, np.array([len(text)]), [self.name], np.ones(1, np.bool_), whole=True)[0]:
                return False
        if not self.area or (doc.post.point and self.area.holds(*doc.post.point)):
            return True
        return any(place.in_area(self.area) for place in places)


def _area_of(wanted: PostFilter) -> Area | None:
    if not wanted.HasField("area"):
        return None
    area = wanted.area
    if not (-90 <= area.south <= area.north <= 90 and abs(area.west) <= 180 and abs(area.east) <= 180):
        raise invalid("an area needs south ≤ north, within ±90 degrees, and west and east within ±180")
    return Area(area.south, area.west, area.north, area.east)
