"""A stream that was tokenized and classified once, to be played to any number of systems."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from crisiswire_engine.archive import Archive
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.memory import MemoryLog
from crisiswire_engine.models import Models
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.posts import Posts, StoredPost
from crisiswire_engine.report.briefing import Query
from crisiswire_engine.settings import Settings
from crisiswire_engine.stream import Stream


class Recording:
    """`posts` are numbered from 0, and `updates` hold them in order. An update must end at each breakpoint."""

    def __init__(self, name: str, posts: Sequence[StoredPost], updates: Sequence[Posts], models: Models) -> None:
        self.name, self.posts, self.updates, self.models = name, posts, updates, models
        self._log = MemoryLog(models)
        self._log.stored = dict(enumerate(posts))
        self.archive = Archive(self._log.posts, models)
        languages = Counter(post.language for post in posts if post.language)
        if not languages:
            raise ValueError(f"{name} has no post that can be read in the language asked for")
        self.language = languages.most_common(1)[0][0]

    def play(self, settings: Settings, breakpoints: Iterable[int]) -> Iterator[Stream]:
        """The stream's state after each of these rising counts of posts. It is one object, which moves on."""
        state, updates, played = Stream(settings, self.models, self._log, {}, Marks()), iter(self.updates), 0
        for count in breakpoints:
            while played < count and (update := next(updates, None)):
                state.add(update)
                played += len(update.seqs)
            if played != count:
                raise ValueError(f"{self.name} has no breakpoint after {count:,} posts")
            yield state

    def summary(self, state: Stream, budget: Budget) -> list[str]:
        """The lines that a server prints where nobody has marked a claim: none has a stale toll."""
        return [item.line.text for item in state.briefing(Query(budget)).items]

    def place(self, count: int) -> str:
        return self.name if count == len(self.posts) else f"{self.name} at {count}"
