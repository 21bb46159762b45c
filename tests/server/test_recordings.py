import threading
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest

from humdex.core.audio.decode import decode
from humdex.core.synthesis.hum import hum_wav
from humdex.indexer.sandbox import Sandbox
from tests.server.support import OWNER, READER, notes_query, refusal, tune

API = "/api/v1"
SUNG = hum_wav(tune(50))


def sent(data, **fields):
    return {"data": {"file": (BytesIO(data), "sung.wav"), **fields}, "headers": OWNER}


def test_a_recording_waits_for_its_job_while_searches_go_on(make_app, monkeypatch):
    app = make_app(search_threads=1, queue_length=0)
    client, started, release, run = app.test_client(), threading.Event(), threading.Event(), Sandbox.run

    def held(*arguments):
        started.set()
        assert release.wait(60)
        return run(*arguments)

    def first_found():
        return client.post(f"{API}/search", json=notes_query(50)).json["results"][0]["id"]

    monkeypatch.setattr(Sandbox, "run", held)
    with ThreadPoolExecutor() as pool:
        plain = pool.submit(app.test_client().post, f"{API}/songs", **sent(SUNG, id="sung"))
        assert started.wait(60)
        job = client.post(f"{API}/jobs", **sent(hum_wav(tune(1)[:1])))
        before = first_found()
        release.set()
        assert (job.status_code, job.json["state"], job.json["ahead"]) == (202, "queued", 1)
        assert (plain.result().status_code, plain.result().json["recorded"]) == (201, True)
    assert before != first_found() == "sung"

    assert refusal(client.post(f"{API}/songs", **sent(b"RIFF and no more"))) == (422, "undecodable")
    assert refusal(client.post(f"{API}/songs", **sent(SUNG, id="sung"))) == (409, "id_taken")
    ended = client.get(f"{API}/jobs/{job.json['id']}", headers=OWNER).json
    assert (ended["state"], ended["error"]["code"]) == ("failed", "no_melody")


@pytest.mark.parametrize(("previews", "statuses"), [(False, [200, 403, 401]), (True, [200, 200, 200])])
def test_excerpts_are_the_owners_unless_previews_are_on(make_app, library, previews, statuses):
    library.add(SUNG, "sung.wav", id="sung")
    client = make_app(previews=previews, visitors="search").test_client()
    for headers, status in zip((OWNER, READER, {}), statuses, strict=True):
        assert client.get(f"{API}/songs/sung/excerpt?end_s=1", headers=headers).status_code == status
        assert client.get(f"{API}/status", headers=headers).json["excerpts"] == (status == 200)


def test_an_excerpt_is_short_and_a_score_has_none(client, library, monkeypatch):
    monkeypatch.setattr("humdex.server.routes.songs.EXCERPT_S", 3)
    library.add(SUNG, "sung.wav", id="sung")
    reply = client.get(f"{API}/songs/sung/excerpt?start_s=2&end_s=900", headers=OWNER)
    assert (reply.mimetype, round(decode(reply.data, max_s=60).duration_s)) == ("audio/mpeg", 3)
    for query in "start_s=5&end_s=4", "start_s=nan", "start_s=999":
        assert refusal(client.get(f"{API}/songs/sung/excerpt?{query}", headers=OWNER)) == (400, "invalid")
    assert refusal(client.get(f"{API}/songs/song1/excerpt", headers=OWNER)) == (404, "no_recording")
