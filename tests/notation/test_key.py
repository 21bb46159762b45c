import music21
import pytest

from humdex.core.melody.key import C_MAJOR, KEYS, key_name
from tests.notation.playing import timed

SCALES = {False: [0, 2, 4, 5, 7, 9, 11, 12], True: [0, 2, 3, 5, 7, 8, 11, 12]}


@pytest.mark.parametrize("key", KEYS, ids=lambda key: key.name)
def test_every_key_is_found_and_spelled_as_music21_spells_it(key):
    theirs = music21.key.KeySignature(key.sharps).asKey("minor" if key.minor else "major")
    assert key.name == f"{theirs.tonic.unicodeName} {theirs.mode}"
    assert key_name(timed([60 + key.tonic + degree for degree in SCALES[key.minor]], [1] * 8)) == key.name
    for pitch in theirs.pitches:
        spelling = key.spell(pitch.midi)
        assert (spelling.letter, spelling.alter, spelling.octave) == (pitch.step, pitch.alter, pitch.octave)
        assert key.alter(pitch.step) == pitch.alter


def test_notes_outside_the_key_take_their_usual_names():
    assert [C_MAJOR.spell(midi).name for midi in (61, 63, 66, 68, 70)] == ["C♯4", "E♭4", "F♯4", "G♯4", "B♭4"]
