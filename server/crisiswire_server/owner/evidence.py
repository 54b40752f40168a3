"""Pages of stored posts: a search, or the posts behind a line."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import batched

import numpy as np

from crisiswire.v1 import post_pb2
from crisiswire.v1.evidence_pb2 import ListPostsResponse
from crisiswire_engine.archive import read_docs
from crisiswire_engine.models import Models
from crisiswire_engine.posts import Doc, StoredPost
from crisiswire_engine.report.briefing import Named
from crisiswire_server.owner.live_stream import LiveStream
from crisiswire_server.owner.scan import LATEST, Query, Top, scan
from crisiswire_server.paging import write_token
from crisiswire_server.storage.log import LogView

PAGE_BYTES = 3_000_000
"""Within the 4 MiB that a gRPC client takes by default."""
CLOSELY_READ, AT_ONCE = 2000, 250
"""In a search by place, the most posts that one page reads to decide, and how many it reads at a time."""


@dataclass(frozen=True)
class Position:
    """A page token. Later pages show the stream, and the count, as they were for the first."""

    stop: int
    total: int | None = None
    estimated: bool = False
    before: tuple[int, int] = LATEST, LATEST
    """A time, and a sequence number to tell posts of that time apart."""


def list_posts(
    query: Query, at: Position, size: int, view: LogView, models: Models
) -> tuple[list[StoredPost], ListPostsResponse]:
    """The page's posts, and the response that they are to go into."""
    (before_time, before_seq), total = at.before, 0
    query = replace(query, seqs=query.seqs[: at.stop], end=min(query.end, before_time + (before_time < LATEST)))
    newest = Top((CLOSELY_READ if query.region else size) + 1, lambda matches: matches.column("time"))
    for matches in scan(view, query):
        unseen = matches.found & ((matches.record.rows["time"] < before_time) | (matches.record.seqs < before_seq))
        total += int(np.count_nonzero(unseen))
        newest.offer(replace(matches, found=unseen))
    places = list(zip(newest.keys.tolist(), newest.seqs.tolist(), strict=True))
    posts, read = list[StoredPost](), 0
    to_count = 0 if at.total is not None else total if total <= CLOSELY_READ else 2 * AT_ONCE
    for some in batched(places, AT_ONCE if query.region else len(places) + 1, strict=False):
        found = view.posts(seq for _, seq in some)
        if query.region:
            found = [doc.post for doc in read_docs(found, models) if query.region.admits(doc)]
        posts += sorted(found, key=lambda post: (post.time, post.seq), reverse=True)
        if (read := read + len(some)) >= to_count and len(posts) > size:
            break
    if at.total is None and query.region:
        at = replace(at, total=round(total * len(posts) / max(read, 1)), estimated=read < total)
    elif at.total is None:
        at = replace(at, total=total)
    weights = np.cumsum([len(post.text.encode()) + len(post.link) + 1000 for post in posts[:size]])
    page = posts[: int(np.count_nonzero(weights <= PAGE_BYTES))]
    last = (page[-1].time, page[-1].seq) if len(page) < len(posts) else places[read - 1] if read < total else None
    token = write_token(replace(at, before=last)) if last else ""
    return page, ListPostsResponse(next_page_token=token, total_count=at.total or 0, estimated=at.estimated)


def describe(posts: list[StoredPost], read: list[Doc], stream: LiveStream) -> Iterator[post_pb2.StoredPost]:
    ledger, docs = stream.engine.ledger, {doc.post.seq: doc for doc in read}
    for post in posts:
        if doc := docs.get(post.seq):
            scene = ledger.scene(doc)
            places = [Named(name, each.place) for name, each in zip(scene.names, scene.mentions, strict=True)]
            yield stream.messages.post(post, ledger.marks.find(doc), places)
        else:
            yield stream.messages.post(post, None, [])
