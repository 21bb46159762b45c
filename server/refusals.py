"""Requests that waitress refuses before the app sees them get the app's kind of error too."""

import time
from contextlib import suppress
from socket import SHUT_WR, socket
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import ErrorTask
from waitress.wasyncore import dispatcher

from humdex.server.errors import code_of, failure
from humdex.server.monitor import log_request

LINGER_S = 5


class Refusal(ErrorTask):
    def execute(self) -> None:
        error = self.request.error
        status = 400 if error.code > 500 else error.code  # an unknown coding or version is the sender's fault
        code = code_of(status)
        message = f"{error.reason}: {error.body}"
        if code == "too_large":
            message = f"A request may take at most {self.channel.adj.max_request_body_size - 1:,} bytes."
        response = failure(code, message, status)
        log_request(self.channel.addr[0], self.request.command, self.request.path, status, {"error": code})
        self.channel.refused = True
        self.status = response.status
        self.response_headers.extend(response.headers)
        self.set_close_on_finish()
        self.write(response.get_data())


class Channel(HTTPChannel):
    error_task_class = Refusal
    refused = False

    def handle_close(self) -> None:
        if self.refused and self.socket:
            with suppress(OSError):
                self.socket.shutdown(SHUT_WR)
                Linger(self.socket.dup(), self._map)
        super().handle_close()


class Linger(dispatcher):
    """Discards the rest of a refused upload. Closing at once would reset the sender before it read the reply."""

    def __init__(self, connection: socket, socket_map: dict[int, Any]) -> None:
        super().__init__(connection, socket_map)
        self._ends_s = time.monotonic() + LINGER_S

    def handle_read(self) -> None:
        self.recv(2**20)

    def writable(self) -> bool:
        return time.monotonic() > self._ends_s

    def handle_write(self) -> None:
        self.close()

    handle_close = handle_write
