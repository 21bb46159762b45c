"""Notes from a bare pitch track."""

import numpy as np
from numba import njit

from humdex.core.arrays import Floats, Ints
from humdex.core.melody.types import Melody, PitchTrack
from humdex.core.transcription.tuning import tuning_cents


def notes_from_pitch(track: PitchTrack) -> Melody:
    """Tuning-corrected notes."""
    midi = np.where(track.midi > 0, track.midi - tuning_cents(track) / 100, 0).astype(np.float32)
    rows = _runs(midi, 0.07 / track.step_s)
    rows = rows[(rows[:, 0] > 0) & ((rows[:, 2] - rows[:, 1]) * track.step_s >= 0.06)]
    return Melody(rows[:, 0].astype(np.int16), rows[:, 1] * track.step_s, rows[:, 2] * track.step_s)


@njit(cache=True, nogil=True)
def _runs(midi: Floats, change: float) -> Ints:
    total, since = np.zeros(128, np.float32), np.zeros(128, np.int64)
    ends = np.zeros((len(midi), 2), np.int64)
    for frame, pitch in enumerate(midi):
        limit = total.min() + change
        for note in range(128):
            if total[note] > limit:
                total[note], since[note] = limit, frame
            total[note] += 9 if (note == 0) != (pitch == 0) else min((note - pitch) ** 2, 1.5)
        best = total.argmin()
        ends[frame] = best, since[best]
    rows = np.zeros((len(midi), 3), np.int64)
    count, stop = 0, len(midi)
    while stop:
        rows[count] = ends[stop - 1, 0], ends[stop - 1, 1], stop
        count, stop = count + 1, ends[stop - 1, 1]
    return rows[:count][::-1]
