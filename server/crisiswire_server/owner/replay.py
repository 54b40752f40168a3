"""Turning stored posts back into the engine's input."""

from collections.abc import Iterable, Iterator

import numpy as np

from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.labels import Labels
from crisiswire_engine.posts import NO_TIME
from crisiswire_engine.reading import Reading, read_again
from crisiswire_server.storage.log import LogView
from crisiswire_server.storage.records import ROW, Rows

CHUNK_POSTS = 1024

EngineInput = tuple[Reading, Ints, Ints, Hashes]


def engine_input(reading: Reading, rows: Rows, seqs: Ints) -> EngineInput:
    return reading, seqs, np.where(rows["has_own_time"], rows["time"], NO_TIME), np.array(rows["author_key"])


def replay(view: LogView, seqs: Iterable[int]) -> Iterator[EngineInput]:
    """These posts in the order of the stream, a chunk at a time."""
    rows: list[bytes] = []
    texts: list[str] = []
    numbers: list[int] = []

    def chunk() -> EngineInput:
        joined = np.frombuffer(b"".join(rows), ROW)
        labels = Labels(*(np.array(joined[column]) for column in ("situational", "category", "urgency")))
        reading = read_again(texts, np.array(joined["language"]), np.array(joined["fingerprint"]), labels)
        return engine_input(reading, joined, np.array(numbers))

    for record, held in view.by_record(seqs):
        positions = np.array(held) - record.first_seq
        rows.append(record.rows[positions].tobytes())
        texts += record.texts_at(positions)
        numbers += held
        if len(numbers) >= CHUNK_POSTS:
            yield chunk()
            rows, texts, numbers = [], [], []
    if numbers:
        yield chunk()
