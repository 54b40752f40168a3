"""Times as the server stores them: microseconds since 1970."""

import time

from google.protobuf.timestamp_pb2 import Timestamp

SECOND = 1_000_000
FIRST_SECOND, LAST_SECOND = -62_135_596_800, 253_402_300_799
"""The years 1 to 9999, as protobuf defines a Timestamp."""


def now() -> int:
    return time.time_ns() // 1000


def to_timestamp(microseconds: int) -> Timestamp:
    return Timestamp(seconds=microseconds // SECOND, nanos=microseconds % SECOND * 1000)


def from_timestamp(timestamp: Timestamp) -> int | None:
    """None for one that protobuf does not allow."""
    seconds, nanos = timestamp.seconds, timestamp.nanos
    valid = FIRST_SECOND <= seconds <= LAST_SECOND and 0 <= nanos < 1_000_000_000
    return seconds * SECOND + nanos // 1000 if valid else None
