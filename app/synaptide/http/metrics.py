"""What Prometheus scrapes."""

from typing import cast

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector, generate_latest

from synaptide.admin.stats import stats
from synaptide.core.brain import Brain

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Histogram(
            "synaptide_request_seconds", "Requests, by route.", ["route", "status"], registry=registry, buckets=_BUCKETS
        )
        self._holds = Gauge("synaptide_holds", "The counts of /v1/stats.", ["what"], registry=registry)

    def count(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).observe(seconds)

    def render(self, brain: Brain) -> bytes:
        for what, count in stats(brain).items():
            self._holds.labels(what).set(cast(int, count))
        return generate_latest(self._registry)
