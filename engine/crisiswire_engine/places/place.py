from dataclasses import dataclass
from enum import IntEnum
from math import asin, cos, radians, sin, sqrt
from typing import Any

EARTH_KM = 6371.0


class Level(IntEnum):
    """The values are those of the API's `Precision`. China's prefectures and counties are both `COUNTY`."""

    COUNTRY = 1
    PROVINCE = 2
    COUNTY = 3
    TOWN = 4
    SITE = 5


@dataclass(frozen=True, slots=True)
class Place:
    id: int
    name: str
    level: Level
    lat: float
    lon: float
    radius_km: float
    population: int
    lineage: tuple[int, ...]
    """The ids from its country down to itself."""

    def inside(self, other: Place) -> bool:
        """A place is inside itself."""
        return other.id in self.lineage

    def km_from(self, other: Place) -> float:
        return distance_km(self.lat, self.lon, other.lat, other.lon)

    def covers(self, lat: float, lon: float) -> bool:
        """Whether the point is within the place's rough reach."""
        return distance_km(self.lat, self.lon, lat, lon) <= self.radius_km

    def in_area(self, area: Area) -> bool:
        return bool(area.holds(self.lat, self.lon))


@dataclass(frozen=True, slots=True)
class Area:
    """A rectangle on the map. `west` is greater than `east` where it crosses the antimeridian."""

    south: float
    west: float
    north: float
    east: float

    def holds(self, lat: Any, lon: Any) -> Any:
        """Of one point, or of arrays of them."""
        after, before = lon >= self.west, lon <= self.east
        return (
            (after & before if self.west <= self.east else after | before) & (lat >= self.south) & (lat <= self.north)
        )


def distance_km(lat: float, lon: float, other_lat: float, other_lon: float) -> float:
    across = cos(radians(lat)) * cos(radians(other_lat)) * sin(radians(other_lon - lon) / 2) ** 2
    return 2 * EARTH_KM * asin(min(1, sqrt(sin(radians(other_lat - lat) / 2) ** 2 + across)))
