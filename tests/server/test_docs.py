"""The manual says what the server does."""

import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from urllib.parse import urljoin

import pytest

from humdex.cli import serve
from humdex.core.synthesis.midi import midi_bytes
from humdex.server.errors import STATUS_OF
from humdex.server.settings import Settings
from tests.server.support import TOKEN, listening, tune

DOCS = Path(__file__).parents[2] / "docs"
API = (DOCS / "api.md").read_text("utf-8")
SERVING = (DOCS / "serving.md").read_text("utf-8")
RECOMMENDING = (DOCS / "recommend.md").read_text("utf-8").partition("## The API")[2].partition("\n## ")[0]
EXAMPLES = re.findall(r"^```(sh|python)\n(.*?)^```", API + RECOMMENDING, re.M | re.S)


def test_the_settings_table_has_every_setting_and_its_default():
    defaults = dict(re.findall(r"^\| `(HUMDEX_\w+)` \| (.*?) \|", SERVING, re.M))
    assert set(defaults) == {option.envvar for option in serve.command.params}
    for setting in fields(Settings):
        if setting.default and setting.name != "search_threads":
            assert defaults[f"HUMDEX_{setting.name.upper()}"] == f"`{setting.default}`"


def test_the_routes_table_has_every_route_and_its_access(make_app):
    served = {
        (f"{method.upper()} {path}", operation["x-access"])
        for path, operations in make_app().spec["paths"].items()
        for method, operation in operations.items()
    }
    assert set(re.findall(r"^\| `([A-Z]+ /\S+)` \|.*\| (\w+) \|$", API, re.M)) == served


def test_the_errors_table_has_every_code():
    for code, status in STATUS_OF.items():
        assert re.search(rf"^\| {status} \| [^|]*`{code}`", API, re.M), code


@pytest.mark.parametrize(("language", "example"), EXAMPLES, ids=[language for language, _ in EXAMPLES])
def test_the_examples_run(make_app, hum, tmp_path, language, example):
    (tmp_path / "hum.wav").write_bytes(hum)
    (tmp_path / "tune.mid").write_bytes(midi_bytes(tune(50)))
    command = {"sh": ["sh", "-ec", example], "python": [sys.executable, "-c", example]}[language]
    with listening(make_app()) as listener:
        environment = {**os.environ, "URL": listener.url.rstrip("/"), "TOKEN": TOKEN}
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert re.search(r"Tune \d|6 songs", ran.stdout)


def test_the_reference_page_shows_every_route_and_works_offline(make_app):
    app = make_app()
    page = app.test_client().get("/docs").text
    assert all(path in page for path in app.spec["paths"])
    for link in set(re.findall(r'(?:href|src)="([^"]*)"', page)) - {"data:,"}:
        assert "//" not in link
        if link.startswith("#"):
            assert f'id="{link[1:]}"' in page
        else:
            assert app.test_client().get(urljoin("/docs", link)).status_code == 200
