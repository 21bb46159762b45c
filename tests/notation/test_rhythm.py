import numpy as np
import pytest
from hypothesis import given

from humdex.core.notation.bars import VALUES, write_bars
from humdex.core.notation.metre import QUARTER
from humdex.core.notation.rhythm import MAX_GAP_BARS, find_rhythm
from humdex.fixtures.demo import tunes
from tests.notation.playing import melodies, played, timed


@pytest.mark.parametrize(
    ("title", "metre", "tempo_bpm", "first_tick"),
    [
        ("Happy Birthday to You", "3/4", 100, 24),
        ("Twinkle, Twinkle, Little Star", "4/4", 110, 0),
        ("Ode to Joy", "4/4", 120, 0),
        ("Auld Lang Syne", "4/4", 90, 36),
        ("Amazing Grace", "3/4", 90, 24),
        ("Greensleeves", "6/8", 75, 30),
    ],
)
def test_a_loose_performance_is_written_as_the_book_has_it(title, metre, tempo_bpm, first_tick):
    written = tunes()[title].lines[0]
    rhythm = find_rhythm(played(written))
    assert rhythm.metre.name == metre
    assert rhythm.tempo_bpm == pytest.approx(tempo_bpm, rel=0.06)
    assert rhythm.starts == pytest.approx(
        first_tick + (written.onset_s - written.onset_s[0]) * tempo_bpm / 60 * QUARTER
    )


def test_a_player_who_slows_down_is_followed():
    beats = np.tile([1, 0.5, 0.5, 1, 1], 8)
    rhythm = find_rhythm(timed([60] * 40, beats * np.geomspace(0.8, 1.25, 40)))
    assert list(np.diff(rhythm.starts)) == list(beats[:-1] * QUARTER)


def test_triplets_are_found():
    rhythm = find_rhythm(timed([60] * 22, [1, 0.5, 0.5, 1, 1, 1, 1 / 3, 1 / 3, 1 / 3, 1, 1] * 2, tempo_bpm=90))
    assert list(np.diff(rhythm.starts)[:11]) == [12, 6, 6, 12, 12, 12, 4, 4, 4, 12, 12]


def test_a_breath_is_no_rest_but_a_silent_beat_is():
    melody = timed([60, None, 62, None, 64, None, 65, 67, 69], [0.8, 0.2, 0.8, 0.2, 1, 1, 1, 1, 2])
    rhythm = find_rhythm(melody)
    assert list(rhythm.starts[1:] - rhythm.ends[:-1]) == [0, 0, QUARTER, 0, 0]


def test_a_long_pause_is_shortened_and_leaves_the_tempo_alone():
    rhythm = find_rhythm(timed([60] * 8 + [None] + [62] * 8, [1] * 8 + [5000] + [1] * 8))
    assert rhythm.tempo_bpm == 100
    assert np.diff(rhythm.starts).max() <= MAX_GAP_BARS * rhythm.metre.bar


@given(melodies())
def test_any_notes_fill_whole_bars_with_plain_values(melody):
    rhythm = find_rhythm(melody)
    bars = write_bars(melody.midi, rhythm)
    symbols = [symbol for bar in bars for symbol in bar]
    assert [s.midi for s in symbols if s.midi is not None and not s.tied_back] == list(melody.midi)
    assert {symbol.length for symbol in symbols} <= set(VALUES)
    assert [s.start + s.length for s in symbols[:-1]] == [s.start for s in symbols[1:]]
    assert [bar[-1].start + bar[-1].length for bar in bars] == [rhythm.metre.bar * (n + 1) for n in range(len(bars))]
