"""Prometheus metrics. No label names a stream, so their number is fixed."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        posts = Counter("crisiswire_posts", "Posts received, by outcome", ["outcome"], registry=registry)
        self._outcomes = [posts.labels(outcome) for outcome in ("stored", "already_stored", "rejected")]
        self.errors = Counter("crisiswire_errors", "Calls that failed", ["method", "reason"], registry=registry)
        self.alerts = Counter("crisiswire_alerts", "Attempts to send an alert", ["outcome"], registry=registry)
        self.backlog = Gauge("crisiswire_backlog_posts", "Posts waiting for their commit", registry=registry)
        self.followers = Gauge("crisiswire_followers", "Calls that follow a summary", registry=registry)
        self.ingest_seconds = Histogram("crisiswire_ingest_seconds", "From a request to its answer", registry=registry)
        self.summary_seconds = Histogram("crisiswire_summary_seconds", "The time a summary takes", registry=registry)

    def count_posts(self, stored: int, already_stored: int, rejected: int) -> None:
        for counter, count in zip(self._outcomes, (stored, already_stored, rejected), strict=True):
            if count:
                counter.inc(count)
