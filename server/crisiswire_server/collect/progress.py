"""A source's lines in the log. One that is quiet and one that is down both keep saying so."""

import time
from collections import Counter
from collections.abc import Callable

_COUNTED = ("stored", "already stored", "rejected", "erased", "without a keyword", "skipped")


class Progress:
    def __init__(self, name: str, say: Callable[[str], object]) -> None:
        self.counts: Counter[str] = Counter()
        self.sending_since: float | None = None
        self._name, self._say = name, say
        self._last_post = time.monotonic()
        self._down_since: float | None = None
        self._problem = ""
        self._answered: float | None = None

    def say(self, line: str) -> None:
        self._say(f"{self._name}: {line}")

    def up(self) -> None:
        if self._down_since is not None:
            self.say(f"up again after {_since(self._down_since)}")
        elif self._answered is None:
            self.say("up")
        self._down_since, self._problem, self._answered = None, "", time.monotonic()

    def down(self, problem: str) -> None:
        if problem != self._problem:
            self.say(f"down: {problem}")
        self._down_since, self._problem = self._down_since or time.monotonic(), problem

    def stored(self, count: int) -> None:
        self.counts["stored"] += count
        if count:
            self._last_post = time.monotonic()

    def report(self) -> None:
        """The counts are since the last report."""
        parts = [", ".join(f"{self.counts[name]:,} {name}" for name in _COUNTED if self.counts[name])]
        if self.sending_since and time.monotonic() - self.sending_since > 1:
            parts.append(f"waiting for the server for {_since(self.sending_since)}")
        elif self._down_since is not None:
            parts.append(f"down for {_since(self._down_since)}: {self._problem}")
        elif self._answered is None:
            parts.append("no answer yet")
        elif not self.counts["stored"]:
            parts.append(f"quiet for {_since(self._last_post)}, and it answered {_since(self._answered)} ago")
        self.say("; ".join(filter(None, parts)))
        self.counts.clear()


def _since(moment: float) -> str:
    seconds = time.monotonic() - moment
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
