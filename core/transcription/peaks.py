"""The `peaks` method, which learns nothing: a note is as likely as the spectral maxima at its harmonics are strong."""

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.transcription.frames import BANDS_PER_SEMITONE, NOTES, bands_at
from humdex.core.transcription.windows import prominence

_OCTAVES = np.arange(-1, 4)
_HARMONICS = np.arange(1, 11)
_WEIGHT_DECAY = 0.85
_STRAY_WEIGHT = -0.5
_SILENCE_SCORE = 0.24
_SHARPNESS = 30.0


def _weights() -> Floats:
    """An octave-by-note matrix over a note: for its harmonics, and against the odd ones of the octave below."""
    weights = np.zeros(12 * len(_OCTAVES), np.float32)
    for multiples, sign in ((_HARMONICS[:4] - 0.5, _STRAY_WEIGHT), (_HARMONICS, 1)):
        semitones = np.rint(12 * np.log2(multiples)).astype(int)
        weights[semitones - 12 * _OCTAVES[0]] = sign * _WEIGHT_DECAY ** np.arange(len(multiples))
    return weights.reshape(len(_OCTAVES), 12)


_WEIGHTS = _weights()
_CELLS = np.nonzero(_WEIGHTS)
_CELL_BANDS = bands_at(12 * _OCTAVES[_CELLS[0]] + _CELLS[1])


def classify(spectrum: Floats) -> Floats:
    rise = np.diff(spectrum, axis=1, prepend=0, append=0) > 0
    maxima = prominence(spectrum) * (rise[:, :-1] & ~rise[:, 1:])
    # A maximum counts for the note that it is nearest to.
    near = np.max([np.roll(maxima, shift - BANDS_PER_SEMITONE // 2, axis=1) for shift in range(BANDS_PER_SEMITONE)], 0)
    near[:, -1] = 0
    scores = np.full((len(spectrum), len(NOTES) + 1), _SILENCE_SCORE, np.float32)
    scores[:, :-1] = near[:, _CELL_BANDS] @ _WEIGHTS[_CELLS]
    return _SHARPNESS * scores
