import logging

import pytest

from humdex.core.errors import HumdexError
from humdex.server.app import create_app
from humdex.server.settings import Settings, base_url
from tests.server.support import OWNER, SONG_COUNT, TOKEN, notes_query, recording, refusal


def raising(error):
    def fail(*arguments):
        raise error

    return fail


def test_flasks_own_errors_are_json(client):
    for path in "/nothing", "/static/nothing.js", "/static/../app.py", "/static/%2E%2E/app.py", "/api/v1/songs/":
        assert refusal(client.get(path)) == (404, "not_found")
    response = client.get("/api/v1/search")
    assert refusal(response) == (405, "method_not_allowed")
    assert "POST" in response.headers["Allow"]


def test_a_fault_is_logged_and_not_shown(client, library, monkeypatch, caplog):
    monkeypatch.setattr(library, "search", raising(OSError("/srv/private")))
    response = client.post("/api/v1/search", json=notes_query(0))
    assert refusal(response) == (500, "internal")
    assert "/srv/private" not in response.text
    assert "/srv/private" in caplog.text


def test_health_follows_the_database(client, library, monkeypatch):
    assert client.get("/healthz").json == {"status": "ok"}
    monkeypatch.setattr(type(library), "__len__", raising(HumdexError("database_unavailable", "It is down.")))
    response = client.get("/healthz")
    assert refusal(response) == (503, "database_unavailable")
    assert "Retry-After" in response.headers


def test_only_the_demo_has_a_sample(client, library, hum):
    assert refusal(client.get("/api/v1/sample")) == (404, "not_found")
    demo = create_app(library, Settings(), hum).test_client()
    assert demo.get("/api/v1/sample").data == hum
    assert [each.get("/api/v1/status").json["sample"] for each in (client, demo)] == [False, True]


@pytest.mark.parametrize("prefix", ["/tunes", ""])
def test_a_proxy_may_pass_the_prefix_or_strip_it(make_app, prefix):
    client = make_app(public_url=base_url("https://archive.example/tunes")).test_client()
    headers = {**OWNER, "Origin": "https://archive.example"}
    assert client.get(f"{prefix}/api/v1/songs/song1", headers=headers).json["id"] == "song1"
    assert client.get(f"{prefix}/").status_code == 200
    assert client.get(f"{prefix}/openapi.json").json["servers"] == [{"url": "/tunes"}]


def test_the_bare_prefix_leads_to_the_page(make_app):
    client = make_app(public_url=base_url("https://archive.example/tunes")).test_client()
    assert client.get("/tunes").location.endswith("/tunes/")


def test_a_request_logs_one_line_with_its_stages_and_no_secret(client, hum, caplog):
    with caplog.at_level(logging.INFO, "humdex.requests"):
        client.post(f"/api/v1/search?token={TOKEN}", data=recording(hum), headers=OWNER)
        client.get("/api/v1/songs/a%0Astatus=200%20b")
    search, missing = (dict(pair.split("=") for pair in line.split(" ")) for line in caplog.messages)
    assert (search["method"], search["path"], search["status"]) == ("POST", "/api/v1/search", "200")
    assert {"total_ms", "queue_ms", "decode_ms", "pitch_ms"} <= set(search)
    assert (missing["status"], missing["error"]) == ("404", "not_found")
    assert TOKEN not in caplog.text


def test_metrics_count_by_route_and_not_by_path(client):
    client.post("/api/v1/search", json=notes_query(0))
    for path in "/api/v1/songs/song1", "/api/v1/songs/song2", "/stray":
        client.get(path)
    lines = client.get("/metrics").text.splitlines()
    assert 'humdex_requests_total{route="get_song",status="200"} 2.0' in lines
    assert 'humdex_requests_total{route="unknown",status="404"} 1.0' in lines
    assert 'humdex_stage_seconds_count{stage="queue"} 1.0' in lines
    assert f"humdex_songs {SONG_COUNT}.0" in lines
