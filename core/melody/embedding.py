"""A whole song's embedding: which steps, step pairs and rhythms its melody uses.

No network is involved, so stored embeddings stay valid when the search encoder is retrained.
"""

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.melody.sequence import STEP, UNITS_PER_DOUBLING

DIMENSIONS = 75


def song_embedding(sequence: bytes) -> Floats:
    """A unit vector (zero for a single note); similar melodies have a large dot product."""
    steps = np.frombuffer(sequence, STEP)[1:]
    semitones = steps["semitones"].astype(np.int64)
    contour = np.sign(semitones) * (1 + (np.abs(semitones) > 2)) + 2
    rhythm = np.rint(steps["log_ratio"] / UNITS_PER_DOUBLING).clip(-2, 2).astype(np.int64) + 2
    bins = (semitones.clip(-12, 12) + 12, 25 + contour[:-1] * 5 + contour[1:], 50 + rhythm[:-1] * 5 + rhythm[1:])
    counts = np.bincount(np.concatenate(bins), minlength=DIMENSIONS)
    return np.sqrt(counts / max(counts.sum(), 1)).astype(np.float32)
