"""Finding a wording's copies without reading through the log each time."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from crisiswire_engine.archive import Archive
from crisiswire_engine.facts.reposts import ENOUGH, Wording, runs
from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.posts import Doc, Posts
from crisiswire_engine.text.tokens import NUMBER
from crisiswire_server.owner.replay import replay
from crisiswire_server.storage.log import OwnedLog

RECENT_POSTS = 16_384
"""Copies that differ from their original are looked for among this many. Exact ones are always found."""
BLOCK_RUNS = 20_000


class Copies:
    """An index that is brought up to date when it is asked."""

    def __init__(self, log: OwnedLog, archive: Archive) -> None:
        self._log, self._archive = log, archive
        self._fingerprints: Hashes = np.zeros(0, np.uint64)
        self._blocks: list[tuple[Hashes, Ints]] = []
        """Runs of the recent posts' terms, sorted, each with its post."""

    def find(
        self, fingerprints: Iterable[int], wordings: Sequence[Wording], is_copy: Callable[[Wording, Doc], bool]
    ) -> Ints:
        """The posts with these fingerprints, and those that pass for a copy of one of the wordings."""
        self._catch_up()
        found = set(fingerprints) - {0}
        for wording in wordings:
            anchors, hits = np.array(wording.anchors, np.uint64), [np.zeros(0, np.int64)]
            for keys, seqs in self._blocks:
                bounds = zip(
                    keys.searchsorted(anchors).tolist(), keys.searchsorted(anchors, "right").tolist(), strict=True
                )
                hits += [seqs[start:end] for start, end in bounds if start < end]
            held, counts = np.unique(np.concatenate(hits), return_counts=True)
            near = held[counts >= ENOUGH].tolist()
            unknown = dict(zip(self._fingerprints[near].tolist(), near, strict=True))
            docs = self._archive.docs(seq for key, seq in unknown.items() if key and key not in found)
            found.update(doc.post.fingerprint for doc in docs if is_copy(wording, doc))
        return np.flatnonzero(np.isin(self._fingerprints, np.array(list(found), np.uint64)))

    def forget(self, seqs: Sequence[int]) -> None:
        self._fingerprints[[seq for seq in seqs if seq < len(self._fingerprints)]] = 0

    def _catch_up(self) -> None:
        known, next_seq = len(self._fingerprints), self._log.totals.next_seq
        if known == next_seq:
            return
        oldest = max(next_seq - RECENT_POSTS, 0)
        with self._log.view() as view:
            records = view.records(known, texts=False)
            later = [np.array(each.rows["fingerprint"][max(known - each.first_seq, 0) :]) for each in records]
            self._fingerprints = np.concatenate([self._fingerprints, *later])[:next_seq]
            self._blocks = [block for block in self._blocks if block[1].max() >= oldest]
            for posts in replay(view, range(max(known, oldest), next_seq)):
                self._index(posts)

    def _index(self, posts: Posts) -> None:
        for part in posts.reading.parts:
            each = [
                np.unique(runs(terms)) for terms in part.tokens.by_post(part.tokens.hashes, part.tokens.kinds <= NUMBER)
            ]
            keys, seqs = np.concatenate(each), np.repeat(posts.seqs[part.posts], list(map(len, each)))
            if self._blocks and len(self._blocks[-1][0]) < BLOCK_RUNS:
                earlier = self._blocks.pop()
                keys, seqs = np.concatenate([earlier[0], keys]), np.concatenate([earlier[1], seqs])
            order = keys.argsort()
            self._blocks.append((keys[order], seqs[order]))
