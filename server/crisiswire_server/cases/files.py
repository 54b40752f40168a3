"""Cases as CSV or GeoJSON, written a page at a time."""

import csv
import io
import json
from collections.abc import Sequence

from crisiswire.arguments import enum_names
from crisiswire.v1 import case_pb2 as pb
from crisiswire.v1.post_pb2 import Precision
from crisiswire.v1.summary_pb2 import NeedKind
from crisiswire_server.export import escape_controls
from crisiswire_server.export.masking import without_phones
from crisiswire_server.export.spreadsheet import text_cell

STATUSES, FLAGS, KINDS, PRECISIONS = (
    {value: name for name, value in enum_names(enum).items()}
    for enum in (pb.CaseStatus, pb.CaseFlag, NeedKind, Precision)
)
WRITTEN_BY_PEOPLE = "assignee", "address", "contacts", "vulnerable", "text", "notes", "post_ids"


def csv_part(cases: Sequence[pb.Case], *, first: bool, last: bool, show_phones: bool) -> pb.ExportCasesResponse:
    file = io.StringIO()
    writer = csv.DictWriter(file, list(_row(pb.Case(), show_phones)))
    if first:
        file.write("\ufeff")  # Without it Excel assumes the system's legacy encoding.
        writer.writeheader()
    for row in (_row(case, show_phones) for case in cases):
        writer.writerow(row | {column: text_cell(str(row[column])) for column in WRITTEN_BY_PEOPLE})
    return pb.ExportCasesResponse(content=file.getvalue().encode(), media_type="text/csv", extension="csv")


def geojson_part(cases: Sequence[pb.Case], *, first: bool, last: bool, show_phones: bool) -> pb.ExportCasesResponse:
    """A case with no position is a feature with no geometry, as RFC 7946 allows."""
    text = '{"type": "FeatureCollection", "features": [' if first else ""
    for at, case in enumerate(cases):
        row = _row(case, show_phones)
        point = [row.pop("longitude"), row.pop("latitude")]
        geometry = None if None in point else {"type": "Point", "coordinates": point}
        feature = {"type": "Feature", "id": row.pop("id"), "geometry": geometry, "properties": row | {"case": case.id}}
        text += ("\n" if first and not at else ",\n") + escape_controls(json.dumps(feature, ensure_ascii=False))
    text += "\n]}\n" if last else ""
    return pb.ExportCasesResponse(content=text.encode(), media_type="application/geo+json", extension="geojson")


def _row(case: pb.Case, show_phones: bool) -> dict[str, object]:
    case = case if show_phones else without_phones(case)
    call, place = case.call, case.call.position
    located = place.HasField("latitude")
    notes = (each for each in case.history if each.note and not each.HasField("undo_time"))
    return {
        "id": case.id,
        "status": STATUSES.get(case.status, ""),
        "assignee": case.assignee,
        "flag": FLAGS.get(case.flag, ""),
        "kinds": " ".join(KINDS[kind] for kind in call.kinds),
        "urgency": round(call.urgency, 2),
        "first_posted": case.start_time.ToJsonString() if case.HasField("start_time") else None,
        "address": call.place,
        "latitude": round(place.latitude, 6) if located else None,
        "longitude": round(place.longitude, 6) if located else None,
        "precision": PRECISIONS.get(place.precision, ""),
        "radius_km": round(place.radius_km, 2) if located else None,
        "contacts": ", ".join(call.contacts),
        "people": call.people or None,
        "vulnerable": ", ".join(call.vulnerable),
        "text": call.text,
        "notes": " | ".join(f"{each.actor}: {each.note}" if each.actor else each.note for each in notes),
        "event": call.event_id,
        "posts": call.post_count,
        "post_ids": " ".join(call.post_ids),
    }
