import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

import humdex as package
from humdex.cli.main import main
from humdex.core.synthesis.hum import hum_wav
from humdex.core.synthesis.midi import midi_bytes
from tests.library.tunes import fill, passage, write


def test_index_songs_search_and_remove(humdex, music):
    table = write(fill(music, 1, 2) / "list.csv", "id,file,title\n01,1.mid,One\n02,2.mid,Two\n03,3.mid,Three\n")
    status, [report] = humdex("index", table)
    assert (status, [report[name] for name in ("added", "updated", "unchanged", "skipped")]) == (1, [2, 0, 0, 0])
    assert [(each["file"], each["error"]["code"]) for each in report["failed"]] == [(f"{music}/3.mid", "not_found")]
    assert [(song["id"], song["title"]) for song in humdex("songs")[1]] == [("01", "One"), ("02", "Two")]
    assert humdex("search", write(music / "query.mid", midi_bytes(passage(2))))[1][0]["results"][0]["id"] == "02"

    status, [unknown, removed] = humdex("remove", "99", "02")
    assert (status, unknown["error"]["code"], removed["title"]) == (1, "not_found", "Two")
    assert humdex("reindex") == (0, [{"songs": 1}])
    status, [checked] = humdex("check")
    assert (status, checked["ok"], checked["songs"]) == (0, True, 1)


def test_songs_prints_a_csv_that_index_takes(humdex, place, music):
    humdex("index", write(fill(music, 1) / "list.csv", "file,title\n1.mid,茉莉花\n"))
    exported = CliRunner().invoke(main, ["songs", "--csv", *place]).stdout_bytes
    assert "茉莉花".encode() in exported
    assert humdex("index", write(music / "all.csv", exported))[1][0]["unchanged"] == 1


def test_titles_cannot_command_the_terminal(humdex, place, music):
    humdex("index", write(fill(music, 1) / "list.csv", "id,file,title\na,1.mid,x\x1b[2Jy\n"))
    assert CliRunner().invoke(main, ["songs", *place], color=True).stdout.startswith("a  x [2Jy")


def test_only_index_creates_a_library(humdex, tmp_path):
    for command in (["songs"], ["check"], ["reindex"], ["remove", "a"]):
        status, [line] = humdex(*command)
        assert (status, line["error"]["code"]) == (1, "no_library")
    assert not (tmp_path / "library").exists()


def test_a_search_imports_nothing_that_only_indexing_needs(tmp_path, music):
    with package.Library(tmp_path / "library", create=True) as library:
        library.index(fill(music, 1))
    script = "import sys, humdex; humdex.Library(sys.argv[1]).search(sys.argv[2]); print(*sys.modules)"
    command = [sys.executable, "-c", script, tmp_path / "library", music / "1.mid"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "faiss" in loaded
    assert not {"alembic", "distributed", "psycopg", "torch", "humdex.indexer.ingest.run"}.intersection(loaded)


def test_every_public_name_exists():
    assert [getattr(package, name).__name__ for name in package.__all__] == package.__all__


def test_the_example_in_the_python_manual_runs(tmp_path, monkeypatch, capsys, analysed):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    fill(tmp_path / "scores", 1, 2)
    write(tmp_path / "hum.wav", hum_wav(passage(2)))
    monkeypatch.chdir(tmp_path)
    exec(manual.split("```python")[1].split("```")[0], {})
    summary, first, *_ = capsys.readouterr().out.splitlines()
    assert (summary, first.split()[1]) == ("2 added; 0 failed", "2")
    assert all(name in manual for name in package.__all__)
