"""`serve` and `demo` as processes, and `search` and `evaluate`."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
import requests
from click.testing import CliRunner

from humdex.cli.main import main
from humdex.cli.search import command as search_command
from humdex.core.matching.match import METHODS
from humdex.core.synthesis.midi import midi_bytes
from humdex.fixtures.demo import SAMPLE_TITLE
from tests.server.support import recording, tune, upload


@contextmanager
def started(*arguments, **environment):
    """The process, and the address and token of the link that it prints."""
    command = [sys.executable, "-c", "from humdex.cli.main import main; main()", *arguments, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env={**os.environ, **environment}, **pipes) as process:
        try:
            assert process.stdout.readline().startswith("Serving"), process.stderr.read()
            yield process, *process.stdout.readline().split()[-1].split("#token=")
        finally:
            process.kill()


def test_serve_makes_a_library_signs_the_owner_in_and_stops_on_sigterm(tmp_path):
    with started("serve", "--library", str(tmp_path / "new")) as (process, url, token):
        file, name = upload(1)["file"]
        headers = {"Authorization": f"Bearer {token}"}
        assert requests.post(f"{url}api/v1/songs", files={"file": (name, file)}, headers=headers).status_code == 201
        process.send_signal(signal.SIGTERM)
        log = process.communicate(timeout=60)[1]
    assert process.returncode == 0
    assert len(log.splitlines()) == 1
    assert "method=POST path=/api/v1/songs status=201" in log
    assert token not in log


def test_the_demo_finds_its_sample_and_leaves_the_users_library_alone(tmp_path):
    mine = tmp_path / "mine"
    mine.mkdir()
    environment = {"HUMDEX_LIBRARY": str(mine), "HUMDEX_DATABASE": f"sqlite:///{mine}/songs.db"}
    with started("demo", HOME=str(tmp_path), XDG_DATA_HOME=str(tmp_path), **environment) as (_, url, _):
        found = requests.post(f"{url}api/v1/search", files={"audio": requests.get(f"{url}api/v1/sample").content})
    assert found.json()["results"][0]["title"] == SAMPLE_TITLE
    assert not any(mine.iterdir())
    assert not (tmp_path / "humdex").exists()


def test_two_installations_share_one_demo_catalog(tmp_path, monkeypatch, hum):
    sizes = []
    monkeypatch.setattr("humdex.cli.demo.serve", lambda library, *_: sizes.append(len(library)))
    for installation in tmp_path / "one", tmp_path / "other":
        installation.mkdir()
        (installation / "tune.mid").write_bytes(midi_bytes(tune(1)))
        monkeypatch.setattr("humdex.fixtures.demo.CATALOG", installation)
        monkeypatch.setattr("humdex.fixtures.demo.sample_hum", lambda: hum)
        CliRunner().invoke(main, ["demo"], env={"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)})
    assert sizes == [1, 1]


@pytest.fixture
def run(folder, hum, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hum.wav").write_bytes(hum)
    (tmp_path / "empty.wav").touch()
    return lambda *arguments: CliRunner().invoke(main, [*arguments, "--library", str(folder)])


def test_search_goes_on_past_files_that_fail(run):
    ran = run("search", "empty.wav", "gone.wav", "hum.wav", "--top", "2", "--json")
    empty, gone, found = map(json.loads, ran.stdout.splitlines())
    assert ran.exit_code == 1
    assert (empty["error"]["code"], gone["error"]["code"]) == ("empty", "unreadable")
    assert (found["file"], found["results"][0]["id"], len(found["results"])) == ("hum.wav", "song3", 2)


def test_search_prints_what_the_api_answers(run, client, hum):
    printed = json.loads(run("search", "hum.wav", "--where", "side:B", "--json").stdout)
    answered = client.post("/api/v1/search?where=side:B", data=recording(hum)).json
    assert printed["results"] == answered["results"]
    assert set(printed) == {"file", *answered}


def test_a_title_cannot_command_the_terminal(run, library):
    library.edit("song3", title="Red \x1b]0;x\x07")
    ran = run("search", "hum.wav")
    assert "Red  ]0;x" in ran.stdout.splitlines()[1]
    assert ran.exit_code == 0


def test_search_offers_every_method():
    assert next(option for option in search_command.params if option.name == "method").type.choices == METHODS


def test_search_makes_no_library(tmp_path):
    ran = CliRunner().invoke(main, ["search", "hum.wav", "--library", str(tmp_path / "none"), "--json"])
    assert (ran.exit_code, set(json.loads(ran.stdout))) == (1, {"error"})
    assert not (tmp_path / "none").exists()


def evaluation(run, tmp_path, text, *arguments, encoding="utf-8"):
    (tmp_path / "queries.csv").write_text(text, encoding)
    return json.loads(run("evaluate", "queries.csv", "--json", *arguments).stdout)


def test_evaluate_counts_ranks_copies_and_failures(run, library, hum, tmp_path):
    library.add(midi_bytes(tune(3)), "copy.mid", "copy")
    second = library.search(hum).results[1].id
    rows = [
        "hum.wav,song3",
        "hum.wav,absent copy",
        f"hum.wav,{second}",
        "hum.wav,absent",
        "empty.wav,song1",
        "gone,song1",
    ]
    scores = evaluation(run, tmp_path, "\n".join(["file,answers", *rows]))
    assert (scores["queries"], scores["unanswerable"]) == (6, 1)
    assert (scores["top1"], scores["top10"], scores["mrr"]) == pytest.approx((2 / 6, 3 / 6, 2.5 / 6))
    assert (scores["matches"], scores["right_matches"]) == (4, 2)
    assert [(query["file"], query["error"]["code"]) for query in scores["failed"]] == [
        ("empty.wav", "empty"),
        ("gone", "unreadable"),
    ]
    assert "top-1 0.333, top-10 0.500, MRR 0.417" in run("evaluate", "queries.csv").stdout


def test_evaluate_picks_a_split_from_a_spreadsheets_csv(run, tmp_path):
    text = "File;Answers;Split\r\nhum.wav;song3;valid\r\nhum.wav;song1;train\r\n"
    scores = evaluation(run, tmp_path, text, "--split", "valid", encoding="utf-8-sig")
    assert (scores["queries"], scores["top1"]) == (1, 1)
    assert "train, valid" in evaluation(run, tmp_path, text, "--split", "test")["error"]["message"]


@pytest.mark.parametrize(("text", "named"), [("file,id\nhum.wav,song3\n", "answers"), ("file,answers\n", "no queries")])
def test_evaluate_names_what_a_table_lacks(run, tmp_path, text, named):
    assert named in evaluation(run, tmp_path, text)["error"]["message"]
