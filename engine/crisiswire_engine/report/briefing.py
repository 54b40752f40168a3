"""What is asked of a stream, and what it answers. The fields are those of the API's Summary, which explains them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from crisiswire_engine.facts.marks import Mark
from crisiswire_engine.facts.records import Fact
from crisiswire_engine.facts.scene import moment
from crisiswire_engine.kernel import Ints
from crisiswire_engine.labels import Flag, Standing, Tag
from crisiswire_engine.pipeline import Budget, Line
from crisiswire_engine.places import Place
from crisiswire_engine.posts import Doc, StoredPost

DEFAULT_ITEMS = DEFAULT_NEEDS = 20
DEFAULT_BUDGET = Budget(DEFAULT_ITEMS)


@dataclass(frozen=True)
class Query:
    budget: Budget = DEFAULT_BUDGET
    needs: int = DEFAULT_NEEDS
    event: str = ""
    until: int | None = None
    """Facts are those of the posts written before this time."""
    since_seq: int = 0
    since_time: int | None = None
    """The reader knows the posts before this sequence number, or those written up to this time."""
    language: str = ""
    among: Ints | None = None
    """Only calls with one of these posts are listed. Lines are narrowed by giving lanes of the matching posts."""
    located: Callable[[Place], bool] | None = None
    """A filter for the figures by place and the statuses."""
    as_reported: bool = False
    """For a timeline: lines stay though later posts have overtaken them."""

    @property
    def has_since(self) -> bool:
        return self.since_seq > 0 or self.since_time is not None

    def is_new(self, what: Fact | StoredPost) -> bool:
        """Never, unless the reader is said to know something."""
        time = what.time if isinstance(what, Fact) else moment(what)
        return self.has_since and what.seq >= self.since_seq and (self.since_time is None or time > self.since_time)


class UnknownEventError(LookupError):
    pass


class Section(IntEnum):
    SITUATION = 1
    DAMAGE = 2
    WARNINGS = 3
    RESPONSE = 4
    NEEDS = 5


class ChangeKind(IntEnum):
    NEW = 1
    CHANGED = 2
    REVERSED = 3
    ENDED = 4


@dataclass(frozen=True)
class Named:
    """A place as a post writes it, and what that means if it is sure."""

    text: str
    place: Place | None


@dataclass(frozen=True)
class Statement:
    text: str
    docs: tuple[Doc, ...]
    """The post that the text came from, then one post for each other wording of it."""
    posts: int
    authors: int
    mark: Mark | None = None


@dataclass(frozen=True)
class Item:
    line: Line
    statement: Statement
    event_id: str = ""
    section: Section = Section.SITUATION


@dataclass(frozen=True)
class Step:
    value: int
    qualifier: str
    doc: Doc


@dataclass(frozen=True)
class Figure:
    kind: Tag
    value: int
    qualifier: str
    statement: Statement
    standing: Standing
    attribution: str
    place: Named | None
    alone: bool
    trusted: bool
    conflicting: bool
    history: tuple[Step, ...]
    changed: bool = False


@dataclass(frozen=True)
class State:
    up: bool
    start: int
    statement: Statement


@dataclass(frozen=True)
class Status:
    facility: Tag
    name: str
    place: Named | None
    state: State
    history: tuple[State, ...]


@dataclass(frozen=True)
class Rumour:
    claim: Statement | None
    denial: Statement


@dataclass(frozen=True)
class Helpline:
    numbers: tuple[str, ...]
    statement: Statement
    trusted: bool


@dataclass(frozen=True)
class Report:
    """Of one event."""

    id: str
    name: str
    hazard: str
    posts: int
    start: int
    as_of: int
    places: Sequence[Named]
    figures: Sequence[Figure]
    place_figures: Sequence[Figure]
    opening: str = ""
    statuses: Sequence[Status] = ()
    rumours: Sequence[Rumour] = ()
    helplines: Sequence[Helpline] = ()


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    event_id: str
    subject: Figure | Status | Rumour
    earlier_value: int = 0


@dataclass(frozen=True)
class Need:
    case_id: int
    kinds: Flag
    statement: Statement
    post_ids: tuple[str, ...]
    address: str
    contacts: tuple[str, ...]
    urgency: float
    people: int
    vulnerable: tuple[str, ...]
    position: Named | None
    event_id: str


@dataclass(frozen=True)
class Briefing:
    items: Sequence[Item]
    reports: Sequence[Report]
    """The main event's first, or only that of the event asked for."""
    needs: Sequence[Need] = ()
    need_count: int = 0
    changes: Sequence[Change] = ()
    as_of: int | None = None

    @property
    def figures(self) -> Sequence[Figure]:
        return self.reports[0].figures if self.reports else ()
