"""One log line for each request, and Prometheus metrics. Neither sees a header, a query string or a body."""

import logging
import time
from collections.abc import Callable, Mapping
from urllib.parse import quote

from flask import Flask, Response, g, request
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

BUCKETS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
LOGGED_PATH_CHARACTERS = 300

log = logging.getLogger("humdex.requests")


def record_stages(stage_ms: Mapping[str, float]) -> None:
    """Add to the times that this request's log line and the metrics show."""
    g.stage_ms.update(stage_ms)


def log_request(client: str | None, method: str, path: str, status: int, details: Mapping[str, str]) -> None:
    shown = quote(path[:LOGGED_PATH_CHARACTERS], safe="/%")
    pairs = {"client": client, "method": quote(method), "path": shown, "status": status, **details}
    log.info(" ".join(f"{name}={value}" for name, value in pairs.items()))


class Monitor:
    def __init__(self, songs: Callable[[], float], in_flight: Callable[[], float]) -> None:
        registry = self.registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        Gauge("humdex_songs", "Songs in the library", registry=registry).set_function(songs)
        Gauge("humdex_queued", "Searches and uploads running or waiting", registry=registry).set_function(in_flight)
        self._requests = Counter("humdex_requests", "Requests answered", ["route", "status"], registry=registry)
        self._request_s = Histogram(
            "humdex_request_seconds", "Time to answer", ["route"], buckets=BUCKETS_S, registry=registry
        )
        self._stage_s = Histogram(
            "humdex_stage_seconds", "Time in each stage", ["stage"], buckets=BUCKETS_S, registry=registry
        )

    def install(self, app: Flask) -> None:
        app.before_request(self._start)
        app.after_request(self._finish)

    def _start(self) -> None:
        g.started_s = time.perf_counter()
        g.stage_ms = {}

    def _finish(self, response: Response) -> Response:
        elapsed_s = time.perf_counter() - g.started_s
        route = (request.endpoint or "unknown").rpartition(".")[2]
        self._requests.labels(route, response.status_code).inc()
        self._request_s.labels(route).observe(elapsed_s)
        details = {"error": g.error_code} if "error_code" in g else {}
        details["total_ms"] = f"{elapsed_s * 1000:.1f}"
        for stage, ms in g.stage_ms.items():
            self._stage_s.labels(stage).observe(ms / 1000)
            details[f"{stage}_ms"] = f"{ms:.1f}"
        log_request(request.remote_addr, request.method, request.path, response.status_code, details)
        return response
