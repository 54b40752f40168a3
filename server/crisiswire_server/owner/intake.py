"""Sorting a batch of posts into new, known and bad ones, and packing the new ones for the log."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import chain

import numpy as np
from xxhash import xxh3_64_intdigest

from crisiswire.limits import MAX_AUTHOR_BYTES, MAX_ID_BYTES, MAX_TEXT_BYTES, origin_problem, size_problem
from crisiswire.v1.ingest_pb2 import OUTCOME_ALREADY_STORED, OUTCOME_REJECTED, PostResult
from crisiswire.v1.post_pb2 import Post
from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD
from crisiswire_engine.posts import NO_TIME, StoredPost
from crisiswire_engine.reading import Reading
from crisiswire_engine.text.languages import apparent_languages
from crisiswire_server.clock import from_timestamp
from crisiswire_server.storage.records import ROW, Origin, Record, Rows, pack_origins

UNREADABLE = "stored, but left out of summaries: it has no words in a language of this stream"


def keys_of(names: Iterable[bytes]) -> Hashes:
    """Never zero. The hash is part of the storage format."""
    return np.maximum(np.fromiter(map(xxh3_64_intdigest, names), np.uint64), np.uint64(1))


def derived_id(text: str, author: str, time: int | None) -> str:
    return "auto-" + blake2b(repr((time, author)).encode() + text.encode(), digest_size=12).hexdigest()


@dataclass(frozen=True)
class Incoming:
    """Posts in columns. A time is NO_TIME where the post has none, and None where it is not valid."""

    ids: list[str]
    texts: list[str]
    times: list[int | None]
    encoded: tuple[list[bytes], ...]
    """The ids, authors and texts in UTF-8."""
    sizes: Ints
    keys: Hashes
    origins: dict[int, Origin]
    """By row, for the posts that have a link or a point."""

    @classmethod
    def of(cls, posts: Sequence[Post]) -> Incoming:
        ids, texts = [post.id for post in posts], [post.text for post in posts]
        authors = [post.author for post in posts]
        times = [from_timestamp(post.create_time) if post.HasField("create_time") else NO_TIME for post in posts]
        if "" in ids:
            ids = [given or derived_id(*rest) for given, *rest in zip(ids, texts, authors, times, strict=True)]  # type: ignore[arg-type]
        encoded = tuple(list(map(str.encode, column)) for column in (ids, authors, texts))
        sizes = np.fromiter(map(len, chain(*encoded)), np.int64).reshape(3, -1)
        origins = {row: _origin(post) for row, post in enumerate(posts) if post.link or post.HasField("point")}
        return cls(ids, texts, times, encoded, sizes, keys_of(encoded[0]), origins)

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: list[int]) -> Incoming:
        ids, texts, times = ([column[row] for row in rows] for column in (self.ids, self.texts, self.times))
        encoded = tuple([column[row] for row in rows] for column in self.encoded)
        origins = {new: self.origins[row] for new, row in enumerate(rows) if row in self.origins}
        return Incoming(ids, texts, times, encoded, self.sizes[:, rows], self.keys[rows], origins)  # type: ignore[arg-type]

    def problems(self) -> dict[int, str]:
        """Why each bad post is refused."""
        too_large = (self.sizes.T > (MAX_ID_BYTES, MAX_AUTHOR_BYTES, MAX_TEXT_BYTES)).any(axis=1)
        found = {row: "the text is empty" for row, text in enumerate(self.texts) if not text or text.isspace()}
        found |= {row: problem for row, origin in self.origins.items() if (problem := origin_problem(*origin))}
        if None in self.times:
            reason = "create_time is not a time between the years 1 and 9999"
            found |= {row: reason for row, time in enumerate(self.times) if time is None}
        for row in np.flatnonzero(too_large).tolist():
            id_bytes, author_bytes, text_bytes = self.sizes[:, row].tolist()
            found[row] = size_problem(id_bytes, text_bytes, author_bytes)
        return found

    def record(self, reading: Reading, first_seq: int, models: str, arrival: int) -> Record:
        ids, authors, texts = self.encoded
        rows, times = np.empty(len(self), ROW), np.array(self.times, np.int64)
        rows["id_key"] = self.keys
        rows["author_key"] = np.where(self.sizes[1] > 0, keys_of(authors), ~self.keys)
        rows["has_own_time"] = own = times != NO_TIME
        rows["time"], rows["arrival"], rows["live"] = np.where(own, times, arrival), arrival, True
        _label(rows, reading)
        rows["id_bytes"], rows["author_bytes"], rows["text_bytes"] = self.sizes
        rows["text_characters"] = list(map(len, self.texts))
        names = b"".join(chain.from_iterable(zip(ids, authors, strict=True)))
        origins = pack_origins({first_seq + row: origin for row, origin in self.origins.items()})
        return Record(first_seq, models, rows, names, b"".join(texts), origins)


def relabelled(record: Record, read: Callable[[list[str]], Reading], models: str) -> Record:
    """The record as these models would have labelled it."""
    rows, live = record.rows.copy(), np.flatnonzero(record.rows["live"])
    if len(live):
        labelled = rows[live]
        _label(labelled, read(record.texts_at(live)))
        rows[live] = labelled
    return replace(record, models=models, rows=rows)


def _label(rows: Rows, reading: Reading) -> None:
    rows["situational"], rows["urgency"] = reading.labels.situational, reading.labels.urgency
    rows["category"], rows["language"] = reading.labels.category, reading.languages
    rows["fingerprint"] = reading.fingerprints


def _origin(post: Post) -> Origin:
    return post.link, (post.point.latitude, post.point.longitude) if post.HasField("point") else None


@dataclass(frozen=True)
class Sorted:
    new: list[int]
    bad: dict[int, str]
    known: dict[int, int]
    """For each post whose id is taken, the sequence number of the post that has it, or is about to."""

    @classmethod
    def of(cls, incoming: Incoming, stored_at: Ints, next_seq: int) -> Sorted:
        bad, keys = incoming.problems(), incoming.keys.tolist()
        if not bad and not (stored_at >= 0).any() and len(set(keys)) == len(keys):
            return cls(list(range(len(keys))), {}, {})
        new: dict[int, int] = {}
        known: dict[int, int] = {}
        rows: list[int] = []
        for row, (key, seq) in enumerate(zip(keys, stored_at.tolist(), strict=True)):
            if row in bad:
                continue
            if seq >= 0 or key in new:
                known[row] = new.get(key, seq)
            else:
                new[key] = next_seq + len(rows)
                rows.append(row)
        return cls(rows, bad, known)

    def other_results(
        self, incoming: Incoming, fetch: Callable[[Iterable[int]], list[StoredPost]]
    ) -> dict[int, PostResult]:
        """The results of the posts that were not stored. Call it once the new ones are."""
        results = {row: _rejected(incoming.ids[row][:MAX_ID_BYTES], reason) for row, reason in self.bad.items()}
        stored = {post.seq: post for post in fetch(self.known.values())} if self.known else {}
        for row, seq in self.known.items():
            results[row] = _known(incoming.ids[row], incoming.texts[row], stored.get(seq))
        return results


def unreadable_reasons(texts: Sequence[str]) -> list[str]:
    seeming = "stored, but left out of summaries: it seems to be in {}, which is not a language of this stream"
    return [seeming.format(name) if name else UNREADABLE for name in apparent_languages(texts)] if texts else []


def _rejected(post_id: str, reason: str) -> PostResult:
    return PostResult(post_id=post_id, outcome=OUTCOME_REJECTED, reason=reason)


def _known(post_id: str, text: str, stored: StoredPost | None) -> PostResult:
    if stored is None:
        return PostResult(post_id=post_id, outcome=OUTCOME_ALREADY_STORED, reason="it was deleted, and stays deleted")
    if stored.id != post_id:
        return _rejected(post_id, "this id has the same hash as another of the stream; send the post with a new id")
    if stored.text != text:
        return _rejected(post_id, "a post with this id is already stored with different text; give this one a new id")
    return PostResult(
        post_id=post_id,
        outcome=OUTCOME_ALREADY_STORED,
        reason="" if stored.language else unreadable_reasons([text])[0],
        situational=stored.situational >= SITUATIONAL_THRESHOLD,
        situational_score=stored.situational,
        category=stored.category,  # type: ignore[arg-type]
        urgency=stored.urgency,
    )
