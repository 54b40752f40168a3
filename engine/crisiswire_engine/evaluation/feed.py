"""The posts of one event, to be played to any number of systems."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, pairwise

from crisiswire_engine.lang import Language
from crisiswire_engine.memory import MemoryLog, MemoryStream, Post
from crisiswire_engine.models import Models
from crisiswire_engine.posts import StoredPost
from crisiswire_engine.settings import Settings

BATCH = 1024


@dataclass(frozen=True)
class Feed:
    name: str
    posts: Sequence[Post]
    language: Language | None
    models: Models
    arrival: int

    @cached_property
    def stored(self) -> list[StoredPost]:
        log = MemoryLog(self.models, self.language)
        for batch in batched(self.posts, BATCH, strict=False):
            log.append(batch, self.arrival)
        return list(log.stored.values())

    def main_language(self) -> str:
        if not (languages := Counter(post.language for post in self.stored if post.language)):
            raise ValueError(f"{self.name} has no post that can be read in the language asked for")
        return languages.most_common(1)[0][0]

    def play(self, settings: Settings, counts: Iterable[int], models: Models | None = None) -> Iterator[MemoryStream]:
        """One stream, as it stands after each of these rising numbers of posts."""
        stream = MemoryStream(models or self.models, settings, language=self.language)
        for start, end in pairwise([0, *counts]):
            for batch in batched(self.posts[start:end], BATCH, strict=False):
                stream.post(batch, self.arrival)
            yield stream

    def name_at(self, count: int) -> str:
        return self.name if count == len(self.posts) else f"{self.name} at {count}"
