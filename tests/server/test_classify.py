from dataclasses import asdict

import pytest

from humdex.core.tagging.classify import MODELS, classify
from humdex.server.routes import classify as route
from tests.server.support import recording, refusal


def post(client, data, query=""):
    return client.post(f"/api/v1/classify{query}", data=recording(data))


@pytest.mark.parametrize("model", MODELS)
def test_the_reply_is_what_the_command_line_prints(client, hum, model):
    reply = post(client, hum, f"?model={model}")
    assert reply.json == asdict(classify(hum, model))
    assert reply.json["instrument"]


def test_unusable_requests_are_named(client, hum, monkeypatch):
    assert refusal(post(client, b"")) == (422, "empty")
    assert refusal(post(client, b"not sound at all")) == (422, "undecodable")
    assert refusal(post(client, hum, "?model=mine.npz")) == (400, "invalid")
    monkeypatch.setattr(route, "MAX_TRANSCRIBE_S", 2)
    assert refusal(post(client, hum)) == (422, "too_long")
