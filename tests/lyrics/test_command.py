import json

import pytest
from click.testing import CliRunner

from humdex.cli.main import main
from humdex.core.lyrics.fit import lyrics_fit
from humdex.core.synthesis.hum import hum_wav
from humdex.core.synthesis.midi import midi_bytes
from tests.lyrics.songs import TWINKLE, TWINKLE_TUNE
from tests.notation.playing import silence_wav

TUNE = midi_bytes(TWINKLE_TUNE)


@pytest.fixture
def run(tmp_path):
    def run(lyrics, melody, *options):
        for name, content in ("words.txt", lyrics), ("tune", melody):
            if content is not None:
                (tmp_path / name).write_bytes(content)
        return CliRunner().invoke(main, ["lyrics-fit", str(tmp_path / "words.txt"), str(tmp_path / "tune"), *options])

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_lyrics_are_read_as_editors_save_them(run, encoding):
    result = run(f"“{TWINKLE}”".replace("\n", "\r\n").encode(encoding), TUNE, "--json")
    assert json.loads(result.stdout)["fit"] == pytest.approx(lyrics_fit(TWINKLE, TWINKLE_TUNE).fit, abs=0.01)


def test_the_tune_may_be_sung(run):
    answer = json.loads(run(TWINKLE.encode(), hum_wav(TWINKLE_TUNE), "--json").stdout)
    assert answer["fit"] > 0.7
    assert len(answer["notes"]) == pytest.approx(28, abs=2)


def test_syllables_stand_under_their_notes(run):
    lines = run(b"How I wonder what you are now", TUNE, "--start", "4.1", "--end", "7.9").stdout.splitlines()
    assert "8 syllables on 7 notes" in lines[1]
    assert lines[4].startswith("  F4 ")
    assert lines[5].split() == ["How", "I", "won-", "der", "what", "you", "are", "now"]
    assert lines[4].rindex("C4") == lines[5].rindex("now")
    assert any(line.endswith("no note of its own") for line in lines)


@pytest.mark.parametrize(
    ("lyrics", "melody", "options", "code"),
    [
        (None, TUNE, [], "unreadable"),
        (b"Sing", None, [], "unreadable"),
        (b"", TUNE, [], "no_lyrics"),
        (TUNE, b"Sing", [], "invalid"),
        (b"{\\rtf1 Sing}", TUNE, [], "invalid"),
        (b"Sing", b"X:1\nK:C\nCDEFGABc\n\nX:2\nK:C\ncBAGFEDC\n", [], "invalid"),
        (b"Sing", silence_wav(3), [], "no_melody"),
        (b"Sing", TUNE, ["--start", "99"], "no_melody"),
        ("Во поле берёза стояла".encode(), TUNE, [], "not_english"),
    ],
    ids=range(9),
)
def test_failures_are_named(run, lyrics, melody, options, code):
    result = run(lyrics, melody, "--json", *options)
    assert (result.exit_code, json.loads(result.stdout)["error"]["code"]) == (1, code)
