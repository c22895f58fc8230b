"""Prometheus metrics. A label is a route or a status, and never an owner or anything that a caller wrote."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from cingulum.tenants import Tenants

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self, tenants: Tenants) -> None:
        self.registry = kept = CollectorRegistry()
        ProcessCollector(registry=kept)
        self._requests = Counter("cingulum_requests", "Requests answered.", ["route", "status"], registry=kept)
        self._seconds = Histogram("cingulum_request_seconds", "Their time.", ["route"], buckets=SECONDS, registry=kept)
        self.in_flight = Gauge("cingulum_requests_in_flight", "Requests being answered.", registry=kept)
        brains = Gauge("cingulum_open_brains", "Owners whose brains are open.", registry=kept)
        brains.set_function(lambda: len(tenants.pool.names()))

    def count(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)
