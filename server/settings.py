"""Every setting of the server. The field `json_bytes` is also `--json-bytes` and `HUMDEX_JSON_BYTES`.

`humdex --help` reads this table, so it imports nothing heavy.
"""

import os
import re
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit

from click import Choice, IntRange

from humdex.core.errors import HumdexError

MIB = 2**20
DEFAULT_PORTS = {"http": 80, "https": 443}
AWAITED_RECORDINGS = 16  # uploads whose callers wait for the analysis; each holds a thread
VISITOR_REQUESTS_PER_MINUTE = 1200  # twenty people humming at once behind one address


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def origin_of(url: str) -> str:
    """The origin of an http(s) URL, spelled as a browser spells it."""
    parts = urlsplit(url)
    if parts.scheme not in DEFAULT_PORTS or not re.fullmatch(r"[\w.:\[\]-]+", parts.netloc):
        raise ValueError(f"{url!r} is not an address like https://example.org")
    authority = parts.netloc.lower().encode("idna").decode()
    return f"{parts.scheme}://{authority.removesuffix(f':{DEFAULT_PORTS[parts.scheme]}')}"


def base_url(text: str) -> str:
    return f"{origin_of(text)}{urlsplit(text).path.rstrip('/')}/"


def origins(text: str) -> tuple[str, ...]:
    return tuple(word if word == "*" else origin_of(word) for word in text.replace(",", " ").split())


def networks(text: str) -> tuple[IPv4Network | IPv6Network, ...]:
    return tuple(ip_network(word) for word in text.replace(",", " ").split())


def setting(default: Any, parse: Any, help: str) -> Any:
    return field(default=default, metadata={"type": parse, "help": help})


@dataclass(frozen=True, repr=False)  # a repr would show the tokens
class Settings:
    host: str = setting("127.0.0.1", str, "The address to listen on; 0.0.0.0 for every one.")
    port: int = setting(8440, IntRange(0, 65535), "The port to listen on; 0 for any free one.")
    public_url: str | None = setting(None, base_url, "The address that visitors use, with any path prefix.")
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = setting(
        (), networks, "Addresses or networks whose X-Forwarded-For is believed, between commas."
    )
    allowed_origins: tuple[str, ...] = setting(
        (), origins, "Other sites that may call the API and frame the embed, between commas; * for all."
    )
    token: str | None = setting(None, str, "The token that may change the catalog.  [default: kept in the library]")
    read_token: str | None = setting(None, str, "The token that may only read.  [default: kept in the library]")
    visitors: str | None = setting(
        None,
        Choice(["none", "search", "read"]),
        "What callers without a token may do.  [default: read on loopback, else search]",
    )
    visitor_requests_per_minute: int | None = setting(
        None,
        IntRange(1),
        f"The limit for each caller without a token.  [default: none on loopback, else {VISITOR_REQUESTS_PER_MINUTE}]",
    )
    previews: bool = setting(False, bool, "Let all who may search hear excerpts of recordings, not the owner alone.")
    upload_bytes: int = setting(64 * MIB, IntRange(1), "The largest request that holds a file.")
    json_bytes: int = setting(MIB, IntRange(1), "The largest JSON request.")
    search_threads: int = setting(os.cpu_count() or 1, IntRange(1), "Searches and uploads that run side by side.")
    queue_length: int = setting(32, IntRange(0), "Searches and uploads that may wait; the next is refused.")
    shutdown_s: int = setting(30, IntRange(0), "How long requests in flight get to finish after SIGTERM.")

    def __post_init__(self) -> None:
        if self.token and self.token == self.read_token:
            raise HumdexError("invalid", "HUMDEX_READ_TOKEN must differ from HUMDEX_TOKEN.")
        if not all(re.fullmatch(r"[!-~]*", token or "") for token in (self.token, self.read_token)):
            raise HumdexError("invalid", "A token may hold only ASCII letters, digits and punctuation.")

    @property
    def private(self) -> bool:
        """Whether only this machine is meant to reach the server."""
        return is_loopback(self.host) and not self.public_url and not self.trusted_proxies

    @property
    def path_prefix(self) -> str:
        return urlsplit(self.public_url or "").path.rstrip("/")
