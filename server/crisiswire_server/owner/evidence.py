"""Pages of stored posts: a search, or the posts behind a line."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from crisiswire.v1 import post_pb2
from crisiswire.v1.evidence_pb2 import ListPostsRequest, ListPostsResponse
from crisiswire_engine.posts import StoredPost
from crisiswire_engine.report.briefing import Named
from crisiswire_server.owner.live_stream import LiveStream
from crisiswire_server.owner.scan import LATEST, Query, Top, scan
from crisiswire_server.paging import page_size, read_token, write_token
from crisiswire_server.storage.log import LogView

PAGE_BYTES = 3_000_000
"""Within the 4 MiB that a gRPC client takes by default."""


def list_posts(
    request: ListPostsRequest, behind: list[StoredPost], view: LogView
) -> tuple[list[StoredPost], ListPostsResponse]:
    """The page's posts, and the response that they are to go into."""
    query, size = Query.of(request.filter), page_size(request.page_size)
    if request.behind:
        query = replace(query, fingerprints=np.array([post.fingerprint for post in behind if post.language], np.uint64))
    before_time, before_seq = read_token(request.page_token, tuple[int, int]) or (LATEST, LATEST)
    newest, total = Top(size + 1, lambda matches: matches.column("time")), 0
    for matches in scan(view, query):
        total += int(np.count_nonzero(matches.found))
        times = matches.record.rows["time"]
        unseen = (times < before_time) | (times == before_time) & (matches.record.seqs < before_seq)
        newest.offer(replace(matches, found=matches.found & unseen))
    posts = sorted(view.posts(newest.seqs.tolist()), key=lambda post: (post.time, post.seq), reverse=True)
    weights = np.cumsum([len(post.text.encode()) + 1000 for post in posts[:size]])
    page = posts[: int(np.count_nonzero(weights <= PAGE_BYTES))]
    token = write_token((page[-1].time, page[-1].seq)) if len(posts) > len(page) else ""
    return page, ListPostsResponse(next_page_token=token, total_count=total)


def describe(posts: list[StoredPost], stream: LiveStream) -> Iterator[post_pb2.StoredPost]:
    ledger = stream.engine.ledger
    docs = {doc.post.seq: doc for doc in stream.engine.archive.docs(post.seq for post in posts if post.language)}
    for post in posts:
        if doc := docs.get(post.seq):
            scene = ledger.scene(doc)
            places = [Named(name, each.place) for name, each in zip(scene.names, scene.mentions, strict=True)]
            yield stream.messages.post(post, ledger.marks.find(doc), places)
        else:
            yield stream.messages.post(post, None, [])
