"""What ABC, MusicXML and kern have in common."""

import pytest

from humdex.core.scores.read import looks_like_score, read_score
from humdex.core.synthesis.hum import hum_wav
from tests.scores.builders import abc, fixture, only_tune, zipped

SONGS = ["lantern.abc", "lantern.krn", "lantern.musicxml", "lantern.mxl"]
BODY = [67, 71, 74, 76, 74, 72, 71, 69, 67, 61]
BODY_BEATS = [1, 1, 1, 1 / 3, 1 / 3, 1 / 3, 3, 0.75, 0.25, 1]


def summary(data):
    tune = only_tune(data)
    return tune.lines[0].notes(), tune.title, tune.artist, tune.metadata, tune.bars


@pytest.mark.parametrize("name", SONGS)
def test_repeats_are_played_ties_joined_and_graces_and_chord_symbols_skipped(name):
    (line,) = only_tune(fixture(name)).lines
    assert line.midi.tolist() == [62, *BODY, 62, 66, *BODY, 67]
    assert line.step_s / 0.6 == pytest.approx([1, *BODY_BEATS, 2, 1, *BODY_BEATS, 3], abs=1e-4)


@pytest.mark.parametrize("name", SONGS)
def test_bars_are_numbered_as_written_and_timed_as_played(name):
    bars = only_tune(fixture(name)).bars
    assert [bar.number for bar in bars] == [0, 1, 2, 3, 4, 1, 2, 3, 5]
    assert [bar.onset_s for bar in bars] == pytest.approx([0] + [0.6 + 1.8 * bar for bar in range(8)])


@pytest.mark.parametrize("name", SONGS)
def test_the_file_names_and_describes_its_song(name):
    tune = only_tune(fixture(name))
    assert (tune.title, tune.artist) == ("Lantern Lane", "Zoë Example")
    assert tune.metadata == {
        "composer": "Zoë Example",
        "other_titles": "Allée des lanternes",
        "words": "Now light the lantern glowing down the lane, again",
    }


@pytest.mark.parametrize("name", SONGS[:3])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", " \n", "\n\n"])
def test_encodings_and_line_ends_change_nothing(name, encoding, line_end):
    text = fixture(name).decode().replace("UTF-8", encoding.removesuffix("-sig"))
    saved = text.replace("\n", line_end).encode(encoding)
    assert summary(saved) == summary(fixture(name))


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Катюша", "utf-8"), ("茉莉花", "utf-16"), ("Polska från Småland", "cp1252"), ("さくらさくら", "cp932")],
)
def test_a_title_among_many_notes_keeps_its_script(title, encoding):
    text = f"X:1\nT:{title}\nK:G\n" + '"G"GABc d2 e2|dcBA G4|\n' * 200
    assert only_tune(text.encode(encoding)).title == title


@pytest.mark.parametrize(("unit", "step_s"), [("1", 0.5), ("1/2", 0.5), ("1/4", 0.5), ("1/8", 0.25), ("1/32", 0.25)])
def test_without_a_tempo_any_note_value_gives_a_pace_to_sing(unit, step_s):
    assert only_tune(abc("CDEF|G2", f"L:{unit}\nK:C")).lines[0].step_s / step_s == pytest.approx([1, 1, 1, 1, 2])


@pytest.mark.parametrize("name", [*SONGS, "karaoke.kar"])
def test_content_tells_the_format_whatever_the_name(name):
    assert looks_like_score(fixture(name))
    assert read_score(fixture(name), "WRONG.MID")[0].title == only_tune(fixture(name)).title


def test_sound_and_prose_are_no_scores():
    wav = hum_wav(only_tune(fixture("lantern.abc")).lines[0][:4])
    assert not looks_like_score(wav[:60] + b"\nX:1\nK:C\n" + wav[60:])
    assert not looks_like_score(b"Notes on the tunes in this folder\n")


def test_an_archive_with_a_malformed_list_of_contents_is_read():
    members = {"META-INF/container.xml": "<a b='I'll'/>" * 999, "I'll.xml": fixture("lantern.musicxml")}
    assert summary(zipped(members)) == summary(fixture("lantern.musicxml"))


def test_every_real_file_is_read_whole(data):
    bad = []
    files = sorted((data / "scores").glob("*/*"))
    tunes = [
        tune for file in files for tune in read_score(file.read_bytes(), file.name, lambda *fault: bad.append(fault))
    ]
    assert (len(tunes), bad) == (357, [])
    assert min(len(tune.lines[0]) for tune in tunes) >= 12
