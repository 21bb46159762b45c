"""A melody as it is stored: pitch differences and duration ratios, four bytes a note.

Each note is taken against the one before it. The first is taken against MIDI 0 and one second, so the notes
can be recovered; from the second on, the sequence is the same in every key and tempo. A duration runs from
onset to onset. Ratios are differences of rounded logarithms, so rounding never accumulates in them.
"""

from collections.abc import Sequence

import numpy as np
import xxhash

from humdex.core.arrays import Floats, Ints
from humdex.core.melody.types import Melody

STEP = np.dtype([("semitones", "i1"), ("log_ratio", "<i2"), ("sounding", "u1")])
UNITS_PER_DOUBLING = 1024
WHOLE_STEP = 255  # `sounding` for a note with no rest after it
DURATION_RANGE_S = (2.0**-10, 2.0**12)  # keeps every ratio within 16 bits


def pack(melody: Melody) -> bytes:
    """The sequence of a melody with one note or more. Its first onset is kept apart, by the caller."""
    step_s = melody.step_s.clip(*DURATION_RANGE_S)
    steps = np.empty(len(melody), STEP)
    steps["semitones"] = np.diff(melody.midi, prepend=0)
    steps["log_ratio"] = np.diff(np.rint(np.log2(step_s) * UNITS_PER_DOUBLING), prepend=0)
    steps["sounding"] = np.rint((melody.offset_s - melody.onset_s) / step_s * WHOLE_STEP).clip(1, WHOLE_STEP)
    return steps.tobytes()


def unpack_many(sequences: Sequence[bytes]) -> tuple[Ints, Floats, Floats, Ints]:
    """Every note's MIDI number, duration in seconds and sounding share, end to end, and the sequences' bounds."""
    steps = np.frombuffer(b"".join(sequences), STEP)
    counts = np.array([len(sequence) // STEP.itemsize for sequence in sequences], np.int64)
    bounds = np.concatenate(([0], np.cumsum(counts)))

    def summed(differences: Ints) -> Ints:
        # The running sum may wrap around; a sequence's own sums fit, so they come out right.
        running = np.cumsum(differences, dtype=differences.dtype)
        return running - np.repeat(running[bounds[:-1]] - differences[bounds[:-1]], counts)

    step_s = np.exp2(summed(steps["log_ratio"]) / np.float32(UNITS_PER_DOUBLING))
    return summed(steps["semitones"]), step_s, steps["sounding"] / np.float32(WHOLE_STEP), bounds


def unpack(sequence: bytes, first_onset_s: float) -> Melody:
    midi, step_s, sounding, _ = unpack_many([sequence])
    onset_s = first_onset_s + np.cumsum(step_s, dtype=float) - step_s
    return Melody(midi.astype(np.int16), onset_s, onset_s + step_s * sounding)


def fingerprint(sequence: bytes) -> int:
    """63 bits that copies of a melody share, whatever their key, tempo and articulation."""
    steps = np.frombuffer(sequence, STEP)[1:]
    # Thirds of a doubling put the common ratios (1, 3/2, 2, 3, 4) well clear of a rounding edge.
    # The last ratio is left out: it holds only how long the final note rings.
    ratios = np.rint(steps["log_ratio"][:-1] * (3 / UNITS_PER_DOUBLING)).astype(np.int8)
    return xxhash.xxh3_64_intdigest(steps["semitones"].tobytes() + ratios.tobytes()) >> 1
