"""Where a request came from and what it asks for, seen through proxies and a path prefix."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.routing import BaseConverter

from humdex.server.settings import Settings


@dataclass(frozen=True)
class Addressing:
    """Middleware. It leaves the path percent-encoded, so that the id `a/similar` is not taken for a route."""

    app: WSGIApplication
    settings: Settings

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path, prefix = environ["REQUEST_URI"].partition("?")[0], self.settings.path_prefix
        if f"{path}/".startswith(f"{prefix}/"):  # some proxies strip the prefix, and some do not
            path = path.removeprefix(prefix)
        environ.update(SCRIPT_NAME=prefix, PATH_INFO=path, REMOTE_ADDR=self._client(environ))
        return self.app(environ, start_response)

    def _client(self, environ: WSGIEnvironment) -> str:
        """The nearest hop that is not a trusted proxy. What lies beyond it is the client's own claim."""
        client = ip_address(environ["REMOTE_ADDR"])
        hops = environ.get("HTTP_X_FORWARDED_FOR", "").split(",")
        with suppress(ValueError):
            while hops and any(client in network for network in self.settings.trusted_proxies):
                client = ip_address(hops.pop().strip())
        return str(getattr(client, "ipv4_mapped", None) or client)


class TextConverter(BaseConverter):
    """`<text:id>` takes any text. Bare slashes are taken too, as some proxies decode `%2F`."""

    regex = ".+?"
    part_isolating = False
    weight = 200

    def to_python(self, value: str) -> str:
        return unquote(value)
