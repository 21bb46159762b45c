import tempfile

import numpy as np
import pytest

from humdex.core.matching.match import METHODS
from humdex.core.synthesis.hum import hum_wav
from humdex.core.synthesis.midi import midi_bytes
from tests.server.support import OWNER, SONG_COUNT, notes_query, recording, refusal, tune

SEARCH = "/api/v1/search"


def ids(response):
    assert response.status_code == 200, response.json
    return [result["id"] for result in response.json["results"]]


def test_a_recording_finds_its_song_and_place(client, hum):
    response = client.post(SEARCH, data=recording(hum))
    assert ids(response)[0] == "song3"
    assert response.json["results"][0]["start_s"] == pytest.approx(tune(3).onset_s[8], abs=1)
    assert {"match", "results", "elapsed_ms"} <= set(response.json)


def test_a_score_finds_its_song(client):
    assert ids(client.post(SEARCH, data=recording(midi_bytes(tune(1)[:20]))))[0] == "song1"


@pytest.mark.parametrize("method", METHODS)
def test_notes_find_their_song(client, method):
    assert ids(client.post(f"{SEARCH}?method={method}", json=notes_query(2)))[0] == "song2"


def test_notes_may_be_unsorted_fractional_and_carry_other_fields(client):
    notes = [{**note, "midi": note["midi"] + 0.2, "confidence": 1} for note in reversed(notes_query(2)["notes"])]
    assert ids(client.post(SEARCH, json={"notes": notes}))[0] == "song2"


def test_a_pitch_track_finds_its_song_in_another_key(client):
    melody = tune(4)[:20]
    frames = np.repeat(melody.midi - 3, np.rint(melody.step_s / 0.025).astype(int)).tolist()
    response = client.post(SEARCH, json={"pitch": {"step_s": 0.025, "midi": [0] * 20 + frames}})
    assert ids(response)[0] == "song4"
    assert response.json["results"][0]["transpose_semitones"] == pytest.approx(-3, abs=0.5)


def test_top_and_where_narrow_the_results(client):
    assert len(ids(client.post(f"{SEARCH}?top=2", json=notes_query(2)))) == 2
    assert set(ids(client.post(f"{SEARCH}?where=side:B", json=notes_query(2)))) == {"song1", "song3", "song5"}
    assert ids(client.post(f"{SEARCH}?where=side:B&where=disc:1", json=notes_query(2))) == []


def test_an_empty_library_gives_no_results(client):
    for seed in range(SONG_COUNT):
        client.delete(f"/api/v1/songs/song{seed}", headers=OWNER)
    response = client.post(SEARCH, json=notes_query(2))
    assert (ids(response), response.json["match"]) == ([], False)


def test_unusable_recordings_name_their_cause(client, hum):
    causes = {
        "empty": b"",
        "undecodable": b"not music at all" * 40,
        "too_short": hum_wav(tune(0)[:1]),
        "silent": hum[:44] + bytes(len(hum) - 44),
    }
    for code, data in causes.items():
        assert refusal(client.post(SEARCH, data=recording(data))) == (422, code)


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("", "JSON"),
        ("{", "JSON"),
        (b"\xff\xfe", "JSON"),
        pytest.param("[" * 100_000, "recursion", id="deep"),
        pytest.param('{"other": ' + "[" * 5000 + "]" * 5000 + "}", "recursion", id="deep and unread"),
        ("[]", "object"),
        ("{}", "either notes or pitch"),
        ('{"notes": [], "pitch": {"step_s": 0.1, "midi": []}}', "either notes or pitch"),
        ('{"notes": [{"midi": 60, "onset_s": 1}]}', "notes.0.offset_s"),
        ('{"notes": [{"midi": 60, "onset_s": 1, "offset_s": 1}]}', "after onset_s"),
        ('{"notes": [{"midi": 1e9, "onset_s": 0, "offset_s": 3}]}', "notes.0.midi"),
        ('{"pitch": {"step_s": 0, "midi": [60]}}', "pitch.step_s"),
        ('{"pitch": {"step_s": 0.1, "midi": [60, NaN]}}', "pitch.midi.1"),
        ('{"pitch": {"step_s": 0.1, "midi": [1e999]}}', "pitch.midi.0"),
    ],
)
def test_malformed_json_names_its_fault(client, body, named):
    response = client.post(SEARCH, data=body, content_type="application/json")
    assert refusal(response) == (400, "invalid")
    assert named in response.json["error"]["message"]


@pytest.mark.parametrize("query", ["top=0", "top=101", "top=x", "method=magic", "where=colourless"])
def test_bad_options_are_named(client, query):
    response = client.post(f"{SEARCH}?{query}", json=notes_query(0))
    assert refusal(response) == (400, "invalid")
    assert response.json["error"]["message"].startswith(query.partition("=")[0])


def test_a_path_is_not_taken_for_a_file(client, hum, tmp_path):
    (tmp_path / "hum.wav").write_bytes(hum)
    response = client.post(SEARCH, data={"audio": str(tmp_path / "hum.wav")}, content_type="multipart/form-data")
    assert refusal(response) == (400, "invalid")


def test_other_media_types_are_refused(client, hum):
    assert refusal(client.post(SEARCH, data=hum, content_type="audio/wav")) == (415, "unsupported_media_type")


def test_a_long_hum_never_touches_the_disk(client, monkeypatch):
    wav = hum_wav(tune(3), rate_hz=48000)
    assert len(wav) > 1_000_000
    monkeypatch.setattr(tempfile, "TemporaryFile", None)
    body = b'--x\r\nContent-Disposition: form-data; name="audio"; filename="a"\r\n\r\n' + wav + b"\r\n--x--\r\n"
    assert ids(client.post(SEARCH, data=body, content_type="multipart/form-data; boundary=x"))[0] == "song3"
