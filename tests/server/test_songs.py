from io import BytesIO
from urllib.parse import quote

import pytest

from tests.server.support import OWNER, SONG_COUNT, notes_query, refusal, tune, upload

SONGS = "/api/v1/songs"


def test_pages_cover_the_catalog_once(client):
    pages = [client.get(f"{SONGS}?limit=4&offset={offset}").json for offset in (0, 4, 8)]
    assert [page["total"] for page in pages] == [SONG_COUNT] * 3
    assert sorted(song["id"] for page in pages for song in page["songs"]) == [f"song{n}" for n in range(SONG_COUNT)]


def test_text_finds_songs(client):
    assert [song["id"] for song in client.get(f"{SONGS}?q=tune 4").json["songs"]] == ["song4"]


def test_tags_are_counted_and_filter_the_list(client):
    counts = client.get("/api/v1/tags").json["emotion"]
    assert sum(counts.values()) == SONG_COUNT
    for emotion, count in counts.items():
        songs = client.get(f"{SONGS}?where=emotion:{emotion}").json["songs"]
        assert [song["tags"] for song in songs] == [{"emotion": emotion}] * count
    assert client.get(f"{SONGS}?where=side:a&q=tune").json["total"] == SONG_COUNT // 2


def test_an_upload_is_found_until_it_is_deleted(client):
    added = client.post(SONGS, data=upload(50, title="New", artist="Us", id=""), headers=OWNER)
    assert (added.status_code, added.json["title"], added.json["artist"]) == (201, "New", "Us")
    id = added.json["id"]
    assert [song["id"] for song in added.json["songs"]] == [id]
    assert client.post("/api/v1/search", json=notes_query(50)).json["results"][0]["id"] == id

    assert client.delete(f"{SONGS}/{id}", headers=OWNER).status_code == 204
    assert id not in [result["id"] for result in client.post("/api/v1/search", json=notes_query(50)).json["results"]]


def test_a_taken_id_keeps_its_song(client):
    assert refusal(client.post(SONGS, data=upload(50, id="song1", title="Other"), headers=OWNER)) == (409, "id_taken")
    assert client.get(f"{SONGS}/song1").json["title"] == "Tune 1"


def test_a_damaged_upload_is_refused_without_a_path(client, folder):
    response = client.post(SONGS, data={"file": (BytesIO(b"MThd\0\0"), "../bad.mid")}, headers=OWNER)
    assert refusal(response) == (422, "undecodable")
    assert str(folder) not in response.text
    assert client.get(SONGS).json["total"] == SONG_COUNT


def test_an_edit_changes_only_what_it_names(client):
    title = "<img src=x onerror=alert(1)> 茉莉花"
    edited = client.patch(f"{SONGS}/song1", json={"title": title}, headers=OWNER).json
    assert (edited["title"], edited["artist"], edited["metadata"]) == (title, "Trad.", {"side": "B"})
    assert client.get(f"{SONGS}/song1").json == edited


@pytest.mark.parametrize("body", ['{"titel": "x"}', '{"title": 5}', '{"title": "\\ud800"}', '{"metadata": {"a": {}}}'])
def test_a_malformed_edit_is_refused(client, body):
    response = client.patch(f"{SONGS}/song1", data=body, content_type="application/json", headers=OWNER)
    assert refusal(response) == (400, "invalid")


def test_notes_and_similar_songs(client):
    assert [note["midi"] for note in client.get(f"{SONGS}/song2/notes").json["notes"]] == tune(2).midi.tolist()
    similar = client.get(f"{SONGS}/song2/similar?top=3").json["results"]
    assert len(similar) == 3
    assert "song2" not in [song["id"] for song in similar]


@pytest.mark.parametrize(
    "id", ["a/b", "/a//b/", "song1/similar", "song1/notes", "50%2F", "a b+c?d#e", "茉莉花", "../x"]
)
def test_an_id_may_be_any_text(client, id):
    address = f"{SONGS}/{quote(id, safe='')}"
    assert client.post(SONGS, data=upload(50, id=id), headers=OWNER).status_code == 201
    assert client.get(address).json["id"] == id
    assert client.patch(address, json={"title": "T"}, headers=OWNER).json["id"] == id
    assert client.get(f"{address}/similar").json["results"]
    assert client.delete(address, headers=OWNER).status_code == 204
    assert client.get(SONGS).json["total"] == SONG_COUNT


def test_a_slash_that_a_proxy_decoded_still_names_the_song(client):
    client.post(SONGS, data=upload(50, id="reels/17"), headers=OWNER)
    assert client.get(f"{SONGS}/reels/17").json["id"] == "reels/17"
    assert client.get(f"{SONGS}/reels/17/notes").json["notes"]


@pytest.mark.parametrize(
    ("method", "path"), [("GET", "x"), ("PATCH", "x"), ("DELETE", "x"), ("GET", "x/notes"), ("GET", "x/similar")]
)
def test_an_unknown_song_is_not_found(client, method, path):
    assert refusal(client.open(f"{SONGS}/{path}", method=method, json={}, headers=OWNER)) == (404, "not_found")
