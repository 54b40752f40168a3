"""Which ids a stream holds. It is derived from the log whenever the stream is opened."""

import mmap
import tempfile
from pathlib import Path

import numpy as np

from crisiswire_engine.hashing import find_all, put_all, table_rows
from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_server.errors import storage_full

ROWS_IN_MEMORY = 1 << 19
CHUNK_ROWS = 1 << 16


class IdIndex:
    """Past 8 MB it moves to a nameless mapped file, which the system may page out, so memory stays bounded."""

    def __init__(self, scratch: Path | None) -> None:
        self._scratch = scratch
        self._table: Hashes = np.zeros((1, 2), np.uint64)

    def reserve(self, entries: int) -> None:
        """Make room for this many in all. Called before a commit, so that `add` cannot fail after it."""
        if (rows := table_rows(entries)) <= len(self._table):
            return
        table = self._allocate(rows)
        for start in range(0, len(self._table), CHUNK_ROWS):
            chunk = self._table[start : start + CHUNK_ROWS]
            used = chunk[:, 0] != 0
            put_all(table, chunk[:, 0][used], chunk[:, 1][used].astype(np.int64))
        self._table = table

    def add(self, keys: Hashes, seqs: Ints) -> None:
        put_all(self._table, np.array(keys), seqs)

    def find(self, keys: Hashes) -> Ints:
        """The sequence number for each key, or a negative number."""
        return find_all(self._table, keys)

    def _allocate(self, rows: int) -> Hashes:
        if rows <= ROWS_IN_MEMORY:
            return np.zeros((rows, 2), np.uint64)
        try:
            with tempfile.TemporaryFile(dir=self._scratch) as file:
                # Real zeros, not a hole: touching a mapped hole on a full disk kills the process.
                for _ in range(rows // CHUNK_ROWS):
                    file.write(bytes(CHUNK_ROWS * 16))
                file.flush()
                return np.frombuffer(mmap.mmap(file.fileno(), 0), np.uint64).reshape(rows, 2)
        except OSError as error:
            raise storage_full() from error
