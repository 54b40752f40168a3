"""What people have decided about cases. It is kept by whoever runs the engine, as marks are."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple


class Status(IntEnum):
    """The values are stored, and are those of the API."""

    OPEN = 1
    ASSIGNED = 2
    RESOLVED = 3
    NOT_A_CALL = 4


class Alert(IntEnum):
    """Why to look at a case again. The values are those of the API's `CaseFlag`."""

    NONE = 0
    RESCUED = 1
    FRESH_PLEA = 2


class Handling(NamedTuple):
    status: int = 0
    decided: int = 0
    """When the status was set. A later mark outweighs it."""
    seen: int = 0
    """Posts before this sequence number raise no flag."""
    kinds: int = 0
    moved: bool = False
    """Whether the next three take the place of the posts' position."""
    place: int = 0
    lat: float = math.nan
    lon: float = math.nan


@dataclass
class Edits:
    pins: dict[int, int] = field(default_factory=dict)
    """The case of each of these posts, by sequence number, whatever any reader makes of it."""
    merged: dict[int, int] = field(default_factory=dict)
    """The case that each of these is now part of."""
    handling: dict[int, Handling] = field(default_factory=dict)
    addresses: dict[int, str] = field(default_factory=dict)
    version: int = 0
    """Must change with any of the above."""
