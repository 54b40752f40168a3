"""Where a post can be seen, and where it was written."""

import re
import unicodedata
from typing import Any, NamedTuple

from crisiswire.limits import origin_problem

from .names import coordinate_names, normalize

_BLUESKY_URI = re.compile(r"at://([\w:.%-]+)/app\.bsky\.feed\.post/([\w:.~-]+)")
_TWEET_PATH = re.compile(r"/\w+/status/\d+")
_DEGREES = r"(-?\d{1,3}\.\d+)"
_PAIR = re.compile(rf"\(?{_DEGREES}(?:, ?| ){_DEGREES}\)?")
_SIGNS = str.maketrans("−–,", "--.")
_ANGLE = re.compile(r"""[-+(NSEW]? ?([\d.]+) ?(?:° ?(?:([\d.]+)['′] ?(?:([\d.]+)(?:"|′′|''))?)?)? ?[-)NSEW]?""")
_WELL_KNOWN_TEXT = re.compile(r"POINT ?\((\S+) (\S+)\)", re.IGNORECASE)


class Point(NamedTuple):
    latitude: float
    longitude: float


def link_from(value: Any) -> str:
    """A web address, also from a Bluesky URI and from Reddit's and Twitter's paths. Anything else is none."""
    link = value.strip() if isinstance(value, str) else ""
    if uri := _BLUESKY_URI.fullmatch(link):
        link = f"https://bsky.app/profile/{uri[1]}/post/{uri[2]}"
    elif link.startswith("/r/"):
        link = "https://www.reddit.com" + link
    elif _TWEET_PATH.fullmatch(link):
        link = "https://x.com" + link
    return "" if origin_problem(link, None) else link


def point_at(latitude: Any, longitude: Any) -> Point | None:
    """Exporters write 0, 0 for no position."""
    try:
        point = Point(_degrees(latitude), _degrees(longitude))
    except ValueError:
        return None
    return point if any(point) and not origin_problem("", point) else None


def _degrees(value: Any) -> float:
    """Also 3°15'W, and a spreadsheet's ways with a minus."""
    if isinstance(value, float):
        return value
    text = unicodedata.normalize("NFKC", str(value)[:60].replace("º", "°")).translate(_SIGNS).strip().upper()
    if not (angle := _ANGLE.fullmatch(text)):
        raise ValueError(text)
    size = sum(float(part) / 60**place for place, part in enumerate(angle.groups()) if part)
    return -size if re.search("[-(SW]", text) else size


def point_in(name: str, value: Any) -> Point | None:
    """From one value, if it or its column's name leaves no doubt about which coordinate comes first."""
    if isinstance(value, dict):
        inner = value.get("coordinates")
        if isinstance(inner, dict):
            return point_in("coordinates", inner)
        if value.get("type") == "Point" and isinstance(inner, list | tuple) and len(inner) > 1:
            # Twitter's `geo` looks like GeoJSON, but has the latitude first.
            return point_at(inner[0], inner[1]) if name == "geo" else point_at(inner[1], inner[0])
        fields = {normalize(key): each for key, each in value.items()}
        names = coordinate_names(fields)
        return point_at(fields[names[0]], fields[names[1]]) if names else None
    if not isinstance(value, str):
        return None
    if text := _WELL_KNOWN_TEXT.fullmatch(value):
        return point_at(text[2], text[1])
    pair = None if "coordinates" in name else _PAIR.fullmatch(value.strip())
    return point_at(pair[1], pair[2]) if pair else None
