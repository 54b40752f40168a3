"""What people ask of a long stream, each as the SDK, the page and the command line ask it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict

from crisiswire import CaseFilter, Client, Filter
from crisiswire_server.benchmark.corpus import PIECE, Corpus

PAGE = 50
EXPORTS = "markdown", "html", "json", "csv", "geojson"
AREA_DEGREES = 0.5


class Question(NamedTuple):
    sdk: Callable[[], object]
    method: str
    body: dict[str, Any]
    command: Sequence[object]


def questions(corpus: Corpus, client: Client, stream: str, posts: int, cursor: int) -> dict[str, Question]:
    """Reading changes nothing, so these can be asked again."""
    seen = client.summary(stream)
    event = seen.events[0].id if seen.events else ""
    places = [place for each in seen.events for place in each.places] + [need.position for need in seen.needs]
    located = [(place.text, place.latitude, place.longitude) for place in places if place.HasField("latitude")]
    place, north, east = next(iter(located), corpus.town)
    south, west = max(north - AREA_DEGREES, -90), max(east - AREA_DEGREES, -180)
    area = south, west, min(north + AREA_DEGREES, 90), min(east + AREA_DEGREES, 180)
    pieces = Counter(piece.strip() for text in corpus.texts[:2000] for piece in PIECE.findall(text))
    word = max(pieces, key=lambda piece: (piece.isalpha() and len(piece.encode()) > 5, pieces[piece]))
    early, late = corpus.time_of(posts // 4), corpus.time_of(3 * posts // 4)
    named = {"stream": stream}

    def summary(chosen: Filter, *flags: object, **asked: Any) -> Question:
        body = named | asked | {"filter": MessageToDict(chosen.message())}
        ask = partial(client.summary, stream, filter=chosen, **asked)
        return Question(ask, "GetSummary", body, ["summary", stream, *flags])

    def export(form: str) -> Question:
        body = {"summary": named, "format": f"EXPORT_FORMAT_{form.upper()}"}
        ask = partial(client.export, stream, form)
        return Question(ask, "ExportBriefing", body, ["export", stream, "--format", form])

    return {
        "Summary": summary(Filter()),
        "Changes": summary(Filter(), "--since", cursor, since=cursor),
        "One event": summary(Filter(), "--event", event, event=event),
        "By category": summary(Filter(categories=["infrastructure"]), "--category", "infrastructure"),
        "By word": summary(Filter(words=word), "--words", word),
        "By place": summary(Filter(place=place), "--place", place),
        "By area": summary(Filter(area=area), f"--area={','.join(map(str, area))}"),
        "Half the time": summary(Filter(start_time=early, end_time=late), "--from", early, "--until", late),
        "As of earlier": summary(Filter(end_time=late), "--until", late),
        "Search": Question(
            lambda: next(client.posts(stream, filter=Filter(words=word), page_size=PAGE), None),
            "ListPosts",
            named | {"filter": {"words": word}, "pageSize": PAGE},
            ["posts", stream, f"--words={word}"],
        ),
        "Timeline": Question(partial(client.timeline, stream), "GetTimeline", named, ["timeline", stream]),
        **{f"Export, {form}": export(form) for form in EXPORTS},
        "List cases": Question(
            lambda: next(client.cases(stream, filter=CaseFilter(active=True), page_size=PAGE), None),
            "ListCases",
            named | {"filter": {"active": True}, "pageSize": PAGE},
            ["cases", "list", stream, "--active"],
        ),
        "Export cases": Question(
            partial(client.export_cases, stream),
            "ExportCases",
            named | {"format": "EXPORT_FORMAT_CSV"},
            ["cases", "export", stream],
        ),
    }


def corrections(client: Client, stream: str, post_id: str, author: str) -> dict[str, Question]:
    """Each can be made once."""
    case, named = next(client.cases(stream, page_size=1)), {"stream": stream}
    return {
        "Edit a case": Question(
            partial(client.update_case, stream, case, note="seen"),
            "UpdateCase",
            named | {"caseId": case.id, "version": case.version, "note": "seen"},
            ["cases", "update", stream, case.id, "--version", case.version, "--note", "seen"],
        ),
        "Mark": Question(
            partial(client.create_mark, stream, post_id, "verified"),
            "CreateMark",
            named | {"postId": post_id, "verdict": "VERDICT_VERIFIED"},
            ["marks", "add", stream, post_id, "verified"],
        ),
        "Delete an author": Question(
            partial(client.delete_posts, stream, author=author),
            "DeletePosts",
            named | {"author": author},
            ["delete-posts", stream, "--author", author, "--yes"],
        ),
    }
