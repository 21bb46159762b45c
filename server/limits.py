"""What keeps one caller, or a crowd, from taking the whole server."""

import contextvars
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address, ip_network
from threading import Lock

from humdex.core.errors import HumdexError
from humdex.server.errors import RetryLater


class WorkQueue:
    """Heavy work, first come first served. A few fixed threads do all of it, which keeps memory flat."""

    def __init__(self, threads: int, length: int) -> None:
        self.in_flight = 0
        self._room = threads + length
        self._lock = Lock()
        self._pool = ThreadPoolExecutor(threads, "humdex-work")

    def run[Answer](self, work: Callable[[], Answer]) -> Answer:
        """Wait for a turn and for the answer; `work` sees the caller's request."""
        with self._lock:
            if self.in_flight >= self._room:
                raise HumdexError("busy", "The server is busy. Try again in a moment.")
            self.in_flight += 1
        try:
            return self._pool.submit(contextvars.copy_context().run, work).result()
        finally:
            with self._lock:
                self.in_flight -= 1


class RateLimiter:
    """Counts each client's requests for a minute, then forgets them all."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._ends_s = 0.0
        self._lock = Lock()

    def count(self, address: str, per_minute: int) -> None:
        # One IPv6 subscriber holds a whole /64.
        client = str(ip_network((address, 64), strict=False)) if ip_address(address).version == 6 else address
        with self._lock:
            now_s = time.monotonic()
            if now_s >= self._ends_s:
                self._counts.clear()
                self._ends_s = now_s + 60
            self._counts[client] += 1
            if self._counts[client] > per_minute:
                wait_s = int(self._ends_s - now_s) + 1
                message = f"Callers without a token may make {per_minute} requests a minute. Try again in {wait_s} s."
                raise RetryLater("rate_limited", message, wait_s)
