"""The gazetteer, and which place a name means."""

from crisiswire_engine.places.context import Context
from crisiswire_engine.places.gazetteer import Gazetteer, name_classes
from crisiswire_engine.places.household import chinese_regions, country_names, household_names
from crisiswire_engine.places.place import Area, Level, Place, distance_km

__all__ = [
    "Area",
    "Context",
    "Gazetteer",
    "Level",
    "Place",
    "chinese_regions",
    "country_names",
    "distance_km",
    "household_names",
    "name_classes",
]
