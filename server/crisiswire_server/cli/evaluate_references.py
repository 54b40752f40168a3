"""Reads the reference of a briefing, and checks it against its posts."""

import json
from collections.abc import Iterator, Mapping, Set
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec

from crisiswire_engine.evaluation.briefings import KINDS, Labelled, Reference
from crisiswire_server.cli.evaluate_inputs import FeedReader, event_name
from crisiswire_server.files import FilePost


def read_labelled(path: Path, named: Path | None, reader: FeedReader) -> Labelled:
    """The reference of `flood.csv` is `flood.json` beside it, unless one is named."""
    beside = named or path.with_name(f"{event_name(path)}.json")
    if not beside.is_file() or beside.samefile(path):
        advice = "" if beside == path else f"put {beside.name} beside it, or "
        raise ValueError(f"{path} has no reference: {advice}name one with --reference")
    reference = _parsed(beside, reader.options.encoding)
    feed, records = reader.feed_and_records(path)
    wordings = _wordings(path, records)
    if fault := next(_faults(reference, set(wordings), path.name), ""):
        raise ValueError(f"{beside}: {fault}")
    return Labelled(feed, dict(zip((post.id for post in feed.posts), wordings, strict=True)), reference)


def _parsed(path: Path, encoding: str | None) -> Reference:
    content = path.read_bytes()
    try:
        try:
            value = json.loads(content, object_pairs_hook=_without_repeats)
        except UnicodeError:
            if not encoding:
                raise ValueError("it is not Unicode: give --encoding") from None
            value = json.loads(content.decode(encoding), object_pairs_hook=_without_repeats)
        return msgspec.convert(value, Reference)
    except json.JSONDecodeError as error:
        raise ValueError(f"{path}: line {error.lineno}, column {error.colno} is not JSON: {error.msg}") from None
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise ValueError(f"{path} is not a reference: {str(error).replace('$.', '')}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise ValueError(f"an object has `{name}` twice")
        found[name] = value
    return found


def _wordings(path: Path, records: Mapping[int, FilePost]) -> list[int]:
    """With no column `wording`, each post's number is its position in the file."""
    if all("wording" not in record.fields for record in records.values()):
        return list(records)
    wordings, seen, newest = [], set[int](), -1
    for record in records.values():
        if not (given := str(record.fields.get("wording", "")).strip().removesuffix(".0")).isdecimal():
            raise ValueError(f"{path}: line {record.line}: `wording` must be a whole number, in every post or in none")
        if (number := int(given)) < newest and number not in seen:
            raise ValueError(
                f"{path}: line {record.line}: wording {number} first appears after {newest}. "
                "Put the posts in the order of their time, and number the wordings as they first appear"
            )
        wordings.append(number)
        seen.add(number)
        newest = max(newest, number)
    return wordings


def _faults(reference: Reference, known: Set[int], posts: str) -> Iterator[str]:
    if not (reference.facts or reference.figures or reference.calls is not None):
        yield "there is nothing to score: give `facts`, `figures` or `calls`"
    calls = reference.calls or []
    lists = {"calls": calls, "unsure_calls": reference.unsure_calls}
    lists |= {f"facts[{at}].posts": fact.posts for at, fact in enumerate(reference.facts)}
    for name, numbers in lists.items():
        yield from (
            f"`{name}` has {number}, which is no wording of {posts}" for number in numbers if number not in known
        )
    yield from (f"{number} is in both `calls` and `unsure_calls`" for number in {*calls} & {*reference.unsure_calls})
    for before, after in pairwise(reference.figures):
        if after.upto <= before.upto:
            yield f"`upto` must rise from point to point, but {after.upto} follows {before.upto}"
    for at, point in enumerate(reference.figures):
        if not min(known) <= point.upto <= max(known):
            yield f"`figures[{at}].upto` is {point.upto}, but {posts} has wordings {min(known)} to {max(known)}"
        for kind in KINDS.values():
            count = getattr(point, kind)
            if any(low > high for low, high in count.right):
                yield f"`figures[{at}].{kind}.right` has a range that falls: write [lowest, highest]"
            if count.required and not any(high for _, high in count.right):
                yield f"`figures[{at}].{kind}` is required, but no count above 0 is right"
