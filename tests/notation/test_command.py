import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from humdex.cli import transcribe
from humdex.cli.main import main
from humdex.core.scores.read import read_score
from humdex.core.synthesis.hum import SILENCE_S, hum_wav
from humdex.core.transcription.transcribe import METHODS
from tests.notation.playing import SCALE, silence_wav

ROWS = [(note.onset_s + SILENCE_S, note.offset_s + SILENCE_S, note.midi) for note in SCALE.notes()]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scale.wav").write_bytes(hum_wav(SCALE))
    Path("quiet.wav").write_bytes(silence_wav(3))


def run(*arguments):
    return CliRunner().invoke(main, ["transcribe", *arguments], catch_exceptions=False)


def scores_against(name):
    return json.loads(run("scale.wav", "--json", "--reference", name).stdout)["scores"]


def table(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [("onset_s", "offset_s", "midi"), *rows])


def test_each_file_gets_a_json_line_and_a_failure_spares_the_rest():
    Path("empty.wav").touch()
    ran = run("empty.wav", "absent.wav", "scale.wav", "quiet.wav", "--json")
    empty, absent, scale, quiet = map(json.loads, ran.stdout.splitlines())
    assert (ran.exit_code, empty["error"]["code"], absent["error"]["code"]) == (1, "empty", "unreadable")
    assert (scale["file"], scale["key"], quiet["notes"]) == ("scale.wav", "G major", [])
    assert [note["midi"] for note in scale["notes"]] == list(SCALE.midi)
    assert set(scale["notes"][0]) == {"onset_s", "offset_s", "midi", "confidence"}


def test_people_get_note_names_and_a_progress_bar():
    ran = run("scale.wav")
    assert ran.stdout.startswith("scale.wav: 8 notes, G major, ")
    assert [line.split()[2] for line in ran.stdout.splitlines()[2:]] == [
        "G3",
        "A3",
        "B3",
        "C4",
        "D4",
        "E4",
        "F♯4",
        "G4",
    ]
    assert "100%" in ran.stderr


def test_the_extension_chooses_the_format():
    assert run("scale.wav", "quiet.wav", "-o", "{stem}.MID", "-o", "{stem}.musicxml", "-o", "{stem}.csv").exit_code == 0
    for name in "scale.MID", "scale.musicxml":
        assert list(read_score(Path(name).read_bytes())[0].lines[0].midi) == list(SCALE.midi)
    assert Path("quiet.csv").read_text() == "onset_s,offset_s,midi,confidence\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "notes.pdf"], ".musicxml"),
        (["-o", "nowhere/notes.mid"], "no folder"),
        (["quiet.wav", "-o", "notes.mid"], "{stem}"),
        (["--reference", "true.csv", "-o", "./true.csv"], "also an input"),
    ],
)
def test_outputs_that_would_fail_or_lose_work_are_refused_first(arguments, cause):
    Path("true.csv").write_text(table(ROWS))
    ran = run("scale.wav", *arguments)
    assert (ran.exit_code, ran.stdout) == (2, "")
    assert cause in ran.stderr
    assert Path("true.csv").read_text() == table(ROWS)


def test_a_reference_is_scored():
    Path("true.csv").write_text(table([*ROWS[:4], *((onset, offset, midi + 2) for onset, offset, midi in ROWS[4:6])]))
    assert scores_against("true.csv")["onset_pitch"] == {"precision": 0.5, "recall": 0.6667, "f1": 0.5714}
    ran = run("scale.wav", "--reference", "true.csv", "-o", "roll.png")
    assert "0.500   0.667  0.571" in ran.stdout
    assert Path("roll.png").read_bytes().startswith(b"\x89PNG")


def test_a_reference_may_be_a_score_or_a_spreadsheets_csv():
    run("scale.wav", "-o", "true.mid")
    Path("true.csv").write_text(table(ROWS, ";").replace(".", ","), "utf-16")
    assert (
        scores_against("true.mid")["onset_pitch_offset"]["f1"] == scores_against("true.csv")["onset_pitch"]["f1"] == 1
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("true.csv", table([(0, 1, "C4")]), "midi is 'C4'"),
        ("true.csv", table([(0, 1, 440)]), "midi is 440"),
        ("true.csv", table([(0, "nan", 60)]), "offset_s"),
        ("true.csv", table([(2, 1, 60)]), "offset_s must come after"),
        ("true.csv", "start,end,pitch\n0,1,60\n", "midi"),
        ("true.abc", "X:1\nK:C\nCDEFGABc|cBAGFEDC|\n\nX:2\nK:C\nGFEDCDEF|GABcBAGF|\n", "several tunes"),
    ],
)
def test_a_bad_reference_is_named(name, text, cause):
    Path(name).write_text(text)
    ran = run("scale.wav", "--reference", name)
    assert ran.exit_code == 1
    assert f"Reference {name}" in ran.stderr
    assert cause in ran.stderr


def test_the_command_offers_every_method():
    (option,) = (parameter for parameter in transcribe.command.params if parameter.name == "method")
    assert tuple(option.type.choices) == tuple(METHODS)
