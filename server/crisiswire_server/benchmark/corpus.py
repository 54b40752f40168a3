"""As many distinct posts as a measure needs, with a vocabulary that keeps growing, made from a few real ones."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

from crisiswire import Post
from crisiswire.v1 import post_pb2
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest

START = datetime(2020, 1, 1, tzinfo=UTC)
POSTS_A_SECOND = 10
PIECE = re.compile(r"[\u4e00-\u9fff]{1,4}|[^\s\u4e00-\u9fff]+\s*")
NEW_LETTERS = {"en": "abcdefghijklmnopqrstuvwxyz", "zh": "".join(map(chr, range(0x5C70, 0x5CF0)))}
FICTIONAL_CALLS = {
    "en": "Family of 4 trapped on the roof at {0} Elm Street, Houston. Need rescue now, call 555-{0}-0142",
    "zh": "求助！郑州市金水区榆树路{0}号一家四口被困，水位还在上涨，急需救援，电话10000000{0}",
}
TOWNS = {"en": ("Houston", 29.76, -95.36), "zh": ("郑州", 34.75, 113.65)}


@dataclass(frozen=True)
class Corpus:
    language: str
    texts: Sequence[str]

    @property
    def town(self) -> tuple[str, float, float]:
        """That of the calls, with its latitude and longitude."""
        return TOWNS[self.language]

    def call(self, number: int, after: int) -> Post:
        """Each has a door and a phone of its own, and is written after so many posts."""
        text = FICTIONAL_CALLS[self.language].format(200 + number)
        return Post(text, f"call-{number}", self.time_of(after), f"caller-{number}")

    def spliced(self, chance: random.Random) -> str:
        """The first half of one post, an invented word, and the second half of another."""
        first, second = chance.choices(self.texts, k=2)
        word = "".join(chance.choices(NEW_LETTERS[self.language], k=5 if self.language == "en" else 2))
        return f"{first[: len(first) // 2]} {word} {second[len(second) // 2 :]}"

    def long(self, chance: random.Random) -> str:
        return " ".join(self.spliced(chance) for _ in range(5))[:8000]

    def shuffled(self, chance: random.Random) -> str:
        """Hardly a phrase comes twice, so nothing that the server remembers of one post helps with another."""
        pieces = PIECE.findall(self.spliced(chance))
        chance.shuffle(pieces)
        return "".join(pieces)

    def posts(self, start: int, stop: int, make: Callable[[random.Random], str] | None = None) -> Iterator[Post]:
        chance, make = random.Random(start), make or self.spliced
        for index in range(start, stop):
            yield Post(make(chance), str(index), self.time_of(index), f"author{chance.randrange(index // 2 + 1)}")

    def time_of(self, index: int) -> datetime:
        return START + timedelta(seconds=index // POSTS_A_SECOND)

    def requests(self, stream: str, posts: Iterable[Post], size: int = 500) -> Iterator[ClassifyAndIngestRequest]:
        language = post_pb2.LANGUAGE_ENGLISH if self.language == "en" else post_pb2.LANGUAGE_CHINESE
        messages = (post_pb2.Post(id=p.id, text=p.text, author=p.author, create_time=p.time) for p in posts)  # type: ignore[arg-type]
        while batch := list(islice(messages, size)):
            yield ClassifyAndIngestRequest(stream=stream, language=language, posts=batch)
