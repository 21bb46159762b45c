import pytest

from tests.server.support import OWNER, READER, refusal

API = "/api/v1"
ANN, BOB = ({"Listener-Key": f"the long random secret of {name}"} for name in ("Ann", "Bob"))
LIKE = {"opinion": "like"}


def history(client, headers, query=""):
    return [
        (song["id"], song["opinion"]) for song in client.get(f"{API}/feedback{query}", headers=headers).json["songs"]
    ]


def test_likes_in_the_query_need_no_listener(client):
    results = client.get(f"{API}/recommendations?like=song0&like=song1&dismiss=song2").json["results"]
    assert {each["id"] for each in results} == {"song3", "song4", "song5"}
    assert {each["because"]["title"] for each in results} <= {"Tune 0", "Tune 1"}


def test_a_visitor_has_a_history_that_only_their_key_reads_or_erases(client):
    assert client.put(f"{API}/feedback/song0", json=LIKE, headers=ANN).status_code == 204
    client.put(f"{API}/feedback/song1", json={"opinion": "dismiss"}, headers=ANN)
    client.put(f"{API}/feedback/song2", json=LIKE, headers=BOB)
    assert history(client, ANN) == [("song1", "dismiss"), ("song0", "like")]
    results = client.get(f"{API}/recommendations", headers=ANN).json["results"]
    assert sorted(each["id"] for each in results) == ["song2", "song3", "song4", "song5"]
    assert history(client, OWNER, f"?listener={ANN['Listener-Key']}") == []

    assert client.delete(f"{API}/feedback", headers=ANN).status_code == 204
    assert (history(client, ANN), history(client, BOB)) == ([], [("song2", "like")])


@pytest.mark.parametrize(
    ("method", "path"),
    [("GET", "feedback"), ("DELETE", "feedback"), ("PUT", "feedback/song1"), ("GET", "recommendations")],
)
def test_only_the_owner_acts_for_listeners_by_id(client, method, path):
    plays = [{"listener": "42", "song": "song0", "count": 3}, {"listener": "42", "song": "x", "count": 1}]
    imported = client.post(f"{API}/plays", json={"plays": plays}, headers=OWNER)
    assert imported.json == {"imported": 1, "unknown_songs": ["x"]}

    def call(headers):
        return client.open(f"{API}/{path}?listener=42", method=method, json=LIKE, headers=headers)

    assert refusal(call(ANN)) == (401, "unauthorized")
    assert refusal(call(READER)) == (403, "forbidden")
    assert history(client, OWNER, "?listener=42") == [("song0", "none")]
    assert call(OWNER).status_code < 300


@pytest.mark.parametrize(
    ("method", "path", "headers", "body", "refused"),
    [
        ("GET", "recommendations", {}, None, (400, "invalid")),
        ("GET", "recommendations?like=x", {}, None, (404, "not_found")),
        ("GET", "feedback", {}, None, (400, "invalid")),
        ("GET", "feedback", {"Listener-Key": "1"}, None, (400, "invalid")),
        ("PUT", "feedback/x", ANN, LIKE, (404, "not_found")),
        ("PUT", "feedback/song0", ANN, {"opinion": 5}, (400, "invalid")),
        ("POST", "plays", OWNER, {"plays": [{"listener": "a", "song": "song0", "count": -1}]}, (400, "invalid")),
    ],
)
def test_bad_requests_are_named(client, method, path, headers, body, refused):
    assert refusal(client.open(f"{API}/{path}", method=method, json=body, headers=headers)) == refused
