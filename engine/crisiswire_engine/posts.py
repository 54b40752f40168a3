"""Posts as the engine sees them: a batch on the way in, one at a time on the way out."""

from dataclasses import dataclass

from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.labels import Category, Labels
from crisiswire_engine.lang import Language
from crisiswire_engine.text.tokens import Tokens

NO_TIME = -(2**63)


@dataclass(frozen=True)
class Batch:
    """Classified posts of one language, in the order of the stream."""

    language: Language
    tokens: Tokens
    labels: Labels
    seqs: Ints
    """Positions in the stream, from 0."""
    times: Ints
    """Each post's own time in microseconds since 1970, or NO_TIME. Never the time of arrival."""
    authors: Hashes
    """A post with no author counts as its own author."""
    copies: Ints
    """How many earlier posts had the same fingerprint, as far as the stream remembers."""

    def __len__(self) -> int:
        return len(self.seqs)

    def take(self, posts: Ints) -> Batch:
        columns = self.seqs[posts], self.times[posts], self.authors[posts], self.copies[posts]
        return Batch(self.language, self.tokens.take(posts), self.labels.take(posts), *columns)


@dataclass(frozen=True, slots=True)
class StoredPost:
    seq: int
    id: str
    text: str
    author: str
    author_key: int
    time: int
    """Microseconds since 1970, for showing: the time of arrival unless `has_own_time`."""
    has_own_time: bool
    language: str
    """Empty where no pipeline can read the post."""
    fingerprint: int
    situational: float
    category: Category
    urgency: float
    model: str
    arrival: int = 0
    link: str = ""
    point: tuple[float, float] | None = None
    """Latitude and longitude."""
