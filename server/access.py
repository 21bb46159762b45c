"""Who is calling, and whether they may. A caller whose token is missing or wrong is a visitor."""

from flask import request

from humdex.core.errors import HumdexError
from humdex.server.service import service
from humdex.server.settings import VISITOR_REQUESTS_PER_MINUTE, Settings
from humdex.server.tokens import Access

PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


def signed_in() -> bool:
    return _token_access() is not None


def caller_access() -> Access:
    visitors = service().settings.visitors or ("read" if _local() else "search")
    return _token_access() or Access[visitors.upper()]


def to_hear(settings: Settings) -> Access:
    """What it takes to hear a song's recording."""
    return Access.SEARCH if settings.previews else Access.WRITE


def admit(needed: Access) -> None:
    """Refuse a caller who is too hasty, or who lacks that access."""
    per_minute = service().settings.visitor_requests_per_minute
    if not signed_in() and (per_minute or not _local()):
        service().rates.count(request.remote_addr or "::", per_minute or VISITOR_REQUESTS_PER_MINUTE)
    require(needed)


def require(needed: Access) -> None:
    if caller_access() >= needed:
        return
    if signed_in():
        raise HumdexError("forbidden", "This token may only read the catalog. This needs the owner's.")
    cause = "The token is wrong." if _offered_token() else "This needs a token."
    raise HumdexError("unauthorized", f"{cause} Open the sign-in link, or send 'Authorization: Bearer TOKEN'.")


def _offered_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _token_access() -> Access | None:
    return service().tokens.access(_offered_token())


def _local() -> bool:
    # A tunnel or proxy that the settings do not mention still brings strangers.
    return service().settings.private and not any(header in request.headers for header in PROXY_HEADERS)
