"""Puts the routes and the checks around them together."""

from apiflask import APIFlask

from humdex.indexer.library import Library
from humdex.server import errors, origins, spec
from humdex.server.addresses import Addressing, TextConverter
from humdex.server.inputs import InMemoryRequest
from humdex.server.routes import classify, health, lyrics, pages, recommend, search, songs, status, transcribe
from humdex.server.service import Service
from humdex.server.settings import Settings

ROUTES = (search, transcribe, classify, lyrics, songs, recommend, status, health, pages)


def create_app(library: Library, settings: Settings, sample_hum: bytes | None = None) -> APIFlask:
    """The page and the API over a library. `sample_hum` is a WAV for visitors who have no microphone."""
    app = APIFlask(__name__, title="humdex", docs_path=None, json_errors=False)
    service = app.extensions["humdex"] = Service(library, settings, sample_hum)
    app.request_class = InMemoryRequest
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.url_map.merge_slashes = False
    app.url_map.converters["text"] = TextConverter
    app.wsgi_app = Addressing(app.wsgi_app, settings)  # type: ignore[method-assign]
    service.monitor.install(app)  # first, so that it times the checks too
    origins.install(app)
    errors.install(app)
    spec.install(app)
    for module in ROUTES:
        app.register_blueprint(module.routes)
    return app
