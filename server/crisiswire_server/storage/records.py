"""The unit of the log: a few hundred posts in columns. A row for each post would cost more than all the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import msgspec
import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Ints, Mask
from crisiswire_engine.labels import Category
from crisiswire_engine.lang import BY_NUMBER
from crisiswire_engine.posts import StoredPost
from crisiswire_server.errors import damaged

ROW = np.dtype(
    [
        ("id_key", "<u8"),
        ("author_key", "<u8"),
        ("fingerprint", "<u8"),
        ("time", "<i8"),
        ("arrival", "<i8"),
        ("situational", "<f4"),
        ("urgency", "<f4"),
        ("id_bytes", "<u2"),
        ("author_bytes", "<u2"),
        ("text_bytes", "<u2"),
        ("text_characters", "<u2"),
        ("category", "u1"),
        ("language", "u1"),
        ("has_own_time", "?"),
        ("live", "?"),
    ]
)
"""Times are microseconds since 1970. A deleted post leaves a tombstone: a row of zeros but for `id_key`."""

Rows = NDArray[np.void]
Origin = tuple[str, tuple[float, float] | None]
"""A post's link, and its latitude and longitude."""
NO_ORIGIN: Origin = "", None
_decode_origins = msgspec.msgpack.Decoder(dict[int, Origin]).decode


def pack_origins(origins: Mapping[int, Origin]) -> bytes:
    return msgspec.msgpack.encode(origins) if origins else b""


@dataclass(frozen=True)
class Record:
    first_seq: int
    models: str
    """The classifiers that made the labels, a line for each language."""
    rows: Rows
    names: bytes
    """Each post's id and then its author, in UTF-8."""
    texts: bytes
    packed_origins: bytes = b""

    @classmethod
    def from_stored(cls, first_seq: int, models: str, labels: bytes, *content: bytes | None) -> Record:
        if len(labels) % ROW.itemsize:
            raise damaged("a record of the stream is cut short")
        return cls(first_seq, models, np.frombuffer(labels, ROW), *[part or b"" for part in content])

    def stored(self) -> tuple[str, bytes, bytes, bytes, bytes]:
        return self.models, self.rows.tobytes(), self.names, self.texts, self.packed_origins

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def next_seq(self) -> int:
        return self.first_seq + len(self.rows)

    @property
    def seqs(self) -> Ints:
        return np.arange(self.first_seq, self.next_seq)

    def origins(self) -> dict[int, Origin]:
        """By sequence number, for the posts that have a link or a point."""
        return _decode_origins(self.packed_origins) if self.packed_origins else {}

    def texts_at(self, positions: Ints) -> list[str]:
        starts = self._starts()[1]
        bounds = zip(starts[positions].tolist(), starts[positions + 1].tolist(), strict=True)
        return [self.texts[start:end].decode() for start, end in bounds]

    def posts(self, seqs: Iterable[int]) -> list[StoredPost]:
        """Those of the posts that are not deleted."""
        name_starts, text_starts = self._starts()
        models, origins, posts = ["", *self.models.split("\n")], self.origins(), []
        for seq in seqs:
            index = seq - self.first_seq
            _, author_key, fingerprint, time, arrival, situational, urgency, *sizes = self.rows[index].item()
            id_bytes, author_bytes, text_bytes, _, category, language, has_own_time, live = sizes
            if live:
                name, text = int(name_starts[index]), int(text_starts[index])
                link, point = origins.get(seq, NO_ORIGIN)
                post = StoredPost(
                    seq=seq,
                    id=self.names[name : name + id_bytes].decode(),
                    text=self.texts[text : text + text_bytes].decode(),
                    author=self.names[name + id_bytes : name + id_bytes + author_bytes].decode(),
                    author_key=author_key,
                    time=time,
                    has_own_time=has_own_time,
                    language=BY_NUMBER[language].code if language else "",
                    fingerprint=fingerprint,
                    situational=situational,
                    category=Category(category),
                    urgency=urgency,
                    model=models[language],
                    arrival=arrival,
                    link=link,
                    point=point,
                )
                posts.append(post)
        return posts

    def parts(self, size: int) -> list[Record]:
        return [self] if len(self) <= size else self.cut([*range(0, len(self), size), len(self)])

    def cut(self, bounds: Sequence[int], first_seqs: Sequence[int] | None = None) -> list[Record]:
        """The pieces between these positions. With `first_seqs`, each is numbered anew."""
        names, texts = (starts[list(bounds)].tolist() for starts in self._starts())
        origins, pieces = self.origins(), []
        for at, (start, stop) in enumerate(pairwise(bounds)):
            seqs = range(self.first_seq + start, self.first_seq + stop)
            first = first_seqs[at] if first_seqs else seqs.start
            held = {new: origins[old] for new, old in enumerate(seqs, first) if old in origins} if origins else {}
            content = self.names[names[at] : names[at + 1]], self.texts[texts[at] : texts[at + 1]], pack_origins(held)
            pieces.append(Record(first, self.models, self.rows[start:stop], *content))
        return pieces

    def without(self, deleted: Mask) -> Record:
        rows = self.rows.copy()
        rows[deleted] = np.zeros(1, ROW)
        rows["id_key"] = self.rows["id_key"]
        names = np.frombuffer(self.names, np.uint8)[
            np.repeat(~deleted, self.rows["id_bytes"] + self.rows["author_bytes"])
        ]
        texts = np.frombuffer(self.texts, np.uint8)[np.repeat(~deleted, self.rows["text_bytes"])]
        origins = {seq: origin for seq, origin in self.origins().items() if not deleted[seq - self.first_seq]}
        return Record(self.first_seq, self.models, rows, names.tobytes(), texts.tobytes(), pack_origins(origins))

    def _starts(self) -> tuple[Ints, Ints]:
        starts = np.zeros((2, len(self) + 1), np.int64)
        starts[0, 1:], starts[1, 1:] = self.rows["id_bytes"] + self.rows["author_bytes"], self.rows["text_bytes"]
        starts.cumsum(axis=1, out=starts)
        return starts[0], starts[1]


def join(records: Sequence[Record]) -> Record:
    """The records must follow one another. The result claims the first one's models."""
    first = records[0]
    if len(records) == 1:
        return first
    rows = np.frombuffer(b"".join([record.rows.tobytes() for record in records]), ROW)
    names, texts = b"".join([each.names for each in records]), b"".join([each.texts for each in records])
    origins = pack_origins({seq: origin for record in records for seq, origin in record.origins().items()})
    return Record(first.first_seq, first.models, rows, names, texts, origins)
