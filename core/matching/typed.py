"""Exact notes as frames of pitch, so that they are searched as a hum is."""

import numpy as np
from numba import njit

from humdex.core.arrays import Floats
from humdex.core.matching.contour import FRAME_S
from humdex.core.matching.windows import sung_length, usual_step
from humdex.core.melody.types import Melody

TYPED_STEP_S = 0.36
SHORTEST_S = 2.01 * FRAME_S  # a frame of sound and one of silence, however the ends are rounded


def frames_of_melody(melody: Melody) -> Floats:
    """At a singer's pace, whatever the melody's own."""
    step_s = melody.step_s.astype(np.float32)
    usual = usual_step(np.maximum(step_s, np.median(step_s) / 3))  # grace notes set no tempo
    lengths_s = np.array([sung_length(step, usual) for step in step_s]) * (TYPED_STEP_S / usual)
    return frames_of_notes(melody.midi.astype(np.float64), lengths_s)


@njit(cache=True, nogil=True)
def frames_of_notes(midi: Floats, lengths_s: Floats) -> Floats:
    """Notes as a perfect singer would give them, with a frame of silence to part each from the next."""
    ends = np.rint(np.cumsum(np.maximum(lengths_s, SHORTEST_S)) / FRAME_S).astype(np.int64)
    frames = np.zeros(ends[-1], np.float32)
    start = 0
    for note, end in enumerate(ends):
        frames[start : end - 1] = midi[note]
        start = end
    return frames
