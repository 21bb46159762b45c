"""Routes for whatever watches the server."""

from dataclasses import dataclass

from flask import Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from humdex.server.operation import Routes
from humdex.server.service import service
from humdex.server.tokens import Access

routes = Routes("health", url_prefix="")


@dataclass(frozen=True)
class Health:
    status: str


@routes.get("/healthz")
@routes.operation(Access.NONE)
def get_health() -> Health:
    """Check that the server and its database answer."""
    len(service().library)
    return Health("ok")


@routes.get("/metrics")
@routes.operation(Access.READ, media=["text/plain"])
def get_metrics() -> Response:
    """Get metrics in Prometheus's format."""
    return Response(generate_latest(service().monitor.registry), content_type=CONTENT_TYPE_LATEST)
