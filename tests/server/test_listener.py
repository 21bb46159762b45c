"""Through real sockets and waitress."""

import json
import socket
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPResponse
from urllib.parse import urlsplit

import pytest
import requests

from humdex.core.errors import HumdexError
from humdex.server.listener import Listener
from humdex.server.settings import Settings
from tests.server.support import OWNER, listening, notes_query

POST = b"POST /api/v1/search HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"


def connect(listener):
    return socket.create_connection(("127.0.0.1", urlsplit(listener.url).port), timeout=60)


def reply_on(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        assert response.headers["Content-Type"] == "application/json"
        return response.status, json.load(response)


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (b"nonsense\r\n\r\n", 400, "invalid"),
        (POST + b"Content-Length: -1\r\n\r\n", 400, "invalid"),
        (POST + b"Transfer-Encoding: gzip\r\n\r\n", 400, "invalid"),
        (POST + b"Content-Length: 99999999999\r\n\r\n", 413, "too_large"),
        (POST + b"Transfer-Encoding: chunked\r\n\r\n3e8\r\n" + b" " * 1000 + b"\r\n0\r\n\r\n", 413, "too_large"),
        (POST + b"Cookie: " + b"x" * 40_000 + b"\r\n\r\n", 431, "headers_too_large"),
    ],
    ids=["no request", "bad length", "unknown coding", "declared too large", "chunks too large", "large header"],
)
def test_refusals_before_the_app_are_json_too(make_app, sent, status, code):
    with listening(make_app(json_bytes=500)) as listener, connect(listener) as connection:
        connection.sendall(sent)
        answered, body = reply_on(connection)
    assert (answered, body["error"]["code"]) == (status, code)


def test_a_client_that_sends_all_of_a_huge_body_still_reads_the_refusal(make_app):
    with listening(make_app(upload_bytes=2_000_000)) as listener, pytest.raises(urllib.error.HTTPError) as refused:
        urllib.request.urlopen(f"{listener.url}api/v1/search", bytes(20_000_000))
    assert "2,000,000 bytes" in json.load(refused.value)["error"]["message"]


def test_encoded_slashes_reach_the_app(make_app, library):
    with listening(make_app()) as listener:
        response = requests.get(f"{listener.url}api/v1/songs/song1%2Fnotes", headers=OWNER)
    assert response.json()["error"]["code"] == "not_found"


def test_stopping_finishes_running_and_half_sent_requests(make_app, held):
    body = json.dumps(notes_query(2)).encode()
    with listening(make_app()) as listener, ThreadPoolExecutor() as caller, connect(listener) as half_sent:
        half_sent.sendall(POST + b"Content-Length: %d\r\n\r\n" % len(body))
        idle = HTTPConnection(urlsplit(listener.url).netloc, timeout=60)
        idle.request("GET", "/healthz")
        idle.getresponse().read()
        running = caller.submit(requests.post, f"{listener.url}api/v1/search", json=notes_query(1))
        assert held.started.wait(60)

        listener.stop()
        assert idle.sock.recv(1) == b""
        with pytest.raises(ConnectionRefusedError):
            connect(listener)
        half_sent.sendall(body)
        held.release.set()
        assert running.result().json()["results"][0]["id"] == "song1"
        assert reply_on(half_sent)[1]["results"][0]["id"] == "song2"


def test_a_port_in_use_is_named(make_app):
    app = make_app()
    with listening(app) as listener, pytest.raises(HumdexError, match=r"in use.*--port"):
        Listener(app, Settings(port=urlsplit(listener.url).port))
