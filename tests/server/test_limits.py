from concurrent.futures import ThreadPoolExecutor, as_completed
from types import SimpleNamespace

import pytest

from humdex.server import limits
from humdex.server.settings import VISITOR_REQUESTS_PER_MINUTE, networks
from tests.server.support import OWNER, READER, notes_query, recording, refusal

SEARCH, STATUS = "/api/v1/search", "/api/v1/status"


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now_s=1000.0, monotonic=lambda: clock.now_s)
    monkeypatch.setattr(limits, "time", clock)
    return clock


def status_for(client, address, forwarded=None):
    headers = {"X-Forwarded-For": forwarded} if forwarded else {}
    return client.get(STATUS, environ_base={"REMOTE_ADDR": address}, headers=headers).status_code


def test_each_kind_of_body_has_its_size_limit(make_app, hum):
    client = make_app(upload_bytes=10_000, json_bytes=100).test_client()
    for response, limit in (
        (client.post(SEARCH, data=recording(hum)), "10,000"),
        (client.post(SEARCH, json=notes_query(0)), "100"),
    ):
        assert refusal(response) == (413, "too_large")
        assert limit in response.json["error"]["message"]
    assert client.get(STATUS).json["limits"]["query_bytes"] == 10_000


def test_a_form_of_countless_fields_is_refused(client):
    fields = {f"field{n}": "x" for n in range(2000)}
    assert refusal(client.post(SEARCH, data=fields, content_type="multipart/form-data")) == (413, "too_large")


def test_a_hasty_visitor_waits_and_a_token_does_not(make_app, clock):
    client = make_app(visitor_requests_per_minute=2).test_client()
    assert [client.get(STATUS).status_code for _ in range(2)] == [200, 200]
    clock.now_s += 20.5
    refused = client.get(STATUS, headers={"Authorization": "Bearer guess"})
    assert refusal(refused) == (429, "rate_limited")
    assert [client.get(STATUS, headers=headers).status_code for headers in (OWNER, READER)] == [200, 200]
    assert client.get("/").status_code == 200
    assert refused.headers["Retry-After"] == "40"
    clock.now_s += 40
    assert client.get(STATUS).status_code == 200


@pytest.mark.parametrize(("host", "last"), [("127.0.0.1", 200), ("0.0.0.0", 429)])
def test_the_default_rate_applies_only_beyond_loopback(make_app, host, last):
    client = make_app(host=host, visitors="none").test_client()
    assert {client.get(STATUS).status_code for _ in range(VISITOR_REQUESTS_PER_MINUTE)} == {200}
    assert client.get(STATUS).status_code == last


def test_clients_are_told_apart_by_address(make_app):
    client = make_app(visitor_requests_per_minute=1).test_client()
    addresses = ["192.0.2.1", "192.0.2.2", "::ffff:192.0.2.1", "2001:db8::1", "2001:db8::2", "2001:db8:1::1"]
    assert [status_for(client, address) for address in addresses] == [200, 200, 429, 200, 429, 200]


def test_only_trusted_proxies_name_the_client(make_app):
    client = make_app(visitor_requests_per_minute=1, trusted_proxies=networks("127.0.0.1, 10.0.0.0/8")).test_client()
    assert status_for(client, "127.0.0.1", "192.0.2.1") == 200
    assert status_for(client, "127.0.0.1", "192.0.2.2") == 200
    assert status_for(client, "127.0.0.1", "198.51.100.9, 192.0.2.1, 10.1.1.1") == 429
    assert status_for(client, "192.0.2.2", "198.51.100.9") == 429
    assert status_for(client, "127.0.0.1", "nonsense") == 200


def test_a_full_queue_refuses_at_once_and_recovers(make_app, held):
    app = make_app(search_threads=1, queue_length=2)
    with ThreadPoolExecutor(4) as callers:
        replies = [callers.submit(app.test_client().post, SEARCH, json=notes_query(1)) for _ in range(4)]
        refused = next(as_completed(replies)).result()
        assert refusal(refused) == (503, "busy")
        assert refused.headers["Retry-After"] == "1"
        assert "humdex_queued 3.0" in app.test_client().get("/metrics").text
        held.release.set()
    assert sorted(reply.result().status_code for reply in replies) == [200, 200, 200, 503]
    assert app.test_client().post(SEARCH, json=notes_query(1)).status_code == 200
