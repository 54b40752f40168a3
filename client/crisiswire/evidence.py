"""The methods that show the posts behind a summary, and correct it."""

from collections.abc import Generator, Sequence

from crisiswire.arguments import NO_FILTER, Filter, enum_value, several
from crisiswire.calls import Caller, many_answers, one_answer
from crisiswire.limits import MAX_PAGE_SIZE
from crisiswire.v1 import evidence_pb2
from crisiswire.v1.post_pb2 import StoredPost, Verdict


class Deleted(int):
    """How many posts were erased."""

    remaining_copies = 0
    """Copies of them, such as others' retweets, that are still stored."""


def _posts_request(stream: str, filter: Filter, behind: Sequence[str], size: int) -> evidence_pb2.ListPostsRequest:
    return evidence_pb2.ListPostsRequest(stream=stream, filter=filter.message(), behind=several(behind), page_size=size)


@many_answers
def posts(
    caller: Caller, stream: str, *, filter: Filter = NO_FILTER, behind: Sequence[str] = (), page_size: int = 500
) -> Generator[list[StoredPost]]:
    """The posts that match, the latest written first. `behind` takes the `post_ids` of a line, figure or need."""
    return caller.pages(_posts_request(stream, filter, behind, page_size), "posts")


@one_answer
def count_posts(caller: Caller, stream: str, *, filter: Filter = NO_FILTER, behind: Sequence[str] = ()) -> int:
    return int(caller.ask(_posts_request(stream, filter, behind, 1)).total_count)


@one_answer
def delete_posts(caller: Caller, stream: str, post_ids: Sequence[str] = (), *, author: str = "") -> Deleted:
    """Erases these posts and all of the author's, for good. Returns how many there were."""
    ids, answers = several(post_ids), []
    for start in range(0, len(ids) or 1, MAX_PAGE_SIZE):
        chunk = ids[start : start + MAX_PAGE_SIZE]
        request = evidence_pb2.DeletePostsRequest(stream=stream, post_ids=chunk, author="" if start else author)
        answers.append(caller.ask(request))
    deleted = Deleted(sum(answer.deleted_count for answer in answers))
    # An earlier call counts as remaining what a later one erases, so only the last count is sure.
    deleted.remaining_copies = answers[-1].remaining_copy_count
    return deleted


@one_answer
def create_mark(
    caller: Caller, stream: str, post_id: str, verdict: str | int, *, wordings: Sequence[str] = ()
) -> evidence_pb2.Mark:
    """Marks a post's claim verified, false or resolved. The first of a line's `post_ids` stands for them all.

    With `wordings`, exactly those posts are marked with it.
    """
    request = evidence_pb2.CreateMarkRequest(
        stream=stream, post_id=post_id, verdict=enum_value(Verdict, verdict), wordings=several(wordings)
    )
    response: evidence_pb2.CreateMarkResponse = caller.ask(request)
    return response.mark


@many_answers
def marks(caller: Caller, stream: str) -> Generator[list[evidence_pb2.Mark]]:
    return caller.pages(evidence_pb2.ListMarksRequest(stream=stream), "marks")


@one_answer
def delete_mark(caller: Caller, stream: str, mark_id: int) -> None:
    caller.ask(evidence_pb2.DeleteMarkRequest(stream=stream, mark_id=mark_id))


class EvidenceCalls:
    posts = posts
    count_posts = count_posts
    delete_posts = delete_posts
    create_mark = create_mark
    marks = marks
    delete_mark = delete_mark
