"""The `peaks` method, which learns nothing: a note is as likely as the spectral maxima at its harmonics are strong."""

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.transcription.frames import BANDS_PER_SEMITONE, BASS, NOTES, TREBLE
from humdex.core.transcription.windows import prominence

_HARMONICS = np.arange(1, 11)
_WEIGHT_DECAY = 0.9
_STRAY_WEIGHT = -0.5
_SILENCE_SCORE = 0.25
_SHARPNESS = 30.0

# The matrix's cells run from the octave below the lowest note, and each holds the bands nearest to its note.
_CELL_MIDI = NOTES[0] - 12 + np.arange(9 * 12)
_LOWEST_TREBLE_CELL = 70  # below it, only the long window parts harmonics well
_BAND_MIDI = _CELL_MIDI[:, None] + np.array([-1, 0, 1]) / BANDS_PER_SEMITONE
_CELL_BANDS = np.where(_BAND_MIDI < _LOWEST_TREBLE_CELL, BASS.band_at(_BAND_MIDI), TREBLE.band_at(_BAND_MIDI))


def _harmonic_weights() -> Floats:
    """Shape (cells, NOTES): for a note's harmonics, and against the odd ones of the octave below."""
    weights = np.zeros((len(_CELL_MIDI), len(NOTES)), np.float32)
    for multiples, sign in ((_HARMONICS[:4] - 0.5, _STRAY_WEIGHT), (_HARMONICS, 1)):
        for rank, semitones in enumerate(np.rint(12 * np.log2(multiples))):
            weights[_CELL_MIDI[:, None] == NOTES + semitones] = sign * _WEIGHT_DECAY**rank
    return weights


_WEIGHTS = _harmonic_weights()


def classify(spectrum: Floats) -> Floats:
    rise = np.diff(spectrum, axis=1, prepend=0, append=0) > 0
    maxima = prominence(spectrum) * (rise[:, :-1] & ~rise[:, 1:])
    octaves_by_notes = maxima[:, _CELL_BANDS].max(axis=2)
    return _SHARPNESS * np.column_stack([octaves_by_notes @ _WEIGHTS, np.full(len(spectrum), _SILENCE_SCORE)])
