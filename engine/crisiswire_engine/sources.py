"""Stored posts read back for a summary. Live state holds only their sequence numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from crisiswire_engine.claims import Claim, claims_of
from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.lang import LANGUAGES, Language
from crisiswire_engine.posts import StoredPost
from crisiswire_engine.sketches.terms import features_of
from crisiswire_engine.text.tokens import NUMBER, tokenize

Fetch = Callable[[Sequence[int]], Iterable[StoredPost]]
"""Gives the posts with these sequence numbers, in any order, less those that were deleted."""

CACHED_SOURCES = 4096


@dataclass(frozen=True, slots=True, weakref_slot=True, eq=False)
class Source:
    post: StoredPost
    language: Language
    cleaned: str
    folded: str
    terms: Hashes
    """Its content words in order, repeats included."""
    bounds: Ints
    """Where each of `terms` starts and ends, in `cleaned` and in `folded`."""
    features: Ints
    claim: Claim
    cut_off: bool

    def words(self) -> list[str]:
        return [self.folded[start:end] for start, end in self.bounds.tolist()]


def read_sources(posts: Iterable[StoredPost]) -> list[Source]:
    """Analyse the posts that some pipeline can read, keeping their order within each language."""
    posts = list(posts)
    return [
        source
        for code, language in LANGUAGES.items()
        if (written := [post for post in posts if post.language == code])
        for source in _read(written, language)
    ]


def _read(posts: list[StoredPost], language: Language) -> Iterable[Source]:
    tokens = tokenize([post.text for post in posts], language)
    content, features = tokens.kinds <= NUMBER, features_of(tokens)
    terms, positions = tokens.by_post(tokens.hashes, content), tokens.by_post(tokens.positions(), content)
    for index, (post, claim) in enumerate(zip(posts, claims_of(tokens, language), strict=True)):
        yield Source(
            post,
            language,
            tokens.cleaned_text(index),
            tokens.folded_text(index),
            terms[index].copy(),
            positions[index] - tokens.lines[index, 0],
            features[index],
            claim,
            language.cut_off.search(post.text, max(len(post.text) - 120, 0)) is not None,
        )


class Archive:
    """Reads posts back, and remembers the latest few thousand."""

    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._cache: dict[int, Source] = {}

    def sources(self, seqs: Iterable[int]) -> list[Source]:
        """In the order asked for, less those that were deleted."""
        seqs = list(seqs)
        found = {seq: self._cache.pop(seq) for seq in seqs if seq in self._cache}
        if missing := sorted(set(seqs) - found.keys()):
            found |= {source.post.seq: source for source in read_sources(self._fetch(missing))}
        self._cache |= found
        for seq in list(islice(self._cache, max(len(self._cache) - CACHED_SOURCES, 0))):
            del self._cache[seq]
        return [found[seq] for seq in seqs if seq in found]

    def clear(self) -> None:
        self._cache.clear()
