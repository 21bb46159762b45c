"""Tunes, requests and running servers for the server's tests."""

import threading
from contextlib import contextmanager
from dataclasses import asdict
from io import BytesIO

import numpy as np

from humdex.core.melody.types import Melody
from humdex.core.synthesis.midi import midi_bytes
from humdex.server.listener import Listener

TOKEN, READ_TOKEN = "owner-secret", "reader-secret"
OWNER = {"Authorization": f"Bearer {TOKEN}"}
READER = {"Authorization": f"Bearer {READ_TOKEN}"}
SONG_COUNT = 6


def tune(seed):
    """Forty notes of a seeded walk on a major scale."""
    random = np.random.default_rng(seed)
    degrees = np.cumsum(random.choice([-3, -2, -1, 1, 2, 3], 40)) % 16
    scale = np.array([55, 57, 59, 60, 62, 64, 66, 67, 69])
    step_s = random.choice([0.25, 0.5, 0.5, 0.75], 40)
    onset_s = np.cumsum(step_s) - step_s
    return Melody(scale[np.minimum(degrees, 16 - degrees)], onset_s, onset_s + step_s * 0.9)


def notes_query(seed):
    return {"notes": [asdict(note) for note in tune(seed)[:20].notes()]}


def upload(seed, name="tune.mid", **fields):
    return {"file": (BytesIO(midi_bytes(tune(seed))), name), **fields}


def recording(data):
    return {"audio": (BytesIO(data), "hum.wav")}


def refusal(response):
    """A test client's error reply as (status, code), once its shape is checked."""
    assert set(response.json) == {"error"}
    assert set(response.json["error"]) == {"code", "message"}
    assert response.json["error"]["message"]
    return response.status_code, response.json["error"]["code"]


@contextmanager
def listening(app):
    listener = Listener(app, app.extensions["humdex"].settings)
    thread = threading.Thread(target=listener.run)
    thread.start()
    try:
        yield listener
    finally:
        listener.stop()
        thread.join()
