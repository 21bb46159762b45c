"""Schemathesis sends what the spec allows and what it does not, and checks each reply against it."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.server.support import OWNER, listening, notes_query, recording, upload

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
]


@pytest.fixture
def api(make_app):
    with listening(make_app()) as listener:
        yield schemathesis.openapi.from_url(f"{listener.url}openapi.json")


@pytest.mark.parametrize("mode", GenerationMode)
def test_every_reply_is_documented(api, mode):
    @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(data=strategies.data())
    def fuzz(operation, data):
        data.draw(operation.as_strategy(mode)).call_and_validate(headers=OWNER, checks=CHECKS)

    for loaded in api.get_all_operations():
        operation = loaded.ok()
        if mode.is_positive or operation.query or operation.body:  # any text is a sound id
            fuzz(operation)


def test_replies_that_random_input_never_earns_are_documented(api, client, hum):
    """Random bytes are no music, and random ids name no song."""
    api.validate()
    for method, path, body in [
        ("POST", "/api/v1/search", {"json": notes_query(1)}),
        ("POST", "/api/v1/search", {"data": recording(hum)}),
        ("POST", "/api/v1/songs", {"data": upload(50)}),
        ("PATCH", "/api/v1/songs/{id}", {"json": {"metadata": {"url": "https://archive.example/1"}}}),
        ("GET", "/api/v1/songs/{id}", {}),
        ("GET", "/api/v1/songs/{id}/notes", {}),
        ("GET", "/api/v1/songs/{id}/similar", {}),
        ("GET", "/api/v1/recommendations", {"query_string": {"like": "song1"}}),
        ("POST", "/api/v1/jobs", {"data": upload(51)}),
    ]:
        response = client.open(path.format(id="song1"), method=method, headers=OWNER, **body)
        assert response.status_code < 300
        api[path][method].validate_response(response)
