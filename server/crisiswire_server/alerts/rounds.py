"""What passes between a stream's owner and a front end."""

from typing import NamedTuple

from crisiswire.v1 import alert_pb2 as pb
from crisiswire_server.alerts.destination import Destination, Failure


class Parcel(NamedTuple):
    message: pb.AlertMessage
    rule: pb.AlertRule
    destination: Destination


class Outcome(NamedTuple):
    rule: str
    letter: str
    failure: Failure | None


class Round(NamedTuple):
    parcels: list[Parcel]
    wait: int
    """Microseconds until the next round, if no post arrives."""
    rest: int
    """Microseconds for which new posts should not be looked at."""
