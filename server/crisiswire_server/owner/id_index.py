"""Which ids a stream holds. It is derived from the log whenever the stream is opened."""

import mmap
import tempfile
from functools import reduce
from pathlib import Path

import numpy as np

from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.sketches.hashing import find_all, put_all, table_rows
from crisiswire_server.errors import storage_full

ROWS_IN_MEMORY = 1 << 19
CHUNK_ROWS = 1 << 16
FULLEST = 0.75


class IdIndex:
    """Past 8 MB it goes on in nameless mapped files, which the system may page out, so memory stays bounded.

    Each is twice the size of the one before. None is rehashed, which would stall a long stream.
    """

    def __init__(self, scratch: Path | None) -> None:
        self._scratch = scratch
        self._tables: list[Hashes] = [np.zeros((1, 2), np.uint64)]
        self._size = self._capacity = 0

    def reserve(self, entries: int) -> None:
        """Make room for this many in all. Called before a commit, so that `add` cannot fail after it."""
        if entries <= self._capacity:
            return
        last = self._tables[-1]
        if (rows := table_rows(entries)) <= ROWS_IN_MEMORY:
            self._tables, used = [np.zeros((rows, 2), np.uint64)], last[:, 0] != 0
            put_all(self._tables[0], last[:, 0][used], last[:, 1][used].astype(np.int64))
            self._capacity = int(FULLEST * rows)
        else:
            rows = max(table_rows(entries - self._size), 2 * len(last), ROWS_IN_MEMORY)
            self._tables.append(self._mapped(rows))
            self._capacity = self._size + int(FULLEST * rows)

    def add(self, keys: Hashes, seqs: Ints) -> None:
        put_all(self._tables[-1], np.array(keys), seqs)
        self._size += len(keys)

    def find(self, keys: Hashes) -> Ints:
        """The sequence number for each key, or a negative number."""
        return reduce(np.maximum, (find_all(table, keys) for table in self._tables))

    def are_new(self, keys: Hashes) -> bool:
        """Whether none is held, and none is given twice. For a few keys."""
        return max(self.find(keys).tolist()) < 0 and len(set(keys.tolist())) == len(keys)

    def _mapped(self, rows: int) -> Hashes:
        try:
            with tempfile.TemporaryFile(dir=self._scratch) as file:
                # Real zeros, not a hole: touching a mapped hole on a full disk kills the process.
                for _ in range(rows // CHUNK_ROWS):
                    file.write(bytes(CHUNK_ROWS * 16))
                file.flush()
                return np.frombuffer(mmap.mmap(file.fileno(), 0), np.uint64).reshape(rows, 2)
        except OSError as error:
            raise storage_full() from error
