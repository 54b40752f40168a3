"""Who posted one wording, and how often, in bounded space."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Ints
from crisiswire_engine.posts import Batch

SAMPLES = 6
KNOWN_AUTHORS = 64

Sample = tuple[int, int, int]
"""A post's time, sequence number and author."""


class Sightings(msgspec.Struct, array_like=True, gc=False):
    posts: int
    samples: list[Sample]
    """The earliest posts, by as many authors as can be, in time order."""
    by_author: dict[int, int]
    strangers: int = 0
    """Posts by authors who found no room in `by_author`. Each counts as an author."""

    @classmethod
    def of(cls, sample: Sample) -> Sightings:
        return cls(1, [sample], {sample[2]: 1})

    @property
    def authors(self) -> int:
        return len(self.by_author) + self.strangers

    @property
    def seqs(self) -> list[int]:
        return [seq for _, seq, _ in self.samples]

    def add(self, sample: Sample) -> None:
        author, samples = sample[2], self.samples
        self.posts += 1
        earlier = self.by_author.get(author, 0)
        if earlier or len(self.by_author) < KNOWN_AUTHORS:
            self.by_author[author] = earlier + 1
        else:
            self.strangers += 1
        if len(samples) < SAMPLES or sample < samples[0] or (not earlier and len(self.by_author) <= SAMPLES):
            samples.append(sample)
            samples.sort()
            if len(samples) > SAMPLES:
                authors = [author for _, _, author in samples]
                del samples[max((i for i, author in enumerate(authors) if author in authors[:i]), default=-1)]

    def remove(self, seq: int, author: int) -> None:
        """With no sample left there is nothing to show, and the owner drops the record."""
        if author in self.by_author:
            self.by_author[author] -= 1
            if not self.by_author[author]:
                del self.by_author[author]
        elif self.strangers:
            self.strangers -= 1
        else:
            return
        self.samples = [sample for sample in self.samples if sample[1] != seq and self.posts > 1]
        self.posts -= 1


def samples_of(batch: Batch, posts: list[int], times: Ints) -> Iterator[Sample]:
    rows = np.array(posts)
    return zip(times[rows].tolist(), batch.seqs[rows].tolist(), batch.authors[rows].tolist(), strict=True)


def pack(value: object) -> NDArray[Any]:
    return np.frombuffer(msgspec.msgpack.encode(value), np.uint8)


def unpack[Packed](array: NDArray[Any], shape: type[Packed]) -> Packed:
    return msgspec.msgpack.decode(array.tobytes(), type=shape)
