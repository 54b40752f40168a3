"""The parts that words play in a report of casualties."""

from enum import IntEnum, auto

from crisiswire_engine.briefing.cues import FIRST_CUE

# The tones of a report, as bits.
DENIED, REVISED, RISING, OFFICIAL, TOTAL, ROUGH = (1 << bit for bit in range(6))
"""TOTAL says outright that it is the whole count. ROUGH is a range, a ceiling or a fear."""


class FigureKind(IntEnum):
    """The values are stored, and are those of the API."""

    DEAD = 1
    INJURED = 2
    MISSING = 3
    TRAPPED = 4
    EVACUATED = 5


class Toll(IntEnum):
    # A state may follow its number ("12 dead"), a verb comes before it, and a count is a noun ("death toll").
    DEAD = FIRST_CUE
    INJURED = auto()
    MISSING = auto()
    TRAPPED = auto()
    EVACUATED = auto()
    KILLED = auto()
    """This and the next two are both state and verb."""
    WOUNDED = auto()
    MOVED = auto()
    KILLS = auto()
    INJURES = auto()
    TRAPS = auto()
    EVACUATES = auto()
    DEAD_COUNT = auto()
    INJURED_COUNT = auto()
    MISSING_COUNT = auto()
    TRAPPED_COUNT = auto()
    EVACUATED_COUNT = auto()
    CLAIMS = auto()
    LIVES = auto()

    NUMERAL = auto()
    AT_LEAST = auto()
    MORE_THAN = auto()
    OR_MORE = auto()
    """Comes after its number."""
    ABOUT = auto()
    UP_TO = auto()
    FEARED = auto()

    PEOPLE = auto()
    GROUP = auto()
    """Some sort of people, such as children, who are only a part of the total."""
    UNIT = auto()
    """What is counted is not people."""
    LABEL = auto()
    """The number after it is a name, a date or a price."""
    LINK = auto()
    TOTAL = auto()
    RISES = auto()
    LOWERS = auto()
    PASSES = auto()
    TO = auto()
    FROM = auto()
    IN = auto()
    COLON = auto()
    DASH = auto()

    PART = auto()
    """Said of a number: it is an addition, or one sort of case."""
    INCLUDING = auto()
    QUESTION = auto()
    DOUBT = auto()
    """Makes a question without ending it."""
    DENIAL = auto()
    NOT = auto()
    SUPPOSED = auto()
    PAST = auto()
    REVISED = auto()
    OFFICIAL = auto()
    FREED = auto()
    APPEAL = auto()
    """A call for help counts those in one house or village."""
    HAZARD = auto()
    COMMON = auto()
    """A word that is no name, even with a capital."""


COUNTS = {Toll.DEAD_COUNT, Toll.INJURED_COUNT, Toll.MISSING_COUNT, Toll.TRAPPED_COUNT, Toll.EVACUATED_COUNT}
PASSING_KINDS = FigureKind.MISSING, FigureKind.TRAPPED
"""Their counts go down as people are found."""

KINDS: dict[int, FigureKind] = {
    cue: kind
    for kind, cues in {
        FigureKind.DEAD: (Toll.DEAD, Toll.KILLED, Toll.KILLS, Toll.DEAD_COUNT, Toll.CLAIMS),
        FigureKind.INJURED: (Toll.INJURED, Toll.WOUNDED, Toll.INJURES, Toll.INJURED_COUNT),
        FigureKind.MISSING: (Toll.MISSING, Toll.MISSING_COUNT),
        FigureKind.TRAPPED: (Toll.TRAPPED, Toll.TRAPS, Toll.TRAPPED_COUNT),
        FigureKind.EVACUATED: (Toll.EVACUATED, Toll.MOVED, Toll.EVACUATES, Toll.EVACUATED_COUNT),
    }.items()
    for cue in cues
}
