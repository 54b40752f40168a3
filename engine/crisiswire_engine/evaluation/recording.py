"""A stream that was tokenized and classified once, to be played to any number of systems."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from crisiswire_engine.briefing import Marks
from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.models import Models
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.posts import StoredPost
from crisiswire_engine.reading import Reading
from crisiswire_engine.settings import Settings
from crisiswire_engine.sources import Archive
from crisiswire_engine.stream import StreamState

Update = tuple[Reading, Ints, Ints, Hashes]
"""The arguments of `StreamState.update`."""


class Recording:
    """`posts` are numbered from 0, and `updates` hold them in order. An update must end at each breakpoint."""

    def __init__(self, name: str, posts: Sequence[StoredPost], updates: Sequence[Update], models: Models) -> None:
        self.name, self.posts, self.updates, self.models = name, posts, updates, models
        self.archive = Archive(lambda seqs: [posts[seq] for seq in seqs])
        languages = Counter(post.language for post in posts if post.language)
        if not languages:
            raise ValueError(f"{name} has no post that can be read in the language asked for")
        self.language = languages.most_common(1)[0][0]

    def play(self, settings: Settings, breakpoints: Iterable[int]) -> Iterator[StreamState]:
        """The stream's state after each of these rising counts of posts. It is one object, which moves on."""
        state, updates, played = StreamState(settings, self.models), iter(self.updates), 0
        for count in breakpoints:
            while played < count and (update := next(updates, None)):
                state.update(*update)
                played += len(update[1])
            if played != count:
                raise ValueError(f"{self.name} has no breakpoint after {count:,} posts")
            yield state

    def summary(self, state: StreamState, budget: Budget) -> list[str]:
        """The lines that a server prints where nobody has marked a claim: none has a stale toll."""
        figures = state.figures.report(self.archive, Marks([]))
        items = state.summarize(self.archive, figures.not_superseded, budget)
        return [item.line.text for item in items]

    def place(self, count: int) -> str:
        return self.name if count == len(self.posts) else f"{self.name} at {count}"
