"""The kinds of fact that an event keeps. Each has a static `extract`, which turns a `Scene` into facts."""

from collections.abc import Callable, Iterable

from msgspec import field, structs

from crisiswire_engine.facts.figures import Figures
from crisiswire_engine.facts.records import Fact, Record, Tracker
from crisiswire_engine.facts.scene import Scene


class Trackers(Record):
    figures: Figures = field(default_factory=Figures)

    def each(self) -> tuple[Tracker, ...]:
        return structs.astuple(self)


EXTRACTORS: list[Callable[[Scene], Iterable[Fact]]] = [each.type.extract for each in structs.fields(Trackers)]
FIGURES = 0
