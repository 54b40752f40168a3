"""`crisiswire cases`."""

import sys
from collections.abc import Callable
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any

import click

from crisiswire import CaseFilter, Client
from crisiswire.limits import MAX_PAGE_SIZE
from crisiswire.v1 import case_pb2 as pb
from crisiswire.v1.summary_pb2 import NeedKind
from crisiswire_server.cli.client_options import Command, ListingGroup, client_options, with_flags
from crisiswire_server.cli.query_options import LARGEST_ID, choice_of, format_option, gathered, moment
from crisiswire_server.cli.server_options import setting
from crisiswire_server.cli.terminal import counted, joined, label, local_time, note, show, show_json

ID = click.IntRange(0, LARGEST_ID)


case_filter_options = gathered(
    "chosen",
    CaseFilter,
    [field.name for field in fields(CaseFilter)],
    click.option("--status", "statuses", type=choice_of(pb.CaseStatus), multiple=True, help="May be repeated."),
    click.option("--active", is_flag=True, help="Open, assigned, or resolved with a fresh plea."),
    click.option("--flagged", is_flag=True, help="Those that a later post has flagged."),
    click.option("--assignee", metavar="NAME"),
    click.option("--kind", "kinds", type=choice_of(NeedKind), multiple=True, help="May be repeated."),
    click.option("--place", help="In this place, or with these words in the address."),
    click.option("--event", metavar="ID"),
    click.option("--from", "start_time", type=moment, metavar="TIME", help="First posted since a time or an age: 2h."),
    click.option("--until", "end_time", type=moment, metavar="TIME", help="First posted before this."),
)
version_option = click.option("--version", type=ID, help="Refuse if the case has changed since this version.")


def changing(*flags: Callable[[Command], Command]) -> Callable[[Command], Command]:
    actor = setting("--actor", default="", metavar="NAME", help="Your name, for the case's history.")
    return lambda command: with_flags(command, click.argument("stream"), *flags, actor, format_option, client_options())


@click.group(cls=ListingGroup)
def cases() -> None:
    """Work through the calls for help. `cases STREAM` lists them."""


@cases.command("list")
@click.argument("stream")
@click.option("--order", type=choice_of(pb.CaseOrder), help="By default, the most urgent first.")
@click.option("--limit", type=ID, default=50, show_default=True, help="0 lists all.")
@case_filter_options
@format_option
@client_options()
def list_cases(client: Client, stream: str, order: str | None, limit: int, chosen: CaseFilter, style: str) -> None:
    """List the cases of STREAM."""
    found = client.cases(stream, filter=chosen, order=order, page_size=min(limit, MAX_PAGE_SIZE) or 500)
    shown = 0
    for case in islice(found, limit or None):
        _show(case, style)
        shown += 1
    if not shown:
        note("No case matches.")
    elif shown == limit and (total := client.count_cases(stream, filter=chosen)) > shown:
        note(f"These are the first {shown:,} of {counted(total, 'case')}; --limit 0 lists all.")


@cases.command("show")
@click.argument("stream")
@click.argument("case_id", type=ID)
@format_option
@client_options()
def show_case(client: Client, stream: str, case_id: int, style: str) -> None:
    """Show a case with its posts and its history."""
    _show(client.case(stream, case_id), style)


@cases.command()
@changing(
    click.argument("case_id", type=ID),
    click.option("--status", type=choice_of(pb.CaseStatus)),
    click.option("--assignee", metavar="NAME", help='Who is on it, or "" for nobody.'),
    click.option("--note", default="", help="A note to add."),
    click.option("--address", default="", help="The right address."),
    click.option("--point", type=(float, float), metavar="LAT LON", help="The right spot."),
    click.option("--dismiss-flag", is_flag=True),
    version_option,
)
def update(client: Client, stream: str, case_id: int, version: int | None, style: str, **change: Any) -> None:
    """Set a case's status, assignee or place, or add a note."""
    _show(client.update_case(stream, _read(client, stream, case_id, version), **change), style)


@cases.command("open")
@changing(click.argument("post_id"), click.option("--kind", "kinds", type=choice_of(NeedKind), multiple=True))
def open_case(client: Client, stream: str, post_id: str, style: str, **details: Any) -> None:
    """Open a case for a post whose call was missed."""
    _show(client.open_case(stream, post_id, **details), style)


@cases.command()
@changing(click.argument("case_id", type=ID), click.argument("other_id", type=ID), version_option)
def merge(
    client: Client, stream: str, case_id: int, other_id: int, version: int | None, actor: str, style: str
) -> None:
    """Merge case OTHER_ID into CASE_ID."""
    case = _read(client, stream, case_id, version)
    _show(client.merge_cases(stream, case, client.case(stream, other_id), actor=actor), style)


@cases.command()
@changing(click.argument("case_id", type=ID), click.argument("post_ids", nargs=-1, required=True), version_option)
def split(client: Client, stream: str, case_id: int, version: int | None, style: str, **details: Any) -> None:
    """Move some of a case's posts to a new case."""
    for case in client.split_case(stream, _read(client, stream, case_id, version), **details):
        _show(case, style)


@cases.command()
@changing(click.argument("case_id", type=ID), click.argument("change_id", type=ID, default=0), version_option)
def undo(client: Client, stream: str, case_id: int, version: int | None, style: str, **details: Any) -> None:
    """Undo a change to a case, by default the latest."""
    if case := client.undo_case_change(stream, _read(client, stream, case_id, version), **details):
        _show(case, style)
    else:
        note(f"Case {case_id} is withdrawn.")


@cases.command()
@click.argument("stream")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="By default, standard output.")
@click.option("--format", "form", type=click.Choice(["csv", "geojson"]), help="By default, by the extension, or csv.")
@click.option("--show-phones", is_flag=True, help="Leave phone numbers unmasked.")
@case_filter_options
@client_options()
def export(
    client: Client, stream: str, output: Path | None, form: str | None, show_phones: bool, chosen: CaseFilter
) -> None:
    """Write the cases of STREAM as CSV or GeoJSON."""
    form = form or ("geojson" if output and output.suffix.lower() in {".geojson", ".json"} else "csv")
    content = client.export_cases(stream, form, filter=chosen, show_phones=show_phones).content
    if output and str(output) != "-":
        output.write_bytes(content)
    elif sys.stdout.isatty():
        show(*content.decode("utf-8-sig").splitlines())
    else:
        click.echo(content, nl=False)


def _read(client: Client, stream: str, case_id: int, version: int | None) -> pb.Case:
    return client.case(stream, case_id) if version is None else pb.Case(id=case_id, version=version)


def _show(case: pb.Case, style: str) -> None:
    if style == "json":
        show_json(case)
        return
    call, flag = case.call, label(pb.CaseFlag, case.flag).upper()
    kinds = ", ".join(label(NeedKind, kind) for kind in call.kinds)
    started = local_time(case.start_time) if case.HasField("start_time") else ""
    people = f"people: {call.people:,}" if call.people else ""
    state = label(pb.CaseStatus, case.status).upper(), case.assignee, flag and f"{flag}?"
    lines = [joined(call.place, *call.contacts, people, *call.vulnerable)]
    lines += [f"id {post.id}: {post.text}" for post in case.posts] or [call.text or "(its posts were erased)"]
    lines += [f"{flag}? id {case.flag_post.id}: {case.flag_post.text}"] * bool(flag)
    lines += [_told(each) for each in case.history if case.posts or (each.note and not each.HasField("undo_time"))]
    heading = joined(f"case {case.id}", *state, kinds, started, f"version {case.version}")
    show(heading, *(f"    {line}" for line in lines if line))


def _told(change: pb.CaseChange) -> str:
    point = change.place.point
    return joined(
        f"change {change.id}",
        local_time(change.create_time),
        change.actor,
        label(pb.CaseAction, change.action),
        f"cases {change.case_id} and {change.other_case_id}" if change.other_case_id else "",
        label(pb.CaseStatus, change.status),
        f"assignee: {change.assignee or 'nobody'}" if change.HasField("assignee") else "",
        change.place.address,
        f"{point.latitude}, {point.longitude}" if change.place.HasField("point") else "",
        "flag dismissed" * change.dismissed_flag,
        change.note,
        joined("UNDONE", local_time(change.undo_time), change.undo_actor) if change.HasField("undo_time") else "",
    )
