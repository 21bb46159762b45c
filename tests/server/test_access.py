import stat
from ipaddress import ip_network

import pytest

from humdex.server.app import create_app
from humdex.server.settings import Settings
from humdex.server.tokens import Access, Tokens
from tests.server.support import OWNER, READER, TOKEN, notes_query, refusal

STATUS = "/api/v1/status"
OTHER_SITE = {"Origin": "https://other.example"}


def api_routes(app):
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith("/api/") or rule.rule == "/metrics":
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                path = rule.rule.replace("<text:id>", "{id}")
                yield method, path, Access[app.spec["paths"][path][method.lower()]["x-access"].upper()]


@pytest.mark.parametrize("visitors", ["none", "search", "read"])
def test_every_route_admits_exactly_those_with_its_access(make_app, visitors):
    app = make_app(visitors=visitors)
    visitor = Access[visitors.upper()]
    callers = [
        ({}, visitor, (401, "unauthorized")),
        ({"Authorization": "Bearer wrông"}, visitor, (401, "unauthorized")),
        ({"Authorization": "Bearer "}, visitor, (401, "unauthorized")),
        (READER, Access.READ, (403, "forbidden")),
        (OWNER, Access.WRITE, None),
    ]
    for method, path, needed in api_routes(app):
        if method != "GET" and "/songs" in path:
            assert needed == Access.WRITE
        for headers, access, refused in callers:
            response = app.test_client().open(path, method=method, headers=headers)
            if access >= needed:
                assert response.status_code not in (401, 403, 500), (method, path)
            else:
                assert refusal(response) == refused, (method, path)


@pytest.mark.parametrize(
    ("settings", "headers", "access"),
    [
        ({}, {}, "read"),
        ({}, {"X-Forwarded-For": "203.0.113.5"}, "search"),
        ({"host": "0.0.0.0"}, {}, "search"),
        ({"public_url": "https://tunes.example/"}, {}, "search"),
        ({"trusted_proxies": (ip_network("127.0.0.1"),)}, {}, "search"),
        ({"host": "0.0.0.0", "visitors": "read"}, {}, "read"),
    ],
)
def test_visitors_only_search_beyond_loopback(make_app, settings, headers, access):
    client = make_app(**settings).test_client()
    assert client.get(STATUS, headers=headers).json["access"] == access
    assert client.get("/api/v1/songs", headers=headers).status_code == (200 if access == "read" else 401)
    assert client.post("/api/v1/search", json=notes_query(0), headers=headers).status_code == 200


def test_a_closed_server_shows_its_pages_and_nothing_of_its_catalog(make_app):
    client = make_app(visitors="none").test_client()
    assert client.get(STATUS).json["songs"] is None
    for path in "/", "/embed", "/docs", "/openapi.json", "/healthz":
        assert client.get(path).status_code == 200


def test_generated_tokens_last_and_only_their_owner_reads_them(library, folder):
    tokens = Tokens.of(Settings(), folder)
    assert tokens == Tokens.of(Settings(), folder)
    client = create_app(library, Settings()).test_client()
    for name, access in ("token", "write"), ("read-token", "read"):
        assert stat.S_IMODE((folder / name).stat().st_mode) == 0o600
        headers = {"Authorization": f"bearer {(folder / name).read_text().strip()}", "X-Real-IP": "203.0.113.5"}
        assert client.get(STATUS, headers=headers).json["access"] == access


def test_an_emptied_token_file_is_not_an_empty_token(tmp_path):
    (tmp_path / "token").write_text("\n")
    assert Tokens.of(Settings(), tmp_path).access("") is None
    assert stat.S_IMODE((tmp_path / "token").stat().st_mode) == 0o600


def test_a_token_in_the_query_string_does_not_count(client):
    assert refusal(client.delete(f"/api/v1/songs/song0?token={TOKEN}")) == (401, "unauthorized")


@pytest.mark.parametrize("origin", ["https://other.example", "http://localhost:3000", "null"])
@pytest.mark.parametrize("method", ["GET", "DELETE", "OPTIONS"])
def test_another_site_neither_reads_nor_changes(client, origin, method):
    response = client.open("/api/v1/songs/song0", method=method, headers={**OWNER, "Origin": origin})
    assert refusal(response) == (403, "origin_refused")
    assert "Access-Control-Allow-Origin" not in response.headers
    assert client.get("/api/v1/songs/song0", headers={"Origin": "http://localhost"}).status_code == 200


@pytest.mark.parametrize("host", ["rebound.example", "localhost.example:8440", "127.0.0.1.example"])
def test_a_loopback_server_refuses_unknown_names(client, host):
    assert refusal(client.get(STATUS, headers={"Host": host, "Origin": f"http://{host}"})) == (403, "host_refused")


@pytest.mark.parametrize(
    ("settings", "host"),
    [
        ({}, "127.0.0.1:9000"),
        ({}, "[::1]:8440"),
        ({"public_url": "https://tunes.example/"}, "tunes.example"),
        ({"host": "0.0.0.0"}, "kitchen.local:8440"),
    ],
)
def test_known_names_are_answered(make_app, settings, host):
    client = make_app(**settings).test_client()
    assert client.get(STATUS, headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize("allowed", ["https://other.example", "*"])
def test_an_allowed_site_may_call_and_frame_the_embed_alone(make_app, allowed):
    client = make_app(allowed_origins=(allowed,)).test_client()
    for response in client.options("/api/v1/search", headers=OTHER_SITE), client.get("/nothing", headers=OTHER_SITE):
        assert response.headers["Access-Control-Allow-Origin"] == OTHER_SITE["Origin"]
    assert client.get("/embed").headers["Content-Security-Policy"].endswith(f"frame-ancestors 'self' {allowed}")
    assert client.get("/").headers["Content-Security-Policy"].endswith("frame-ancestors 'none'")


@pytest.mark.parametrize("path", ["/", "/docs", "/static/embed.html", STATUS, "/nothing"])
def test_every_reply_has_a_strict_policy(client, path):
    headers = client.get(path).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"
