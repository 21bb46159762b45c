"""Keeps other sites that are open in the same browser out, unless the owner allows them."""

from urllib.parse import urlsplit

from flask import Flask, Response, request

from humdex.core.errors import HumdexError
from humdex.server.service import service
from humdex.server.settings import is_loopback, origin_of

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data: blob:; "
    "media-src 'self' blob:; base-uri 'none'; form-action 'self'"
)
PROTECTIVE_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",  # for <img> and <audio>, which send no Origin
}
CORS_HEADERS = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Listener-Key",
    "Access-Control-Expose-Headers": "Retry-After",
    "Access-Control-Max-Age": "600",
}


def install(app: Flask) -> None:
    app.before_request(_check_host)
    app.before_request(_check_origin)
    app.after_request(_protect)


def _check_host() -> None:
    """Any site can point its own name at 127.0.0.1, so a loopback server answers only to names that it knows."""
    settings = service().settings
    name = urlsplit(f"//{request.host}").hostname or ""
    known = is_loopback(name) or name == urlsplit(settings.public_url or "").hostname
    if is_loopback(settings.host) and not known:
        raise HumdexError("host_refused", f"This server does not answer to {name!r}. See HUMDEX_PUBLIC_URL.")


def _check_origin() -> None:
    if request.origin is None or _allowed(request.origin):
        return
    public_url = service().settings.public_url
    own = (f"http://{request.host}", f"https://{request.host}", public_url and origin_of(public_url))
    if request.origin not in own:
        hint = "See HUMDEX_PUBLIC_URL and HUMDEX_ALLOWED_ORIGINS."
        raise HumdexError("origin_refused", f"Pages of {request.origin!r} may not use this server. {hint}")


def _allowed(origin: str) -> bool:
    allowed = service().settings.allowed_origins
    return origin in allowed or "*" in allowed


def _protect(response: Response) -> Response:
    embed = request.endpoint == "pages.embed"
    framers = " ".join(("'self'", *service().settings.allowed_origins)) if embed else "'none'"
    response.headers["Content-Security-Policy"] = f"{CONTENT_POLICY}; frame-ancestors {framers}"
    response.headers.update(PROTECTIVE_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers.add("Vary", "Origin")
    if request.origin and _allowed(request.origin):
        response.headers.update({"Access-Control-Allow-Origin": request.origin, **CORS_HEADERS})
    return response
