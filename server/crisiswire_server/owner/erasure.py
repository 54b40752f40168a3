"""DeletePosts: which posts go, and how many copies of them stay."""

from crisiswire.v1.evidence_pb2 import DeletePostsRequest, DeletePostsResponse
from crisiswire_engine.facts.reposts import is_repost, wording_of
from crisiswire_server.owner.live_stream import LiveStream
from crisiswire_server.owner.scan import Query, scan

CLOSELY_COMPARED = 200
"""Wordings whose cut or quoted copies are counted. Of the rest, only the exact ones are."""


def erase(request: DeletePostsRequest, stream: LiveStream) -> DeletePostsResponse:
    fingerprints = {post.seq: post.fingerprint for post in stream.find(request.post_ids)}
    if request.author:
        with stream.log.view() as view:
            found = (post for each in scan(view, Query(author=request.author)) for post in view.posts(each.seqs))
            fingerprints |= {post.seq: post.fingerprint for post in found if post.author == request.author}
    if not fingerprints:
        return DeletePostsResponse()
    one_of_each = list({fingerprint: seq for seq, fingerprint in fingerprints.items()}.values())
    wordings = [wording_of(doc) for doc in stream.engine.archive.docs(one_of_each[-CLOSELY_COMPARED:])]
    stream.delete(sorted(fingerprints), at_once=True)
    left = stream.copies.find(
        fingerprints.values(), wordings, lambda gone, doc: is_repost(doc.once(wording_of), gone, freely=True)
    )
    return DeletePostsResponse(deleted_count=len(fingerprints), remaining_copy_count=len(left))
