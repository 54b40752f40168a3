"""An operator's own places, from CSV or GeoJSON."""

import csv
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import shapely
import xxhash
from charset_normalizer import from_bytes
from shapely.geometry import shape

from crisiswire_engine.places.gazetteer import Gazetteer
from crisiswire_engine.places.index import FIRST_OWN_ID, Entry, Form
from crisiswire_engine.places.place import Level, Place, distance_km
from crisiswire_engine.places.wordings import HAN, LONGEST, WORD

MOST_BYTES = 256 << 20
USUAL_RADIUS_KM = {Level.COUNTRY: 500, Level.PROVINCE: 100, Level.COUNTY: 20, Level.TOWN: 3, Level.SITE: 0.5}
SYNONYMS = {
    "latitude": "lat", "y": "lat", "纬度": "lat", "longitude": "lon", "lng": "lon", "long": "lon", "x": "lon",
    "经度": "lon", "名称": "name", "别名": "aliases", "alias": "aliases",
}  # fmt: skip

Record = dict[str, Any]


def own_entries(paths: Sequence[Path], world: Gazetteer) -> list[Entry]:
    entries: dict[int, Entry] = {}
    latest: dict[str, Entry] = {}
    for path in paths:
        where, read = "", 0
        try:
            text = _text(path)
            for where, record in _features(text) if text.lstrip().startswith("{") else _rows(text):
                entry = _entry(record)
                entry.parent = _parent(entry, _words(record.get("within")), latest, world)
                latest[entry.name.casefold()] = known = entries.setdefault(entry.id, entry)
                known.also(entry.others, Form.NAME)
                where, read = "", read + 1
            if not read:
                raise ValueError("it holds no place")
        except (ValueError, OSError, csv.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise ValueError(f"gazetteer {path}{where}: {reason}") from error
    return list(entries.values())


def _text(path: Path) -> str:
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"it is over {MOST_BYTES >> 20} MB")
    data = path.read_bytes()
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        if match := from_bytes(data, cp_isolation=["utf_16", "gb18030", "cp1252"], threshold=0.5).best():
            return str(match)
    raise ValueError("it is not text; save it as CSV or GeoJSON in UTF-8")


def _named(values: Mapping[str, Any]) -> Record:
    keys = (key.strip().lower() for key in values)
    return {SYNONYMS.get(key, key): value for key, value in zip(keys, values.values(), strict=True)}


def _rows(text: str) -> Iterator[tuple[str, Record]]:
    lines = text.splitlines(keepends=True)
    heading = next((line for line in lines if WORD.search(line)), "")
    reader = csv.reader(lines, delimiter=max(",;\t", key=heading.count), skipinitialspace=True)
    rows = (row for row in reader if "".join(row).strip())
    header = next(rows, [])
    if missing := sorted({"name", "lat", "lon"} - set(_named(dict.fromkeys(header)))):
        raise ValueError(f"its first row must name the columns, and lacks {', '.join(missing)}")
    for row in rows:
        if "".join(row[len(header) :]).strip():
            raise ValueError(f"line {reader.line_num} has more cells than the first row; quote those with a comma")
        yield f", line {reader.line_num}", _named(dict(zip(header, row, strict=False)))


def _features(text: str) -> Iterator[tuple[str, Record]]:
    try:
        document = json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    features = [document] if document.get("type") == "Feature" else document.get("features")
    if not isinstance(features, list):
        raise ValueError("it must be a GeoJSON FeatureCollection or Feature")
    for number, feature in enumerate(features, 1):
        try:
            record, geometry = _named(feature["properties"] or {}), shape(feature["geometry"])
            middle, (west, south, east, north) = geometry.representative_point(), geometry.bounds
            position = {"lat": middle.y, "lon": middle.x}
            if east - west > 180:  # It crosses the antimeridian.
                west, south, east, north = max(shapely.get_parts(geometry), key=shapely.area).bounds
        except (KeyError, IndexError, TypeError, AttributeError, ValueError, shapely.errors.ShapelyError) as error:
            raise ValueError(f"feature {number} needs properties and a valid geometry") from error
        reach = distance_km(south, west, north, east) / 2 or None
        yield f", feature {number}", {"radius_km": reach} | record | position


def _entry(record: Record) -> Entry:
    name, listed = _words(record.get("name")), record.get("aliases") or []
    aliases = [*filter(None, map(_words, listed if isinstance(listed, list) else re.split("[|;；、]", str(listed))))]
    if not all(1 < len(each) <= LONGEST and WORD.search(each) for each in (name, *aliases)):
        raise ValueError(f"a name, and each alias, must have 2 to {LONGEST} characters")
    level = Level.__members__.get(_words(record.get("level")).upper() or "SITE")
    if level is None:
        raise ValueError(f"level must be one of {', '.join(Level.__members__).lower()}")
    lat, lon = _number(record, "lat", -90, 90), _number(record, "lon", -180, 180)
    id = FIRST_OWN_ID | xxhash.xxh3_64_intdigest(f"{name} {lat:.2f} {lon:.2f}".encode(errors="replace")) >> 3
    entry = Entry(id, 0, level, name, lat, lon, _number(record, "radius_km", 0, 10_000, USUAL_RADIUS_KM[level]))
    entry.population = int(_number(record, "population", 0, 2_000_000_000, 0))
    entry.chinese = next(filter(HAN.search, (name, *aliases)), "")
    entry.also(aliases, Form.NAME)
    return entry


def _words(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())


def _number(record: Record, key: str, low: int, high: int, usual: float | None = None) -> float:
    written = _words(record.get(key))
    if not written and usual is not None:
        return usual
    try:
        number = float(written.replace(",", "" if key == "population" else "."))
    except ValueError:
        number = float("nan")
    if not low <= number <= high:
        unit = " degrees of WGS 84" if usual is None else ""
        raise ValueError(f"{key} must be a number from {low} to {high}{unit}, not {written[:40]!r}")
    return number


def _parent(entry: Entry, within: str, earlier: Mapping[str, Entry], world: Gazetteer) -> int:
    """The place that it says it is in, or else the one around the nearest town."""
    if own := earlier.get(within.casefold()):
        return own.id

    def distance(place: Place) -> float:
        return distance_km(entry.lat, entry.lon, place.lat, place.lon)

    if within:
        if named := [place for place in world.candidates(within) if distance(place) < 2 * place.radius_km + 50]:
            return named[0].id
        raise ValueError(f"within {within[:LONGEST]!r} is neither a known place near it nor one listed earlier")
    if not (town := world.nearest_town(entry.lat, entry.lon)):
        return 0
    areas = [area for area in map(world.get, town.lineage) if area and area.level < entry.level]
    return next((area.id for area in reversed(areas) if area != town or town.covers(entry.lat, entry.lon)), 0)
