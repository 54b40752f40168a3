"""The posts of one ingest that are not yet acknowledged, in batches."""

from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from crisiswire.arguments import Post
from crisiswire.errors import CrisiswireError
from crisiswire.limits import (
    MAX_AUTHOR_BYTES,
    MAX_ID_BYTES,
    MAX_LINK_BYTES,
    MAX_TEXT_BYTES,
    origin_problem,
    size_problem,
)
from crisiswire.v1 import post_pb2
from crisiswire.v1.ingest_pb2 import OUTCOME_REJECTED, ClassifyAndIngestRequest, PostResult

BATCH_POSTS = 1_000
BATCH_CHARACTERS = 256 * 1024
"""A character has at most four bytes, so a batch stays far below the server's limit."""
WINDOW_BATCHES = 8
EARLY_BATCHES = 3
"""A batch goes before it is full only while fewer than this many await an answer."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SAFE_TEXT, _SAFE_ID = MAX_TEXT_BYTES // 4, MAX_ID_BYTES // 4
_SAFE_AUTHOR, _SAFE_LINK = MAX_AUTHOR_BYTES // 4, MAX_LINK_BYTES // 4


class Batch:
    def __init__(self, stream: str, language: Any) -> None:
        self.request = ClassifyAndIngestRequest(stream=stream, language=language)
        self.posts: list[Any] = []
        self._add_message = self.request.posts.add
        self._characters = 0
        self._refused: dict[int, PostResult] = {}

    def add(self, post: Any) -> bool:
        """Returns whether the batch is now full."""
        link, point = getattr(post, "link", ""), getattr(post, "point", None)
        if isinstance(post, str):
            text, post_id, author, time = post, "", "", None
        elif isinstance(post, post_pb2.Post):
            text, post_id, author = post.text, post.id, post.author
            time = post.create_time if post.HasField("create_time") else None
            point = (post.point.latitude, post.point.longitude) if post.HasField("point") else None
        else:
            try:
                text, post_id, author, time = post.text, post.id, post.author, post.time
            except AttributeError:
                raise TypeError(f"a post is a string or a crisiswire.Post, not {type(post).__name__}") from None
        try:
            self._pack(text, post_id, author, time, link, point)
        except TypeError, ValueError:
            self._pack_or_refuse(Post(text or "", _name(post_id), None, _name(author), _name(link), point), time)
        self.posts.append(post)
        return len(self.posts) >= BATCH_POSTS or self._characters >= BATCH_CHARACTERS

    def results(self, answered: Sequence[PostResult]) -> Sequence[PostResult]:
        """One for each post, those refused here among them."""
        if len(answered) != len(self.request.posts):
            raise CrisiswireError(f"the server answered {len(answered)} of {len(self.request.posts)} posts")
        if not self._refused:
            return answered
        rest = iter(answered)
        return [self._refused.get(index) or next(rest) for index in range(len(self.posts))]

    def _pack(self, text: str, post_id: str, author: str, time: Any, link: str, point: Any) -> None:
        self._characters += (length := len(text))
        may_be_large = length > _SAFE_TEXT or len(post_id) > _SAFE_ID or len(author) > _SAFE_AUTHOR
        if may_be_large and (problem := size_problem(*(len(str.encode(part)) for part in (post_id, text, author)))):
            raise ValueError(problem)
        if point is not None:
            point = _point(point)
        if link and len(link) > _SAFE_LINK and (problem := origin_problem(link, None)):
            raise ValueError(problem)
        if isinstance(time, datetime):
            # Timestamp.FromDatetime would take longer than all the rest.
            since = time - _EPOCH
            time = {"seconds": since.days * 86_400 + since.seconds, "nanos": since.microseconds * 1_000}
        self._add_message(id=post_id, text=text, author=author, create_time=time, link=link, point=point)

    def _pack_or_refuse(self, post: Post, time: Any) -> None:
        try:
            self._pack(post.text, post.id, post.author, time, post.link, post.point)
            return
        except UnicodeError:
            reason = "it holds half of a character (a lone surrogate), which UTF-8 cannot encode"
        except TypeError:
            reason = "its text must be a string, and its time a datetime with a zone"
        except ValueError as error:
            reason = str(error)
        post_id = post.id[:MAX_ID_BYTES].encode(errors="replace").decode()
        self._refused[len(self.posts)] = PostResult(post_id=post_id, outcome=OUTCOME_REJECTED, reason=reason)


class Outbox:
    """No timer holds a post back: batches grow only while the server is behind."""

    def __init__(self, stream: str, language: Any) -> None:
        self._target = stream, language
        self._open = Batch(*self._target)
        self._closed: deque[Batch] = deque()
        self._sent = 0

    def add(self, post: Any) -> bool:
        """Returns whether there may be something new to send."""
        if self._open.add(post):
            self._close_batch()
            return True
        return len(self._open.posts) == 1

    @property
    def is_empty(self) -> bool:
        return not self._closed and not self._open.posts

    @property
    def is_full(self) -> bool:
        return len(self._closed) >= WINDOW_BATCHES

    @property
    def oldest(self) -> Batch:
        return self._closed[0]

    def next_request(self) -> ClassifyAndIngestRequest | None:
        if self._sent == len(self._closed):
            if not self._open.posts or self._sent >= EARLY_BATCHES:
                return None
            self._close_batch()
        self._sent += 1
        return self._closed[self._sent - 1].request

    def drop_oldest(self) -> None:
        self._closed.popleft()
        self._sent -= 1

    def rewind(self) -> None:
        """Everything is to be sent again, in its order."""
        self._sent = 0

    def posts(self) -> list[Any]:
        return [post for batch in (*self._closed, self._open) for post in batch.posts]

    def _close_batch(self) -> None:
        self._closed.append(self._open)
        self._open = Batch(*self._target)


def _point(given: Any) -> post_pb2.Point:
    try:
        latitude, longitude = given
        return post_pb2.Point(latitude=latitude, longitude=longitude)
    except TypeError, ValueError:
        raise ValueError("its point must be two numbers: a latitude and a longitude") from None


def _name(value: object) -> str:
    """Platforms give ids as numbers, and authors as None."""
    return "" if value is None else str(value)
