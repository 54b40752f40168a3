"""The kinds of fact that an event keeps. Each has a static `extract`, which turns a `Scene` into facts."""

from collections.abc import Callable, Iterable

from msgspec import field, structs

from crisiswire_engine.facts.denials import Denials
from crisiswire_engine.facts.figures import Figures
from crisiswire_engine.facts.helplines import Helplines
from crisiswire_engine.facts.records import Fact, Record, Tracker
from crisiswire_engine.facts.scene import Scene
from crisiswire_engine.facts.statuses import Statuses


class Trackers(Record):
    figures: Figures = field(default_factory=Figures)
    statuses: Statuses = field(default_factory=Statuses)
    denials: Denials = field(default_factory=Denials)
    helplines: Helplines = field(default_factory=Helplines)

    def each(self) -> tuple[Tracker, ...]:
        return structs.astuple(self)


EXTRACTORS: list[Callable[[Scene], Iterable[Fact]]] = [each.type.extract for each in structs.fields(Trackers)]
FIGURES, STATUSES = 0, 1
