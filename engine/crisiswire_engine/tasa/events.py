"""Groups topics into events. The paper has no such step: its five topics are five disasters."""

from functools import cache
from typing import NamedTuple

import numpy as np

from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.places import chinese_regions
from crisiswire_engine.sketches.hashing import hash_words
from crisiswire_engine.tasa.sample import slots_of

SAME_EVENT_COSINE = 0.25
LOCATED_SHARE = 0.15
"""A topic is in a region if this share of its posts name it."""
ELSEWHERE_RATIO = 0.25
TWIN_DISCOUNT = 0.5
"""An event that only its region tells from a larger one may be that one spreading, so it counts for less."""
MOST_GROUPED = 100


class Events(NamedTuple):
    of_topic: Ints
    """An event goes by the number of its most prominent topic."""
    sizes: Floats


def group_events(profiles: Floats, prominence: Floats, slots: Ints) -> Events:
    """A large event falls into several topics, whose posts share their commonest words.

    So do the posts about two floods, but those name different provinces or countries.
    """
    vectors = profiles / np.maximum(np.linalg.norm(profiles, axis=1, keepdims=True), 1e-30)
    regions = _region_shares(profiles, slots)
    of_topic, discounts, leaders = np.arange(len(profiles)), np.ones_like(prominence), [0]
    for topic in range(1, min(len(profiles), MOST_GROUPED)):
        cosines = np.einsum("ij,j->i", vectors[leaders], vectors[topic])
        alike = [leaders[index] for index in np.argsort(-cosines) if cosines[index] >= SAME_EVENT_COSINE]
        of_topic[topic] = next((leader for leader in alike if not _apart(regions[topic], regions[leader])), topic)
        if of_topic[topic] == topic:
            leaders.append(topic)
            discounts[topic] = TWIN_DISCOUNT if alike else 1
    return Events(of_topic, np.bincount(of_topic, prominence, len(profiles)).astype(np.float32) * discounts)


def _apart(one: Floats, other: Floats) -> bool:
    return all(
        here.max() >= LOCATED_SHARE and there[here.argmax()] < ELSEWHERE_RATIO * here.max()
        for here, there in ((one, other), (other, one))
    )


def _region_shares(profiles: Floats, slots: Ints) -> Floats:
    shares, region_of = np.zeros((len(profiles), len(chinese_regions())), np.float32), _regions_by_slot()
    for node, slot in enumerate(slots.tolist()):
        if slot in region_of:
            shares[:, region_of[slot]] += profiles[:, node]
    return shares


@cache
def _regions_by_slot() -> dict[int, int]:
    return {
        slot: region
        for region, names in enumerate(chinese_regions())
        for slot in slots_of(hash_words(name + suffix for name in names for suffix in ("", *"省市州"))).tolist()
    }
