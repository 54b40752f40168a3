"""From a call's acknowledgement to its alert, at a webhook of the benchmark's own."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, SimpleQueue
from threading import Thread

from crisiswire.v1 import alert_pb2
from crisiswire.v1.alert_pb2_grpc import AlertServiceStub
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire_server.benchmark.corpus import START
from crisiswire_server.benchmark.rig import Rig, paced, percentile_99

CALLS_A_SECOND = 20
PATIENCE_SECONDS = 10
RULE = "benchmark"

type Arrivals = SimpleQueue[tuple[float, bytes]]


def call_to_alert(server: Rig, calls: Sequence[ClassifyAndIngestRequest]) -> str:
    """Each request holds one call. An alert that comes before its acknowledgement counts as no delay."""
    rules, stream = AlertServiceStub(server.channel), calls[0].stream
    rule = alert_pb2.AlertRule(name=RULE, triggers=[alert_pb2.TRIGGER_CALL])
    rule.max_age.FromTimedelta(datetime.now(UTC) - START + timedelta(days=1))
    waiting, delays = {}, []
    with _webhook() as (address, arrivals):
        rules.SetAlertRule(alert_pb2.SetAlertRuleRequest(stream=stream, rule=rule, destination=address))
        for _, call in paced(calls, CALLS_A_SECOND):
            server.send([call])
            waiting[call.posts[0].id] = time.perf_counter()
        with suppress(Empty):
            while waiting:
                arrived, body = arrivals.get(timeout=PATIENCE_SECONDS)
                for alert in json.loads(body)["data"]["alerts"]:
                    told = waiting.keys() & alert["call"]["postIds"]
                    delays += [max(arrived - waiting.pop(post_id), 0) for post_id in told]
        rules.DeleteAlertRule(alert_pb2.DeleteAlertRuleRequest(stream=stream, name=RULE))
    return f"{len(waiting)} of {len(calls)} never came" if waiting else percentile_99(delays)


@contextmanager
def _webhook() -> Iterator[tuple[str, Arrivals]]:
    arrivals: Arrivals = SimpleQueue()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            arrivals.put((time.perf_counter(), body))
            self.send_response_only(204)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        Thread(target=receiver.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{receiver.server_port}/", arrivals
        finally:
            receiver.shutdown()
