"""A simulated transcriber: a score's notes in, the notes that a recording of them would be indexed as out."""

import numpy as np
from numba import njit
from numpy.random import Generator

from humdex.core.arrays import Floats, Ints

TRANSCRIBED_SHARE = 0.1


@njit(cache=True, nogil=True)
def mistranscribe(midi: Ints, step_s: Floats, rng: Generator) -> tuple[Ints, Floats]:
    """Loose timing, notes a semitone or an octave out, notes lost or split, and the band heard in the rests."""
    fault, jitter_s = rng.exponential(0.05), rng.uniform(0.01, 0.04)
    heard, lengths_s = np.empty(2 * len(midi), midi.dtype), np.empty(2 * len(midi), step_s.dtype)
    count, early_s = 0, 0.0
    for note, written in enumerate(midi):
        late_s = rng.normal(0, jitter_s)
        length_s, early_s = max(step_s[note] + late_s - early_s, 0.06), late_s
        frail = length_s < 0.2 or written == midi[max(note - 1, 0)]
        if count > 2 and rng.random() < fault * (2.5 if frail else 0.4):
            lengths_s[count - 1] += length_s
            continue
        pitch = written + _either_way(1, 1.5 * fault, rng) + _either_way(12, 0.2 * fault, rng)
        heard[count], lengths_s[count] = pitch, length_s
        count += 1
        if length_s > 0.25 and rng.random() < 4 * fault * length_s:
            band = length_s > 0.8 and rng.random() < 0.3
            heard[count] = pitch + (rng.integers(-12, 13) if band else rng.integers(-1, 2))
            lengths_s[count] = length_s * rng.uniform(0.25, 0.75)
            lengths_s[count - 1] -= lengths_s[count]
            count += 1
    return heard[:count], lengths_s[:count]


@njit(cache=True, nogil=True)
def _either_way(semitones: int, chance: float, rng: Generator) -> int:
    return semitones * int(2 * rng.integers(0, 2) - 1) if rng.random() < chance else 0
