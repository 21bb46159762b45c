"""Finding the tune in an arrangement."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from humdex.core.scores.lines import MAX_LINES
from tests.scores.builders import CHORUS, VERSE, chords, fixture, in_turn, meta, midi, only_tune, pitches, played

SOPRANO = [
    72,
    69,
    65,
    72,
    74,
    70,
    72,
    77,
    72,
    69,
    74,
    72,
    70,
    69,
    69,
    72,
    77,
    76,
    74,
    67,
    72,
    74,
    77,
    72,
    69,
    70,
    67,
    65,
]
BASS = in_turn([36, 43, 41, 48] * 8)
ARPEGGIO = in_turn([79, 84, 88, 91] * 32, step=0.25)


def all_lines(data):
    return [line.midi.tolist() for line in only_tune(data).lines]


def hymn_voices():
    header, *voices = fixture("hymn.abc").decode().split("\n[V")
    lines = (only_tune(f"{header}\n[V{voice}".replace("1/4=84", "1/4=60").encode()).lines[0] for voice in voices)
    return [[(note.midi, note.onset_s, note.offset_s - note.onset_s) for note in line.notes()] for line in lines]


@pytest.mark.parametrize("order", list(permutations(range(4)))[::5])
def test_the_tune_beats_bass_chords_and_a_higher_arpeggio_in_any_order(order):
    parts = [in_turn(VERSE + CHORUS), BASS, chords(8), ARPEGGIO]
    assert pitches(midi(*(played(parts[place], place) for place in order))) == VERSE + CHORUS


def test_channels_of_one_track_are_parts():
    assert pitches(midi(played(ARPEGGIO, 0) + played(in_turn(VERSE + CHORUS), 1))) == VERSE + CHORUS


def test_a_part_named_as_the_tune_is_preferred():
    named = meta(3, b"Lead Vocal") + played(in_turn(VERSE, step=2), 1)
    assert pitches(midi(played(in_turn(CHORUS + CHORUS[::-1])), named)) == VERSE


def test_a_wrong_name_does_not_lose_the_tune():
    named = meta(3, b"Melody") + played(in_turn([48, 50, 52, 50] * 4, step=2), 1)
    assert VERSE + CHORUS in all_lines(midi(played(in_turn(VERSE + CHORUS)), named, played(ARPEGGIO, 2)))


@pytest.mark.parametrize("signs", [(b"C", b"Am7", b"[F#dim]", b"Bb/D"), (b"1", b"5,2", b"3-1", b"4")])
def test_chord_symbols_and_fingerings_are_not_words(signs):
    texts = [event for beat, sign in enumerate(signs * 8) for event in meta(5, sign, beat + 0.5)]
    tune = only_tune(midi(played(in_turn(VERSE + CHORUS)), texts + played(in_turn([48, 50] * 16, start=0.5), 1)))
    assert (tune.lines[0].midi.tolist(), tune.metadata) == (VERSE + CHORUS, {})


def test_players_who_take_turns_make_one_line():
    data = midi(played(in_turn(VERSE), 0), played(in_turn(CHORUS, start=16), 1))
    assert all_lines(data) == [VERSE + CHORUS]


def test_a_tune_is_followed_from_track_to_track():
    first, second = in_turn(VERSE) + in_turn(VERSE, start=32), in_turn(CHORUS, start=16)
    data = midi(played(first, 0), played(second, 1), played(chords(12), 2), played(ARPEGGIO, 3))
    assert VERSE + CHORUS + VERSE in all_lines(data)


def test_a_tune_is_found_over_its_accompaniment_on_one_channel():
    broken_chords = in_turn([43, 50, 55, 50] * 16, step=0.5)
    assert pitches(midi(played(in_turn(VERSE + CHORUS) + broken_chords))) == VERSE + CHORUS


def test_a_tune_under_a_descant_on_one_channel_is_kept():
    assert VERSE * 2 in all_lines(midi(played(in_turn(VERSE * 2) + in_turn([84, 86, 88, 86] * 2, step=4))))


@pytest.mark.parametrize("ring", [1.05, 1.3, 2])
def test_overlapping_notes_of_one_voice_are_all_kept(ring):
    assert VERSE in all_lines(midi(played([(pitch, onset, ring) for pitch, onset, _ in in_turn(VERSE)])))


def test_a_hymn_leads_with_its_top_voice_though_the_alto_is_smoother():
    voices = hymn_voices()
    assert pitches(fixture("hymn.abc")) == SOPRANO
    assert pitches(midi(*(played(voice, place) for place, voice in enumerate(voices[::-1])))) == SOPRANO
    assert pitches(midi(played([note for voice in voices for note in voice]))) == SOPRANO


def test_a_hymn_with_its_words_in_the_tenor_keeps_the_top_voice_too():
    first, *others = all_lines(fixture("hymn.abc").replace(b"[V:4]", b"w: sing we now\n[V:4]"))
    assert first[:4] == [57, 60, 57, 57]
    assert SOPRANO in others


def test_a_doubled_tune_is_one_line():
    octave_up = [pitch + 12 for pitch in VERSE]
    assert len(all_lines(midi(played(in_turn(VERSE), 0), played(in_turn(octave_up), 1)))) == 1


notes = st.tuples(st.integers(0, 127), st.integers(0, 400).map(lambda tick: tick / 48), st.sampled_from([0.02, 0.5, 3]))


@given(st.lists(st.lists(notes, min_size=1, max_size=40), min_size=1, max_size=6))
def test_any_arrangement_gives_a_few_lines_of_one_note_at_a_time(parts):
    lines = only_tune(midi(*(played(part, channel) for channel, part in enumerate(parts)))).lines
    assert 1 <= len(lines) <= MAX_LINES
    for line in lines:
        assert len(line) and np.all(line.offset_s > line.onset_s) and np.all(line.offset_s[:-1] <= line.onset_s[1:])
