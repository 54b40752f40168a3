"""Which place a name means, given the post's other names and where the stream is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from crisiswire_engine.places.gazetteer import Gazetteer
from crisiswire_engine.places.place import Level, Place
from crisiswire_engine.places.wordings import Candidate, size
from crisiswire_engine.state import State

MOST_NAMES, MOST_AREAS, MOST_ANSWERS = 32, 256, 1024
LONGEST_WAIT, MEMORY = 256, 4096
"""In posts with a place: how long the stream's whereabouts may go unrevised, and how soon old evidence is halved."""

WORLD = 8e9**0.75
COUNTRY_PULL, STREAM_PULL, POST_PULL = 2.0, 6.0, 30.0
"""How much likelier a post is to name a place where the stream is, or where its other names are, than anywhere."""
UNLISTED, UNLISTED_NEARBY = 30.0, 5000.0
"""The weight of a place that the gazetteer lacks: always, and in addition once the stream is known to be somewhere."""
NOWHERE = 0
"""Its key in a table of pulls."""
ABROAD = 4
"""The least pull of a country, as any stream names those that send help."""
SURE, SAME_KM = 0.65, 30


class Context:
    """A candidate weighs its size, times the pull of the areas around it that the stream and the post name.

    An area's pull is its share of the mentions over its share of the world's size, so a county that is often named
    says more than a country. A name is sure when one place, with its close neighbours, has most of the weight.
    """

    def __init__(self, gazetteer: Gazetteer) -> None:
        self.gazetteer = gazetteer
        self._counts: dict[int, float] = {}
        self._posts = self._revise_at = 0
        self._believe({})

    def observe(self, names: Sequence[str]) -> None:
        """Learn only what the post shows by itself, so that a wrong belief cannot confirm itself."""
        if not (areas := _areas_named(self.gazetteer, tuple(names[:MOST_NAMES]))):
            return
        for id in areas:
            self._counts[id] = self._counts.get(id, 0) + 1
        self._posts += 1
        if self._posts >= self._revise_at:
            self._revise()

    def resolve(self, names: Sequence[str]) -> list[Place | None]:
        key = tuple(dict.fromkeys(names))
        if (answer := self._answers.get(key)) is None:
            if len(self._answers) >= MOST_ANSWERS:
                self._answers.clear()
            groups = (key[start : start + MOST_NAMES] for start in range(0, len(key), MOST_NAMES))
            answer = self._answers[key] = {k: v for group in groups for k, v in _resolve(group, self._alone).items()}
        return [answer.get(name) for name in names]

    def is_abroad(self, place: Place) -> bool:
        """Whether the stream is known to be somewhere, and hardly ever names this place's country."""
        return self._posts >= 20 and self._counts.get(place.lineage[0], 0) < max(self._posts / 50, 2)

    def state(self) -> State:
        return {
            "areas": np.array(list(self._counts), np.int64),
            "counts": np.array(list(self._counts.values()), np.float64),
            "believed": np.array(list(self._pulls), np.int64),
            "pulls": np.array(list(self._pulls.values()), np.float64),
            "posts": np.array([self._posts, self._revise_at], np.int64),
        }

    def restore(self, state: State) -> None:
        self._counts = dict(zip(state["areas"].tolist(), state["counts"].tolist(), strict=True))
        self._posts, self._revise_at = state["posts"].tolist()
        self._believe(dict(zip(state["believed"].tolist(), state["pulls"].tolist(), strict=True)))

    def _revise(self) -> None:
        """Beliefs change at set counts of posts, so that answers can be kept in between."""
        fading = 2 if self._posts >= MEMORY else 1
        kept = sorted(self._counts.items(), key=lambda pair: (-pair[1], pair[0]))[:MOST_AREAS]
        self._counts, self._posts = {id: count / fading for id, count in kept}, self._posts // fading
        self._revise_at = self._posts + min(self._posts // 4, LONGEST_WAIT)
        pulls = {NOWHERE: UNLISTED_NEARBY * self._posts / (self._posts + 20)}
        for id, count in self._counts.items():
            if area := self.gazetteer.get(id):
                pull = COUNTRY_PULL if area.level == Level.COUNTRY else STREAM_PULL
                pulls[id] = pull * count / (self._posts + 2) * _rarity(area)
        self._believe(pulls)

    def _believe(self, pulls: dict[int, float]) -> None:
        self._pulls = pulls
        self._answers: dict[tuple[str, ...], dict[str, Place | None]] = {}
        self._alone = lru_cache(MOST_ANSWERS)(partial(Meanings.of, self.gazetteer, pulls))


def _rarity(area: Place) -> float:
    return WORLD / (size(area) + 30_000)


@lru_cache(8192)
def _areas_named(gazetteer: Gazetteer, names: tuple[str, ...]) -> tuple[int, ...]:
    places = filter(None, _resolve(names, partial(_anywhere, gazetteer)).values())
    return tuple(
        dict.fromkeys(
            id for place in places for id in place.lineage[: len(place.lineage) - (place.level >= Level.TOWN)]
        )
    )


@lru_cache(4096)
def _anywhere(gazetteer: Gazetteer, name: str) -> Meanings | None:
    return Meanings.of(gazetteer, {}, name)


@dataclass(frozen=True)
class Meanings:
    """What a name may mean, before the post's other names are heard."""

    gazetteer: Gazetteer
    priors: Sequence[Candidate]
    candidates: list[Candidate]
    unlisted: float
    surest: Place | None

    @classmethod
    def of(cls, gazetteer: Gazetteer, pulls: Mapping[int, float], name: str) -> Meanings | None:
        if not (known := gazetteer.weighed(name)):
            return None
        candidates, unlisted = _pulled(known, pulls), UNLISTED + pulls.get(NOWHERE, 0)
        return cls(gazetteer, known, candidates, unlisted, _surest(candidates, unlisted))

    @cached_property
    def support(self) -> dict[int, float]:
        return _support(self.gazetteer, self.candidates, self.unlisted)

    @cached_property
    def rivals(self) -> frozenset[int]:
        """The areas whose pull could change the answer."""
        areas = frozenset(id for place, _ in self.candidates for id in place.lineage)
        return areas.difference(self.surest.lineage) if self.surest else areas

    @property
    def is_country(self) -> bool:
        return self.candidates[0].place.level == Level.COUNTRY


def _resolve(names: tuple[str, ...], meanings: Callable[[str], Meanings | None]) -> dict[str, Place | None]:
    known = {name: found for name in names if (found := meanings(name))}
    answers = {name: found.surest for name, found in known.items()}
    for name, found in known.items() if len(known) > 1 else ():
        others = [
            other.support
            for each, other in known.items()
            if found.rivals and other is not found and each.casefold() != name.casefold()
            if not (found.is_country and other.is_country)  # In "Jamaica, Cuba" both are, though Cuba has such a town.
        ]
        if not all(map(found.rivals.isdisjoint, others)):
            together = [
                Candidate(place, weight + prior * sum([each.get(id, 0) for each in others for id in place.lineage]))
                for (place, weight), (_, prior) in zip(found.candidates, found.priors, strict=True)
            ]
            answers[name] = _surest(together, found.unlisted)
    return answers


def _pulled(candidates: Sequence[Candidate], pulls: Mapping[int, float]) -> list[Candidate]:
    pulled = []
    for place, weight in candidates:
        least = ABROAD if pulls and place.level == Level.COUNTRY else 1
        pulled.append(Candidate(place, weight * (least + sum([pulls.get(id, 0) for id in place.lineage]))))
    return pulled


def _support(gazetteer: Gazetteer, candidates: list[Candidate], unlisted: float) -> dict[int, float]:
    """The pull that one name gives the areas that it may be, or may be in."""
    total, pulls = unlisted + sum(weight for _, weight in candidates), dict[int, float]()
    for place, weight in candidates:
        if weight > total / 50:
            for id in place.lineage:
                if (area := gazetteer.get(id)) and area.level < Level.TOWN:
                    pull = POST_PULL if id == place.id and area.level > Level.COUNTRY else COUNTRY_PULL
                    pulls[id] = pulls.get(id, 0) + pull * weight / total * _rarity(area)
    return pulls


def _surest(candidates: list[Candidate], unlisted: float) -> Place | None:
    best = max(candidates, key=lambda candidate: candidate.weight).place
    agreeing = sum(
        weight
        for place, weight in candidates
        if place.inside(best)
        or best.inside(place)
        or (place.lineage[0] == best.lineage[0] and best.km_from(place) < SAME_KM)
    )
    return best if agreeing >= SURE * (unlisted + sum(weight for _, weight in candidates)) else None
