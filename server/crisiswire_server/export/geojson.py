"""The calls, and the figures and statuses that have a position, as GeoJSON (RFC 7946)."""

from typing import Any

from crisiswire.v1.post_pb2 import Place, Precision
from crisiswire_server.export.document import Document, one_line
from crisiswire_server.export.entries import Entry

LAYERS = {"needs": "call", "figures": "figure", "place figures": "figure"}
TEXTS = "event", "kind", "heading", "text", "state", "place", "contacts", "time", "mark"


def to_geojson(document: Document) -> dict[str, Any]:
    """A call with no position is kept, with a null geometry, so that none is lost on the way to a map."""
    features = [
        _feature(LAYERS.get(section.name, "status"), entry, entry.position)
        for chapter in document.chapters
        for section in chapter.sections
        for entry in section.entries
        if entry.position is not None and section.name != "changes"
        if section.name == "needs" or entry.position.HasField("latitude")
    ]
    return {"type": "FeatureCollection", "features": features, "notes": [document.title, *document.notes]}


def _feature(layer: str, entry: Entry, place: Place) -> dict[str, Any]:
    known = place.HasField("latitude")
    point = {"type": "Point", "coordinates": [round(place.longitude, 6), round(place.latitude, 6)]}
    properties = {
        "layer": layer,
        **{name: one_line(getattr(entry, name)) for name in TEXTS},
        "remarks": one_line(" · ".join(entry.remarks)),
        "value": entry.value,
        "precision": Precision.Name(place.precision).removeprefix("PRECISION_").lower() if known else "none",
        "radius_km": round(place.radius_km, 2) if known else None,
        "posts": entry.posts,
        "authors": entry.authors,
        "post_id": entry.post_ids[0] if entry.post_ids else "",
    }
    return {"type": "Feature", "geometry": point if known else None, "properties": properties}
