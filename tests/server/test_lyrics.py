from io import BytesIO

import pytest

from humdex.core.lyrics.fit import lyrics_fit
from humdex.core.synthesis.midi import midi_bytes
from tests.lyrics.songs import TWINKLE, TWINKLE_JSON, TWINKLE_TUNE
from tests.server.support import OWNER

URL = "/api/v1/lyrics-fit"


def test_notes_and_a_file_give_the_same_answer(client):
    typed = client.post(URL, json={"lyrics": TWINKLE, "notes": TWINKLE_JSON}, headers=OWNER).json
    form = {"lyrics": TWINKLE, "melody": (BytesIO(midi_bytes(TWINKLE_TUNE)), "tune.mid")}
    uploaded = client.post(URL, data=form, headers=OWNER).json
    assert typed["fit"] == lyrics_fit(TWINKLE, TWINKLE_TUNE).fit == pytest.approx(uploaded["fit"], abs=0.01)
    assert typed["syllables"] == uploaded["syllables"]


def test_a_rest_comes_before_its_note(client):
    notes = [{"midi": 60, "duration_beats": 1}, {"midi": 62, "duration_beats": 2, "rest_beats": 1}]
    answer = client.post(URL, json={"lyrics": "Go home", "notes": notes, "tempo_bpm": 60}, headers=OWNER).json
    assert [(note["onset_s"], note["offset_s"]) for note in answer["notes"]] == [(0, 1), (2, 4)]


@pytest.mark.parametrize(
    ("change", "status", "code"),
    [
        ({"lyrics": ""}, 422, "no_lyrics"),
        ({"lyrics": "一闪一闪亮晶晶"}, 422, "not_english"),
        ({"lyrics": ["Sing"]}, 400, "invalid"),
        ({"notes": []}, 422, "no_melody"),
        ({"notes": [{"midi": 60, "duration_beats": 0}]}, 400, "invalid"),
        ({"notes": [{"midi": 60, "duration_beats": 1, "rest_beats": -1}]}, 400, "invalid"),
        ({"notes": TWINKLE_JSON * 72}, 400, "invalid"),
    ],
)
def test_bad_requests_are_named(client, change, status, code):
    reply = client.post(URL, json={"lyrics": TWINKLE, "notes": TWINKLE_JSON} | change, headers=OWNER)
    assert (reply.status_code, reply.json["error"]["code"]) == (status, code)
