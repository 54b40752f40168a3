"""The briefing as a file."""

import json
import re

from google.protobuf.json_format import MessageToJson

from crisiswire.v1 import summary_pb2 as pb
from crisiswire_server.errors import invalid
from crisiswire_server.export.document import Document
from crisiswire_server.export.geojson import to_geojson
from crisiswire_server.export.html_file import to_html
from crisiswire_server.export.markdown import to_markdown
from crisiswire_server.export.spreadsheet import to_csv

__all__ = ["escape_controls", "export_briefing"]

CONTROLS = re.compile(r"[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
"""JSON allows these raw, but a terminal obeys them: C1 controls, and those that reorder text."""


def export_briefing(summary: pb.Summary, request: pb.ExportBriefingRequest) -> pb.ExportBriefingResponse:
    # It loads the engine, which the command line does without when it only prints a report.
    from crisiswire_server.export.masking import without_phones

    if not request.show_phones:
        summary, request = without_phones(summary), without_phones(request)
    match request.format:
        case pb.EXPORT_FORMAT_UNSPECIFIED | pb.EXPORT_FORMAT_MARKDOWN:
            return _file(to_markdown(Document.exported(summary, request).without_repeats()), "text/markdown", "md")
        case pb.EXPORT_FORMAT_HTML:
            return _file(to_html(Document.exported(summary, request).without_repeats()), "text/html", "html")
        case pb.EXPORT_FORMAT_CSV:
            return _file(to_csv(Document.exported(summary, request)), "text/csv", "csv")
        case pb.EXPORT_FORMAT_JSON:
            text = MessageToJson(summary, ensure_ascii=False, always_print_fields_with_no_presence=True)
            return _file(escape_controls(text) + "\n", "application/json", "json")
        case pb.EXPORT_FORMAT_GEOJSON:
            text = json.dumps(to_geojson(Document.exported(summary, request)), ensure_ascii=False)
            return _file(escape_controls(text) + "\n", "application/geo+json", "geojson")
    raise invalid(f"there is no export format {request.format}")


def escape_controls(json_text: str) -> str:
    return CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", json_text)


def _file(text: str, media_type: str, extension: str) -> pb.ExportBriefingResponse:
    return pb.ExportBriefingResponse(content=text.encode(), media_type=media_type, extension=extension)
