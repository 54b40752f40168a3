"""A stream that keeps its posts in memory: the whole engine, with no server."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.kernel import Hashes, Ints, Mask
from crisiswire_engine.labels import Category, Labels
from crisiswire_engine.lang import BY_NUMBER, NUMBER_OF, Language
from crisiswire_engine.models import Models
from crisiswire_engine.posts import NO_TIME, Posts, StoredPost
from crisiswire_engine.reading import read, read_again
from crisiswire_engine.settings import Settings
from crisiswire_engine.stream import Stream


class Post(NamedTuple):
    text: str
    author: str = ""
    time: int | None = None
    """Microseconds since 1970."""
    id: str = ""
    point: tuple[float, float] | None = None


def author_key(author: str) -> int:
    return xxh3_64_intdigest(author.encode())


class MemoryLog:
    def __init__(self, models: Models, language: Language | None = None) -> None:
        self._models, self._language = models, language
        self.stored: dict[int, StoredPost] = {}
        self.next_seq = 0

    def append(self, posts: Sequence[Post], arrival: int | None = None) -> Posts:
        """With no time of arrival, each post arrived when it was written."""
        reading, first = read([post.text for post in posts], self._language, self._models), self.next_seq
        labels = reading.labels
        columns = reading.languages, reading.fingerprints, labels.situational, labels.category, labels.urgency
        for post, number, fingerprint, situational, category, urgency in zip(
            posts, *(c.tolist() for c in columns), strict=True
        ):
            seq, arrived = self.next_seq, (post.time or 0) if arrival is None else arrival
            code = BY_NUMBER[number].code if number else ""
            self.stored[seq] = StoredPost(
                *(seq, post.id or str(seq), post.text, post.author, author_key(post.author or f"\0{seq}")),
                *(arrived if post.time is None else post.time, post.time is not None, code, fingerprint),
                *(situational, Category(category), urgency),
                model=self._models.classifiers[code].name if code else "",
                arrival=arrived,
                point=post.point,
            )
            self.next_seq += 1
        return Posts(reading, *self._columns(self.posts(range(first, self.next_seq))), self.posts)

    def remove(self, seqs: Iterable[int]) -> Posts:
        return self._again([self.stored.pop(seq) for seq in sorted(seqs)])

    def posts(self, seqs: Iterable[int]) -> list[StoredPost]:
        return [self.stored[seq] for seq in sorted(seqs) if seq in self.stored]

    def first_copies(self, fingerprints: Set[int]) -> Iterator[Posts]:
        first = {p.fingerprint: p.seq for p in reversed(self.stored.values()) if p.fingerprint in fingerprints}
        if first:
            yield self._again(self.posts(first.values()))

    def _again(self, posts: list[StoredPost]) -> Posts:
        reading = read_again(
            [post.text for post in posts],
            np.array([NUMBER_OF.get(post.language, 0) for post in posts], np.uint8),
            np.array([post.fingerprint for post in posts], np.uint64),
            Labels(
                np.array([post.situational for post in posts], np.float32),
                np.array([post.category for post in posts], np.uint8),
                np.array([post.urgency for post in posts], np.float32),
            ),
        )
        return Posts(reading, *self._columns(posts), self.posts)

    @staticmethod
    def _columns(posts: list[StoredPost]) -> tuple[Ints, Ints, Hashes, Mask]:
        return (
            np.array([post.seq for post in posts], np.int64),
            np.array([post.time if post.has_own_time else NO_TIME for post in posts], np.int64),
            np.array([post.author_key for post in posts], np.uint64),
            np.array([bool(post.author) for post in posts], np.bool_),
        )


class MemoryStream(Stream):
    """`MemoryStream(Models.from_files()).post([Post("…")]).briefing(Query())` is a whole briefing."""

    def __init__(
        self,
        models: Models,
        settings: Settings | None = None,
        trusted: Iterable[str] = (),
        language: Language | None = None,
    ) -> None:
        self.log, self.shelf = MemoryLog(models, language), dict[str, bytes]()
        super().__init__(settings or Settings(), models, self.log, self.shelf, Marks(), set(map(author_key, trusted)))

    def post(self, posts: Sequence[Post], arrival: int | None = None) -> MemoryStream:
        self.add(self.log.append(posts, arrival))
        return self

    def delete(self, seqs: Iterable[int]) -> None:
        self.forget(self.log.remove(seqs))
