"""The few hundred names that everybody knows, which mean a place wherever they stand."""

from functools import cache

from crisiswire_engine.lang.zh.places import COUNTRY_ALIASES, EVERYDAY_WORDS, FULL_NAME
from crisiswire_engine.places.gazetteer import Gazetteer
from crisiswire_engine.places.place import Level, Place


def country_names() -> list[str]:
    return [country.name for country in Gazetteer.default().parts(0)]


@cache
def chinese_regions() -> list[list[str]]:
    """Short names in Chinese: each of China's provinces with its prefectures, and each other country."""
    world = Gazetteer.default()
    china = world.candidates("China")[0]

    def names(region: Place) -> list[str]:
        divided = not world.label(region.id, "zh").endswith("市")
        parts = [part for part in world.parts(region.id) if part.level == Level.COUNTY] if divided else []
        labels = [world.label(place.id, "zh") for place in (region, *parts)]
        short = [full[1] if (full := FULL_NAME.fullmatch(label)) else label for label in labels]
        usable = (name for name in short if name >= "\u3400" and name not in EVERYDAY_WORDS.split())
        return [name for name in usable if not parts or world.candidates(name)[0].inside(region)]

    return [
        names(each) for each in (*world.parts(china.id), *world.parts(0)) if each != china and each.level < Level.COUNTY
    ]


@cache
def household_names() -> frozenset[str]:
    """In Chinese."""
    return frozenset(", ".join(COUNTRY_ALIASES.values()).split(", ")).union(*chinese_regions())
