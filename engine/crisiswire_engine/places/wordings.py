"""From a name as a post writes it, such as `northern Kerala` or 四川省泸定县, to the places that it could mean."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.lang.en import places as english
from crisiswire_engine.lang.zh import places as chinese
from crisiswire_engine.places.index import FIRST_OWN_ID, LIKELIHOOD, Form
from crisiswire_engine.places.place import Level, Place
from crisiswire_engine.text.characters import fold

LONGEST, MOST_CANDIDATES = 80, 120
ANY, AREAS, TOWNS = frozenset(Level), frozenset({Level.COUNTY, Level.PROVINCE}), frozenset({Level.TOWN, Level.SITE})
KINDS = {
    **dict.fromkeys(english.COUNTY_WORDS.split(), AREAS),
    **dict.fromkeys(english.PROVINCE_WORDS.split(), AREAS),
    **dict.fromkeys(english.TOWN_WORDS.split(), TOWNS),
    **dict.fromkeys(english.AREA_WORDS.split(), ANY),
}
PARTS = frozenset(english.PARTS.split())
GENERIC = PARTS.union(KINDS)
WIDE = frozenset(re.split(r",\s", english.WIDE))
FACILITY = re.compile(
    rf"(?: (?:{'|'.join(english.FACILITY_KINDS.split())}))* (?:{'|'.join(english.FACILITIES.split())})$", re.I
)
WORD = re.compile(r"[^\W_]+")
CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
HAN = re.compile(r"[\u3400-\u9fff]")
HAN_AREA = re.compile(f"^(?:位于|在)|(?<=..)(?:{'|'.join(chinese.AREA_WORDS.split())})$")
HAN_SUFFIX = re.compile("|".join(chinese.SUFFIXES.split()))
HAN_STREET = re.compile("[东西南北中]?(?:路|街(?!道)|大道|大街|巷)")
LEAST_PEOPLE = {Level.COUNTRY: 100_000, Level.PROVINCE: 20_000}
FAME = {Level.COUNTRY: 4, Level.PROVINCE: 2}
NAMESAKE_WEIGHT = 100
OWN_WEIGHT = 1_000_000
"""An operator lists a place because posts are likely to mean it, so it weighs more than any city."""

Lookup = Callable[[str], list[tuple[Place, Form]]]


class Candidate(NamedTuple):
    place: Place
    weight: float
    """How much it is talked of by this name, with nothing else known."""


def size(place: Place) -> float:
    """Talk of a place grows more slowly than its people."""
    return float((place.population + LEAST_PEOPLE.get(place.level, 500)) ** 0.75)


def _weight(place: Place, form: Form) -> float:
    if place.id >= FIRST_OWN_ID:
        return max(size(place), OWN_WEIGHT)
    if form == Form.CODE:  # People abbreviate provinces much more than countries.
        return size(place) * LIKELIHOOD[form] * (0.3 if place.level == Level.COUNTRY else 3)
    return size(place) * LIKELIHOOD[form] * FAME.get(place.level, 1)


def candidates_of(name: str, lookup: Lookup) -> tuple[Candidate, ...]:
    if len(name) > LONGEST:
        return ()
    weights = _chinese(fold(name), lookup) if HAN.search(name) else _english(name, lookup)
    ranked = sorted(weights.items(), key=lambda pair: (-pair[1], pair[0].id))
    return tuple(Candidate(*pair) for pair in ranked[:MOST_CANDIDATES])


def _english(name: str, lookup: Lookup) -> dict[Place, float]:
    first, comma, rest = name.partition(",")
    if comma and not lookup(name):
        return _within(_english(first, lookup), _english(rest, lookup))
    weights: dict[Place, float] = {}
    words = WORD.findall(CAMEL.sub(" ", re.sub(r"['’]s\b", "", name)))
    for wording, levels, share in _readings(words):
        if wording.lower() in WIDE or (share < 1 and wording.lower() in GENERIC):
            break
        bare = levels == ANY and wording.rpartition(" ")[2].lower() not in KINDS
        for place, form in () if wording in ENGLISH.stop_words else lookup(wording):
            if place.level in levels:
                weight = share * _weight(place, min(form, Form.SHORT) if levels == AREAS else form)
                if (bare and place.level == Level.COUNTY) or (form == Form.CODE and wording.islower()):
                    weight *= 0.3
                weights[place] = max(weights.get(place, 0), weight)
    if weights or not 1 < len(words) < 6:
        return weights
    for cut in range(len(words) - 1, 0, -1):  # Such as `Austin Texas`.
        if found := _within(*(_weigh(lookup(" ".join(part))) for part in (words[:cut], words[cut:]))):
            return found
    return {}


def _readings(words: list[str], share: float = 1) -> Iterator[tuple[str, frozenset[Level], float]]:
    """The name itself, then ever looser readings of it, each with the levels that fit and how likely it is."""
    if not words:
        return
    whole, first, last = " ".join(words), words[0].lower(), words[-1].lower()
    yield whole, ANY, share
    if len(words) > 1:
        if last in KINDS and not PARTS.issuperset(map(str.lower, words[:-1])):
            yield " ".join(words[:-1]), KINDS[last], share * 0.2
            yield " ".join(words[:-1]), ANY, share * 0.002
        if first in KINDS and words[1].lower() == "of":
            yield " ".join(words[2:]), KINDS[first], share * 0.2
        if facility := FACILITY.search(whole):
            yield whole[: facility.start()], TOWNS, share * 0.1
        if first in PARTS:
            yield from _readings(words[1:], share * (1 if first == "the" else 0.01))
    if last.endswith("s") and len(last) > 5:  # A possessive with no apostrophe, or a plural.
        yield whole[:-1], ANY, share * 0.01


def _chinese(name: str, lookup: Lookup) -> dict[Place, float]:
    """An address runs from large to small. It means the last place that it names inside those before."""
    if whole := _weigh(lookup(name)):
        return whole
    rest, found = HAN_AREA.sub("", "".join(WORD.findall(name))), dict[Place, float]()
    lone = None
    while len(rest) > 1:
        for end in range(min(len(rest), 16), 1, -1):
            named = {} if HAN_STREET.match(rest, end) else _weigh(lookup(rest[:end]))
            if inner := _within(named, found) if found else named:
                break
        else:
            break
        suffix = HAN_SUFFIX.match(rest, end)
        if not found and suffix and suffix[0] in "街道镇乡村":  # 中山村 is not in 中山.
            return {place: weight for place, weight in inner.items() if place.level >= Level.TOWN}
        if not found and not suffix and end < len(rest) and not HAN_SUFFIX.fullmatch(rest[end - 1]):
            lone = inner
        rest, found = rest[suffix.end() if suffix else end :], inner
    # A shop or a firm, such as 北京烤鸭店, can be named after anywhere.
    return {place: min(weight / 100, NAMESAKE_WEIGHT) for place, weight in found.items()} if found is lone else found


def _weigh(named: list[tuple[Place, Form]]) -> dict[Place, float]:
    return {place: _weight(place, form) for place, form in named}


def _within(inner: dict[Place, float], outer: dict[Place, float]) -> dict[Place, float]:
    """Those inside one of the outer places, which lends them its weight."""
    weights = {place.id: weight for place, weight in outer.items()}
    lent = {place: max(weights.get(id, 0) for id in place.lineage) for place in inner}
    return {place: inner[place] + weight for place, weight in lent.items() if weight}
