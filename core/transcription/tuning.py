"""How far a performance lies from concert pitch."""

import numpy as np

from humdex.core.melody.types import PitchTrack

_GLIDE_SEMITONES_PER_S = 8.0


def tuning_cents(track: PitchTrack) -> int:
    """From -50 to 50 in tens, positive when sharp: the circular mean of where held pitches fall between semitones."""
    midi = track.midi.astype(np.float32)
    held = np.maximum(1 - np.abs(np.diff(midi)) / np.float32(_GLIDE_SEMITONES_PER_S * track.step_s), 0) * (midi[1:] > 0)
    angle = midi[1:] * np.float32(2 * np.pi)
    return 10 * round(float(np.arctan2(held @ np.sin(angle), held @ np.cos(angle))) / (2 * np.pi) * 10)
