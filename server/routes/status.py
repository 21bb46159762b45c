"""What a client needs to know before it starts."""

from dataclasses import dataclass

from flask import Response

from humdex.core.errors import HumdexError
from humdex.core.matching.match import METHODS
from humdex.core.matching.query import MAX_QUERY_BYTES, MAX_QUERY_S
from humdex.server.access import caller_access, signed_in, to_hear
from humdex.server.operation import Routes
from humdex.server.routes.transcribe import MAX_TRANSCRIBE_S
from humdex.server.service import service
from humdex.server.tokens import Access

routes = Routes("status")


@dataclass(frozen=True)
class Limits:
    query_s: float
    query_bytes: int
    upload_bytes: int
    transcribe_s: float


@dataclass(frozen=True)
class Status:
    """`access` is the caller's: none (`songs` is then null), search, read or write. `signed_in` means by a token.

    `excerpts` says whether the caller may hear recordings.
    """

    songs: int | None
    access: str
    signed_in: bool
    excerpts: bool
    methods: list[str]
    limits: Limits
    sample: bool


@routes.get("/status")
@routes.operation(Access.NONE)
def get_status() -> Status:
    """Get the catalog's size, the caller's access and the server's limits."""
    access, upload_bytes = caller_access(), service().settings.upload_bytes
    return Status(
        songs=len(service().library) if access > Access.NONE else None,
        access=access.word,
        signed_in=signed_in(),
        excerpts=access >= to_hear(service().settings),
        methods=list(METHODS),
        limits=Limits(MAX_QUERY_S, min(MAX_QUERY_BYTES, upload_bytes), upload_bytes, MAX_TRANSCRIBE_S),
        sample=service().sample_hum is not None,
    )


@routes.get("/sample")
@routes.operation(Access.SEARCH, media=["audio/wav"], errors=["not_found"])
def get_sample() -> Response:
    """Get the demo's sample hum."""
    if service().sample_hum is None:
        raise HumdexError("not_found", "Only `humdex demo` has a sample hum.")
    return Response(service().sample_hum, mimetype="audio/wav")
