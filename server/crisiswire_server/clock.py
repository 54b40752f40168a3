"""Times as the server stores them: microseconds since 1970."""

import time

from google.protobuf.timestamp_pb2 import Timestamp

SECOND = 1_000_000
VALID_SECONDS = range(-62_135_596_800, 253_402_300_800)
"""The years 1 to 9999, as protobuf defines a Timestamp."""


def now() -> int:
    return time.time_ns() // 1000


def to_timestamp(microseconds: int) -> Timestamp:
    return Timestamp(seconds=microseconds // SECOND, nanos=microseconds % SECOND * 1000)


def from_timestamp(timestamp: Timestamp) -> int | None:
    """None for one that protobuf does not allow."""
    seconds, nanos = timestamp.seconds, timestamp.nanos
    return seconds * SECOND + nanos // 1000 if seconds in VALID_SECONDS and 0 <= nanos < 1_000_000_000 else None
