"""Every failure leaves as `{error: {code, message}}`, under the status that its code implies."""

import logging
from dataclasses import dataclass

from flask import Flask, Response, g
from pydantic_core import to_json
from werkzeug.exceptions import HTTPException

from humdex.core.errors import HumdexError

STATUS_OF = {
    "invalid": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "origin_refused": 403,
    "host_refused": 403,
    "not_found": 404,
    "no_recording": 404,
    "method_not_allowed": 405,
    "id_taken": 409,
    "too_large": 413,
    "unsupported_media_type": 415,
    "rate_limited": 429,
    "headers_too_large": 431,
    "internal": 500,
    "busy": 503,
    "disk_full": 503,
    "database_unavailable": 503,
}
UNUSABLE = 422  # any other code: the request was sound, but the music in it could not be used

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cause:
    code: str
    message: str


@dataclass(frozen=True)
class Failure:
    error: Cause


class RetryLater(HumdexError):
    def __init__(self, code: str, message: str, after_s: int) -> None:
        super().__init__(code, message)
        self.after_s = after_s


def code_of(status: int) -> str:
    """The code for a refusal that Flask or waitress made."""
    return next((code for code, its_status in STATUS_OF.items() if its_status == status), "invalid")


def failure(code: str, message: str, status: int) -> Response:
    return Response(to_json(Failure(Cause(code, message))), status, mimetype="application/json")


def install(app: Flask) -> None:
    app.register_error_handler(HumdexError, _named)
    app.register_error_handler(HTTPException, _from_flask)
    app.register_error_handler(Exception, _unexpected)


def _named(error: HumdexError) -> Response:
    g.error_code = error.code
    response = failure(error.code, error.message, STATUS_OF.get(error.code, UNUSABLE))
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif response.status_code in (429, 503):
        response.retry_after = error.after_s if isinstance(error, RetryLater) else 1
    return response


def _from_flask(error: HTTPException) -> Response:
    status = error.code or 400
    g.error_code = code_of(status)
    response = failure(g.error_code, error.description or error.name, status)
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _unexpected(error: Exception) -> Response:
    log.error("A request failed unexpectedly", exc_info=error)
    return _named(HumdexError("internal", "The server failed. Its log has the cause."))
