"""How far a performance lies from concert pitch."""

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.melody.types import PitchTrack

_GLIDE_SEMITONES_PER_S = 6.0
_VIBRATO_S = 0.18
_UNSMOOTHED_WEIGHT = 0.15


def tuning_cents(track: PitchTrack) -> int:
    """From -50 to 50 in tens, positive when sharp: the circular mean of where held pitches fall between semitones."""
    midi = np.where(track.midi > 0, track.midi, np.nan).astype(np.float32)
    # Vibrato lingers at its extremes, so pitch is averaged over a cycle. Only the plain track shows quicker notes.
    frames = min(max(round(_VIBRATO_S / track.step_s), 1), len(midi))
    smoothed = np.convolve(midi, np.full(frames, 1 / frames, np.float32), "valid")
    pull = _pull(smoothed, track.step_s) + _UNSMOOTHED_WEIGHT * _pull(midi, track.step_s)
    return 10 * round(np.angle(pull) / (2 * np.pi) * 10)


def _pull(midi: Floats, step_s: float) -> complex:
    """Pitches as directions on a circle of one semitone, summed; the steadier, the longer."""
    steadiness = 1 - np.abs(np.diff(midi)) / np.float32(_GLIDE_SEMITONES_PER_S * step_s)
    held = steadiness > 0
    angle = midi[1:][held] * np.float32(2 * np.pi)
    return complex(steadiness[held] @ np.cos(angle), steadiness[held] @ np.sin(angle))
