import pytest

from humdex.core.notation.piece import FORMATS, Piece
from humdex.core.synthesis.hum import hum_wav
from humdex.core.transcription.transcribe import METHODS, transcribe
from humdex.server.routes import transcribe as route
from tests.notation.playing import SCALE, silence_wav
from tests.server.support import READER, recording, refusal

NOTE = {"midi": 60, "onset_s": 0, "offset_s": 1}


def post(client, data, query=""):
    return client.post(f"/api/v1/transcribe{query}", data=recording(data))


@pytest.mark.parametrize("method", METHODS)
def test_the_reply_is_what_the_command_line_saves(client, method):
    reply = post(client, hum_wav(SCALE), f"?method={method}")
    saved = Piece(transcribe(hum_wav(SCALE), method)).json()
    assert reply.json == client.application.json.loads(saved)
    assert reply.json["notes"]


@pytest.mark.parametrize("name", FORMATS)
def test_a_reply_sent_back_becomes_a_file(client, name):
    transcript = post(client, hum_wav(SCALE)).json
    reply = client.post(f"/api/v1/notation?format={name}", json=transcript | {"title": "Scale"})
    assert reply.mimetype == FORMATS[name].media_type
    assert reply.headers["Content-Disposition"].startswith("attachment")
    assert reply.data == FORMATS[name].write(Piece(transcribe(hum_wav(SCALE)), "Scale"))


def test_silence_has_no_notes(client):
    assert post(client, silence_wav(3)).json["notes"] == []


def test_unusable_recordings_are_named(client):
    assert refusal(post(client, b"")) == (422, "empty")
    assert refusal(post(client, b"not sound at all")) == (422, "undecodable")
    assert refusal(post(client, silence_wav(route.MAX_TRANSCRIBE_S + 1))) == (422, "too_long")
    assert refusal(post(client, silence_wav(1), "?method=guess")) == (400, "invalid")


@pytest.mark.parametrize(
    ("query", "notes"),
    [
        ("format=pdf", [NOTE]),
        ("format=svg&width_px=1", [NOTE]),
        ("format=svg", [NOTE | {"midi": 3}]),
        ("format=svg", [NOTE | {"offset_s": 0}]),
        ("format=svg", [NOTE, NOTE | {"midi": 64}]),
        ("format=svg", [NOTE | {"onset_s": n, "offset_s": n + 1} for n in range(route.MAX_NOTES + 1)]),
    ],
)
def test_notes_that_cannot_be_written_are_refused(client, query, notes):
    assert refusal(client.post(f"/api/v1/notation?{query}", json={"notes": notes})) == (400, "invalid")


@pytest.mark.parametrize("name", FORMATS)
def test_extreme_times_still_make_a_file(client, name):
    notes = [
        NOTE | {"offset_s": 1e-9},
        NOTE | {"onset_s": 1e-9, "offset_s": 9e5},
        NOTE | {"onset_s": 9e5, "offset_s": 1e6},
    ]
    assert client.post(f"/api/v1/notation?format={name}", json={"notes": notes}).status_code == 200


def test_visitors_who_may_only_search_may_not_transcribe(make_app):
    client = make_app(visitors="search").test_client()
    assert refusal(post(client, silence_wav(1))) == (401, "unauthorized")
    assert client.post("/api/v1/transcribe", data=recording(silence_wav(1)), headers=READER).status_code == 200
