"""What both clients have. Each group of methods is a module, whose class is listed among the bases here."""

from collections.abc import Sequence

from crisiswire.alerts import AlertCalls
from crisiswire.arguments import enum_value, several
from crisiswire.calls import Caller
from crisiswire.cases import CaseCalls
from crisiswire.connection import DEFAULT_ADDRESS, HEALTH_CHECK, Attempts, Connection, Tls
from crisiswire.errors import CrisiswireError, UnavailableError
from crisiswire.evidence import EvidenceCalls
from crisiswire.ingestion import Ingestion, OnBatch
from crisiswire.outbox import Outbox
from crisiswire.streams import StreamCalls
from crisiswire.summaries import SummaryCalls
from crisiswire.v1.post_pb2 import Language


class Api(SummaryCalls, EvidenceCalls, CaseCalls, StreamCalls, AlertCalls):
    def __init__(
        self,
        address: str | Sequence[str] = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        tls: Tls | None = None,
        retry_seconds: float = 120,
        connect_seconds: float = 1,
        timeout: float | None = None,
    ) -> None:
        """`address` is HOST:PORT or unix:PATH, or several that serve the same streams.

        A call is tried again for `connect_seconds` until a server has been reached, and for `retry_seconds` from
        then on. `timeout` bounds each attempt, except of `ingest` and `follow`.
        """
        self._connection = Connection(several(address), (token or "").strip(), tls, retry_seconds, connect_seconds)
        self._timeout = timeout

    def _caller(self) -> Caller:
        return Caller(Attempts(self._connection), self._timeout)

    def _reach(self, attempts: Attempts) -> None:
        """Fails before a post is taken from the caller if nothing listens. Any answer shows that something does."""
        try:
            attempts.answer(HEALTH_CHECK, b"", self._timeout)
        except CrisiswireError as error:
            if isinstance(error, UnavailableError) or not self._connection.reached:
                raise

    def _ingestion(self, stream: str, language: str | int | None, on_batch: OnBatch | None) -> Ingestion:
        return Ingestion(Attempts(self._connection), Outbox(stream, enum_value(Language, language)), on_batch)
