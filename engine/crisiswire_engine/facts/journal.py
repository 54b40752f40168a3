"""Every finding of a stream, in pages on the shelf, so that facts can be worked out again without the posts."""

from bisect import bisect_right, insort
from collections.abc import Iterator, MutableMapping, Set
from compression import zstd

import msgspec

from crisiswire_engine.facts.findings import Finding
from crisiswire_engine.facts.records import Record

type Shelf = MutableMapping[str, bytes]
"""The part of a stream's state that stays on disk. It is saved, and discarded, with the snapshot."""

PAGE_FINDINGS = 256
_DECODER = msgspec.msgpack.Decoder(list[Finding])


class Pages(Record):
    starts: list[int] = msgspec.field(default_factory=lambda: [0])
    """The first sequence number of each page, the open one last."""
    open: list[Finding] = msgspec.field(default_factory=list)


class Journal:
    def __init__(self, shelf: Shelf, pages: Pages) -> None:
        self._shelf, self.pages = shelf, pages

    def between(self, first_seq: int, end_seq: int) -> Iterator[Finding]:
        for page in range(self._page_of(first_seq), self._page_of(end_seq) + 1):
            yield from (finding for finding in self._read(page) if first_seq <= finding.seq < end_seq)

    def add(self, findings: list[Finding]) -> None:
        """They are of one post."""
        seq, pages = findings[0].seq, self.pages
        if pages.open and seq > pages.open[-1].seq:
            if len(pages.open) >= PAGE_FINDINGS:
                full, pages.open = pages.open, []
                pages.starts.append(seq)
                self._write(len(pages.starts) - 2, full)
            pages.open += findings
            return
        kept = self._read(page := self._page_of(seq))
        for finding in findings:
            insort(kept, finding, key=lambda each: each.seq)
        self._write(page, kept)

    def forget(self, seqs: Set[int]) -> list[Finding]:
        gone = []
        for page in sorted(set(map(self._page_of, seqs))):
            findings = self._read(page)
            if lost := [finding for finding in findings if finding.seq in seqs]:
                self._write(page, [finding for finding in findings if finding.seq not in seqs])
                gone += lost
        return gone

    def _page_of(self, seq: int) -> int:
        return bisect_right(self.pages.starts, seq) - 1

    def _read(self, page: int) -> list[Finding]:
        if page == len(self.pages.starts) - 1:
            return self.pages.open
        stored = self._shelf.get(f"findings/{self.pages.starts[page]}")
        return _DECODER.decode(zstd.decompress(stored)) if stored else []

    def _write(self, page: int, findings: list[Finding]) -> None:
        key = f"findings/{self.pages.starts[page]}"
        if page == len(self.pages.starts) - 1:
            self.pages.open = findings
        elif findings:
            self._shelf[key] = zstd.compress(msgspec.msgpack.encode(findings), 1)
        else:
            del self._shelf[key]
