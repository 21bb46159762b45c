"""Each format is read back by a library other than the one that wrote it."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib.image
import music21
import numpy as np
import pytest
from hypothesis import given, settings

from humdex.core.errors import HumdexError
from humdex.core.notation import staff
from humdex.core.notation.metre import QUARTER
from humdex.core.notation.piece import FORMATS
from humdex.core.notation.reference import Reference
from humdex.fixtures.demo import tunes
from tests.notation.playing import melodies, piece_of, played, timed


def parsed(piece):
    return music21.converter.parseData(piece.musicxml().decode(), format="musicxml")


def note_heads(svg):
    return ElementTree.fromstring(svg).findall(".//{*}g[@class='notehead']")


@pytest.fixture(scope="module")
def greensleeves():
    return piece_of(played(tunes()["Greensleeves"].lines[0]), title="R&B <take\x00 2>")


def test_json_and_csv_hold_the_same_notes(greensleeves):
    document = json.loads(greensleeves.json())
    rows = csv.DictReader(io.StringIO(greensleeves.csv().decode()))
    assert [{name: float(cell) for name, cell in row.items()} for row in rows] == document["notes"]
    assert (len(document["notes"]), document["key"], document["metre"]) == (len(greensleeves.melody), "E minor", "6/8")


def test_midi_plays_at_the_recordings_times(greensleeves):
    file = music21.midi.MidiFile()
    file.readstr(greensleeves.midi())
    events = [event for track in file.tracks for event in music21.midi.translate.getTimeForEvents(track)]
    (quarter_us,) = (int.from_bytes(e.data) for _, e in events if e.type == music21.midi.MetaEvents.SET_TEMPO)
    ticks, pitches = zip(*((tick, event.pitch) for tick, event in events if event.isNoteOn()), strict=True)
    assert list(pitches) == list(greensleeves.melody.midi)
    assert np.array(ticks) * quarter_us / 1e6 / file.ticksPerQuarterNote == pytest.approx(
        greensleeves.melody.onset_s, abs=1e-3
    )
    assert round(60e6 / quarter_us) == greensleeves.transcript.tempo_bpm


def test_musicxml_has_the_signatures_and_only_the_accidentals_needed(greensleeves):
    score = parsed(greensleeves)
    assert score.metadata.title == "R&B <take 2>"
    assert score[music21.key.Key].first().name == "E minor"
    assert score[music21.meter.TimeSignature].first().ratioString == "6/8"
    assert score[music21.tempo.MetronomeMark].first().getQuarterBPM() == pytest.approx(75, rel=0.06)
    seventh_bar = ElementTree.fromstring(greensleeves.musicxml()).find(".//measure[@number='7']")
    assert [note.findtext("pitch/step") + note.findtext("accidental", "") for note in seventh_bar] == [
        "G",
        "F",
        "E",
        "Dsharp",
        "Csharp",
        "D",
    ]


@pytest.mark.parametrize(
    ("midi", "clef"), [(33, "Bass8vbClef"), (48, "BassClef"), (67, "TrebleClef"), (88, "Treble8vaClef")]
)
def test_the_clef_suits_the_range(midi, clef):
    assert type(parsed(piece_of(timed([midi] * 4, [1] * 4)))[music21.clef.Clef].first()).__name__ == clef


@settings(max_examples=25)
@given(melodies())
def test_any_notes_come_back_from_musicxml_and_are_engraved(melody):
    piece = piece_of(melody)
    heads = list(parsed(piece).flatten().notes)
    struck = [head for head in heads if not head.tie or head.tie.type == "start"]
    assert [note.pitch.midi for note in struck] == list(melody.midi)
    assert list(np.diff([note.offset * QUARTER for note in struck])) == list(np.diff(piece.rhythm.starts))
    assert sum(head.quarterLength for head in heads) * QUARTER == pytest.approx(
        sum(piece.rhythm.ends - piece.rhythm.starts)
    )
    assert len(note_heads(piece.svg())) == len(heads)


def test_the_staff_is_the_same_from_any_thread_and_fits_its_width(greensleeves):
    here = greensleeves.svg()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(greensleeves.svg).result() == here
    assert ElementTree.fromstring(piece_of(greensleeves.melody, staff_width_px=320).svg()).get("width") == "320px"


def test_a_staff_too_tall_for_one_picture_is_refused_not_cut(greensleeves, monkeypatch):
    monkeypatch.setattr(staff, "TALLEST_PAGE", 300)
    with pytest.raises(HumdexError, match="too many bars"):
        greensleeves.svg()


def test_the_roll_draws_the_reference_in_a_colour_of_its_own():
    def warm_pixels(piece):
        pixels = matplotlib.image.imread(io.BytesIO(piece.png()))[60:]  # below the legend
        return np.sum(pixels[..., 0] - pixels[..., 2] > 0.3)

    melody = timed([60, 64, 67], [1, 1, 2])
    reference = Reference(melody.midi + 1.0, melody.onset_s, melody.offset_s)
    assert warm_pixels(piece_of(melody)) == 0
    assert warm_pixels(piece_of(melody, reference=reference)) > 1000


@pytest.mark.parametrize("name", FORMATS)
def test_no_notes_still_make_a_file(name):
    starts = {"json": b'{"tuning_cents": 0, "notes": [], "key": null', "csv": b"onset_s,", "midi": b"MThd"}
    starts |= {"musicxml": b"<?xml", "svg": b"<svg", "png": b"\x89PNG"}
    assert FORMATS[name].write(piece_of(timed([], []))).startswith(starts[name])
