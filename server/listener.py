"""Serving an app with waitress, and stopping without dropping a request."""

import socket
import time
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import create_server, wasyncore

from humdex.core.errors import HumdexError
from humdex.server.refusals import Channel
from humdex.server.settings import AWAITED_RECORDINGS, MIB, Settings

SPARE_THREADS = 8  # for pages, lists and refusals while the queue is full
SPARE_CONNECTIONS = 256
IDLE_CONNECTION_S = 30
IN_MEMORY_BYTES = 8 * MIB  # a minute's hum as 48 kHz WAV fits; a larger body waits in an unnamed temporary file
MAX_HEADER_BYTES = 32 * 1024


class Listener:
    """Takes its port at once, and answers from `run` until `stop`."""

    def __init__(self, app: WSGIApplication, settings: Settings) -> None:
        self._settings = settings
        self._stopping = False
        self._sockets: dict[int, Any] = {}
        threads = settings.search_threads + settings.queue_length + AWAITED_RECORDINGS + SPARE_THREADS
        self._server: Any = create_server(
            app,
            self._sockets,
            sockets=[_bind(settings.host, settings.port)],
            ident="humdex",
            threads=threads,
            connection_limit=threads + SPARE_CONNECTIONS,
            channel_timeout=IDLE_CONNECTION_S,
            cleanup_interval=5,
            max_request_header_size=MAX_HEADER_BYTES,
            max_request_body_size=max(settings.upload_bytes, settings.json_bytes) + 1,  # the least that it refuses
            inbuf_overflow=IN_MEMORY_BYTES,
            outbuf_overflow=IN_MEMORY_BYTES,
            recv_bytes=MIB // 4,
            clear_untrusted_proxy_headers=False,  # `Addressing` judges them: waitress can trust only one proxy
        )
        self._server.channel_class = Channel

    @property
    def url(self) -> str:
        """The server's address on this machine."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self._server.effective_host, self._server.effective_host)
        return f"http://{f'[{host}]' if ':' in host else host}:{self._server.effective_port}/"

    def run(self) -> None:
        while not self._stopping:
            self._poll(timeout_s=1)
        self._poll(timeout_s=0)  # takes in what has already arrived
        wasyncore.dispatcher.close(self._server)  # the port alone: running requests still need waitress's trigger
        deadline_s = time.monotonic() + self._settings.shutdown_s
        while self._in_flight() and time.monotonic() < deadline_s:
            self._poll(timeout_s=0.05)
        self._server.task_dispatcher.shutdown(timeout=1)
        wasyncore.close_all(self._sockets)

    def stop(self) -> None:
        """Safe to call from a signal handler or another thread."""
        if not self._stopping:
            self._stopping = True
            self._server.pull_trigger()

    def _poll(self, timeout_s: float) -> None:
        wasyncore.loop(timeout_s, use_poll=True, map=self._sockets, count=1)

    def _in_flight(self) -> bool:
        """Whether a request is arriving, running or being answered. Idle connections are closed."""
        self._poll(timeout_s=0)
        channels = list(self._server.active_channels.values())
        for channel in channels:
            if not (channel.request or channel.requests or channel.total_outbufs_len):
                channel.handle_close()
        return bool(self._server.active_channels)


def _bind(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = error.strerror.partition(" (while")[0] if error.strerror else error
        raise HumdexError(
            "cannot_listen", f"Cannot listen on {host}:{port}: {cause}. See --host and --port."
        ) from error
