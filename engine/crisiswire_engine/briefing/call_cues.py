"""The parts that words play in a call for help."""

from enum import IntEnum, auto

from crisiswire_engine.briefing.cues import FIRST_CUE


class NeedKind(IntEnum):
    """The values are stored, and are those of the API."""

    RESCUE = 1
    MEDICINE = 2
    BLOOD = 3
    WATER = 4
    """Water and food."""
    SHELTER = 5


class Call(IntEnum):
    # What can be asked for.
    RESCUE = FIRST_CUE
    GEAR = auto()
    MEDICINE = auto()
    BLOOD = auto()
    WATER = auto()
    SHELTER = auto()
    SUPPLIES = auto()
    HELP = auto()

    NEEDS = auto()
    """Comes before what is asked for."""
    NEEDS_NOW = auto()
    NEEDED = auto()
    """Comes before or after it."""
    LACKS = auto()
    """Comes right before it."""
    THIRST = auto()
    """Says in one word that water or food is lacking."""
    PERIL = auto()
    STUCK = auto()
    """Peril, but as often said of a dull day."""
    CRY = auto()

    SELF = auto()
    FRAIL = auto()
    DANGER = auto()
    ADDRESS = auto()
    PLEA = auto()
    """Words that people add as they pass a call on."""
    AGAIN = auto()
    PHONE = auto()
    """Found by its digits, not listed."""
    LONG = auto()
    """A long post has many cues by chance."""

    IF = auto()
    """What follows in the clause is supposed, or is not needed."""
    OFFER = auto()
    GIVES = auto()
    """An offer beyond doubt."""
    DONE = auto()
    NEWS = auto()
    MONEY = auto()
    PRAYER = auto()
    ANIMAL = auto()
    DENIAL = auto()
