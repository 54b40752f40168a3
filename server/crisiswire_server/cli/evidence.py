"""`crisiswire posts`, `marks` and `delete-posts`."""

from dataclasses import replace
from itertools import islice

import click

from crisiswire import Client, Filter
from crisiswire.arguments import enum_names
from crisiswire.limits import MAX_NEEDS, MAX_PAGE_SIZE
from crisiswire.v1.evidence_pb2 import Mark
from crisiswire.v1.post_pb2 import Category, StoredPost, Verdict
from crisiswire.v1.summary_pb2 import GetSummaryRequest
from crisiswire_server.cli.briefing_text import document_of
from crisiswire_server.cli.client_options import ListingGroup, client_options
from crisiswire_server.cli.query_options import LARGEST_ID, filter_options, format_option
from crisiswire_server.cli.terminal import confirm_erasing, counted, joined, label, local_time, note, show, show_json

LOOKED_UP_ITEMS = 100


@click.command()
@click.argument("stream")
@click.argument("search", nargs=-1)
@click.option("--behind", multiple=True, metavar="ID", help="The posts behind the line that shows this id.")
@click.option("--limit", type=click.IntRange(0, LARGEST_ID), default=50, show_default=True, help="0 lists all.")
@filter_options
@format_option
@client_options()
def posts(
    client: Client,
    stream: str,
    search: tuple[str, ...],
    behind: tuple[str, ...],
    limit: int,
    chosen: Filter,
    style: str,
) -> None:
    """List the posts of STREAM that have the words of SEARCH, the latest written first."""
    chosen = replace(chosen, words=" ".join([*search, chosen.words]).strip())
    behind = _with_other_wordings(client, stream, behind) if behind else ()
    found = client.posts(stream, filter=chosen, behind=behind, page_size=min(limit and limit + 1, MAX_PAGE_SIZE) or 500)
    shown = 0
    for post in islice(found, limit or None):
        _show_post(post, style)
        shown += 1
    if next(found, None):
        total = client.count_posts(stream, filter=chosen, behind=behind)
        note(f"These are the latest {shown:,} of {counted(total, 'post')}; --limit 0 lists all.")
    elif not shown:
        note("No post matches.")


@click.group(cls=ListingGroup)
def marks() -> None:
    """Mark claims verified, false or resolved. `marks STREAM` lists the marks."""


@marks.command()
@click.argument("stream")
@click.argument("post_id")
@click.argument("verdict", type=click.Choice(list(enum_names(Verdict))))
@format_option
@client_options()
def add(client: Client, stream: str, post_id: str, verdict: str, style: str) -> None:
    """Mark a post's claim, and its reposts. For a line of the briefing, give the id under it."""
    _show_mark(client.create_mark(stream, post_id, verdict), style)


@marks.command("list")
@click.argument("stream")
@format_option
@client_options()
def list_marks(client: Client, stream: str, style: str) -> None:
    """List the marks of STREAM, the newest first."""
    found = list(client.marks(stream))
    for mark in found:
        _show_mark(mark, style)
    if not found:
        note("There are no marks.")


@marks.command()
@click.argument("stream")
@click.argument("mark_id", type=click.IntRange(0, LARGEST_ID))
@client_options()
def undo(client: Client, stream: str, mark_id: int) -> None:
    """Undo a mark."""
    client.delete_mark(stream, mark_id)
    show(f"Undid mark {mark_id}.")


@click.command()
@click.argument("stream")
@click.argument("post_ids", nargs=-1)
@click.option("--author", default="", help="Erase all of this author's posts.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@format_option
@client_options()
def delete_posts(client: Client, stream: str, post_ids: tuple[str, ...], author: str, yes: bool, style: str) -> None:
    """Erase posts from STREAM for good: from summaries, figures, search and the store."""
    if not post_ids and not author:
        raise click.UsageError("give POST_IDS or --author")
    if not yes:
        targets = [counted(len(post_ids), "post")] * bool(post_ids) + [f"every post by {author!r}"] * bool(author)
        confirm_erasing(f"{' and '.join(targets)} from {stream!r}")
    deleted = client.delete_posts(stream, post_ids, author=author)
    if style == "json":
        show_json({"deleted": deleted, "remainingCopies": deleted.remaining_copies})
    else:
        left = f" Still stored: {counted(deleted.remaining_copies, 'repost')}." * bool(deleted.remaining_copies)
        show(f"Erased {counted(deleted, 'post')}.{left}")


def _with_other_wordings(client: Client, stream: str, ids: tuple[str, ...]) -> tuple[str, ...]:
    """A briefing shows only the first of a line's ids, so the rest are looked up in a long one."""
    summary = client.summary(stream, max_items=LOOKED_UP_ITEMS, max_needs=MAX_NEEDS)
    groups = [entry.post_ids for entry in document_of(summary, GetSummaryRequest()).entries()]
    others = (each for group in groups if group and group[0] in ids for each in group)
    return tuple(dict.fromkeys([*ids, *others]))[: max(len(ids), MAX_PAGE_SIZE)]


def _show_post(stored: StoredPost, style: str) -> None:
    post = stored.post
    if style == "json":
        show_json(stored)
        return
    mark, category = label(Verdict, stored.verdict).upper(), label(Category, stored.category)
    show(
        joined(mark, local_time(post.create_time), post.author, category, f"id {post.id}", post.link),
        f"    {post.text}",
    )


def _show_mark(mark: Mark, style: str) -> None:
    if style == "json":
        show_json(mark)
        return
    about = joined(f"mark {mark.id}", label(Verdict, mark.verdict).upper(), local_time(mark.create_time))
    reach = f"reached {counted(mark.reached_count, 'post')}" * bool(mark.reached_count)
    show(joined(about, reach, mark.post_id and f"id {mark.post_id}"), f"    {mark.text or '(the post was deleted)'}")
