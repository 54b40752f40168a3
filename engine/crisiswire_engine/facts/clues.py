"""The evidence in a post of which event it is about."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise

from msgspec import Struct

from crisiswire_engine.facts.records import NOWHERE, Stretch, Where
from crisiswire_engine.facts.scene import Mention, Scene, name_key
from crisiswire_engine.places import Level, Place
from crisiswire_engine.sketches.hashing import hash_words

MOST_PLACES, MOST_TAGS = 6, 4
CELL_DEGREES = 3
SHORTEST_STORY = 12


class Spot(Struct, frozen=True, array_like=True, gc=False):
    where: Where
    words: Stretch
    cell: tuple[int, int] | None
    """Its square on a coarse grid, unless it is a country or is not in the gazetteer."""


class Clues(Struct, frozen=True, array_like=True, gc=False):
    hazards: tuple[str, ...] = ()
    storm: int = 0
    """The storm's name, less any possessive, hashed as a term."""
    storm_words: Stretch = NOWHERE
    tags: tuple[int, ...] = ()
    spots: tuple[Spot, ...] = ()


def stories(scene: Scene) -> Iterator[Stretch]:
    """The items of a digest, or else the whole post."""
    text = scene.doc.cleaned
    starts = [found.start() for found in scene.doc.language.words.next_story.finditer(text)]
    bounds = [0, *(start for start in starts if start >= SHORTEST_STORY), len(text)]
    return pairwise(bounds)


def clues_in(scene: Scene, story: Stretch, mentions: Sequence[Mention]) -> Clues:
    doc, words = scene.doc, scene.doc.language.words
    hazards = words.hazards_in(doc.folded[story[0] : story[1]])
    storm = words.storm.search(doc.cleaned, *story) if "storm" in hazards else None
    named = storm.span(storm.lastindex or 0) if storm else NOWHERE
    tags = words.hashtag.findall(doc.folded, *story)[:MOST_TAGS] if "#" in doc.folded else ()
    spots = {each.where: each for each in mentions if story[0] <= each.words[0] < story[1]}
    return Clues(
        hazards,
        _term(doc.folded[slice(*named)].removesuffix("s")) if storm else 0,
        named,
        tuple(map(name_key, tags)),
        tuple([Spot(each.where, each.words, _cell(each.place)) for each in islice(spots.values(), MOST_PLACES)]),
    )


def _cell(place: Place | None) -> tuple[int, int] | None:
    if not place or place.level == Level.COUNTRY:
        return None
    return int(place.lat // CELL_DEGREES), int(place.lon // CELL_DEGREES)


@lru_cache(256)
def _term(word: str) -> int:
    return int(hash_words([word])[0])
