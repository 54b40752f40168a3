"""Stored posts read back for a summary. Live state holds only their sequence numbers."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import Protocol

from crisiswire_engine.lang import ENGLISH, LANGUAGES
from crisiswire_engine.models import Models
from crisiswire_engine.posts import Doc, Fetch, Posts, StoredPost
from crisiswire_engine.text.tokens import tokenize

CACHED_DOCS = 6144


class Log(Protocol):
    """Where a stream's posts are kept."""

    def posts(self, seqs: Iterable[int], /) -> list[StoredPost]:
        """In the order of the stream, less those that were deleted."""

    def first_copies(self, fingerprints: Set[int], /) -> Iterable[Posts]:
        """The earliest post that remains of each of these wordings."""


def read_docs(posts: Iterable[StoredPost], models: Models) -> list[Doc]:
    """Those of the posts that can be read, in their order within each language."""
    posts, docs = list(posts), []
    for code, language in LANGUAGES.items():
        if written := [post for post in posts if post.language == code]:
            tokens = tokenize([post.text for post in written], language)
            studies = models.readers[code].study(tokens)
            docs += [Doc(post, language, tokens, at, studies[at]) for at, post in enumerate(written)]
    return docs


class Archive:
    """Reads posts back, and remembers a few thousand."""

    def __init__(self, fetch: Fetch, models: Models) -> None:
        self.fetch, self._models = fetch, models
        self._cache: dict[int, Doc] = {}
        self._older: dict[int, Doc] = {}

    def docs(self, seqs: Iterable[int]) -> list[Doc]:
        """In the order asked for, less those that were deleted."""
        if len(self._cache) > CACHED_DOCS:
            # In generations, since a doc holds on to the tokens of those that were read with it.
            self._cache, self._older = {}, self._cache
        seqs = list(seqs)
        if missing := {seq for seq in seqs if seq not in self._cache}:
            self._cache |= {seq: self._older[seq] for seq in missing if seq in self._older}
            if unread := sorted(seq for seq in missing if seq not in self._older):
                self._cache |= {doc.post.seq: doc for doc in read_docs(self.fetch(unread), self._models)}
        return [self._cache[seq] for seq in seqs if seq in self._cache]

    def any_docs(self, seqs: Sequence[int]) -> list[Doc]:
        """As `docs`, in any order, but one that no pipeline reads is taken for English, in a wording of its own."""
        docs = self.docs(seqs)
        unread = self.fetch(sorted(left)) if (left := set(seqs) - {doc.post.seq for doc in docs}) else []
        return docs + read_docs(
            [replace(p, language=ENGLISH.code, fingerprint=p.seq + 1) for p in unread], self._models
        )

    def doc(self, seq: int) -> Doc:
        return self.docs([seq])[0]

    def keep(self, docs: Iterable[Doc]) -> None:
        """They were read elsewhere, and are still stored."""
        self._cache |= {
            doc.post.seq: self._older.get(doc.post.seq, doc) for doc in docs if doc.post.seq not in self._cache
        }

    def read(self, post: StoredPost) -> Doc:
        """For a post that is not stored as it is, such as one item of a digest."""
        return read_docs([post], self._models)[0]

    def clear(self) -> None:
        self._cache, self._older = {}, {}
