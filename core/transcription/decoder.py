"""From frame probabilities to notes, for every method.

The decoder finds the cheapest way to cover the frames with notes and silences. A cost is a negative log probability.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numba import njit

from humdex.core.arrays import Floats, Ints
from humdex.core.melody.types import Melody
from humdex.core.transcription.frames import NOTES

SILENCE = len(NOTES)  # the class after the notes
SHORTEST_NOTE_S = 0.045
_REST_COST = 1.0


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a method makes of some consecutive frames."""

    cost: Floats  # (frames, NOTES and SILENCE)
    start_cost: Floats  # (frames), of a note's beginning there; below zero, it splits a note in two
    shift: Floats  # (frames), from the frame's centre to where a change of note there happened, in frames

    @classmethod
    def without_onsets(cls, cost: Floats, start_cost: float) -> Evidence:
        """A note may begin anywhere at one price, and does so halfway between two frames."""
        return cls(cost, np.full(len(cost), start_cost, np.float32), np.full(len(cost), -0.5, np.float32))


def decode_notes(stream: Iterable[Evidence], step_s: float) -> tuple[Melody, Floats]:
    """The notes, and each one's confidence: the geometric mean of its frames' probabilities."""
    total, spent = np.full(SILENCE + 1, np.inf, np.float32), np.zeros(SILENCE + 1, np.float32)
    total[SILENCE] = 0
    lasted = np.zeros(SILENCE + 1, np.float32)
    ends = [np.c_[_advance(part.cost, part.start_cost, total, lasted, spent), part.shift] for part in stream]
    best, length, cost, shift = np.concatenate(ends).T
    edge_s = (np.arange(len(shift) + 1) + np.append(shift, 0)).clip(0) * step_s
    last = _trace_back(length.astype(np.int32))
    last = last[(best[last] != SILENCE) & (length[last] * step_s >= SHORTEST_NOTE_S)]
    midi = NOTES[best[last].astype(int)].astype(np.int16)
    first = last + 1 - length[last].astype(int)
    return Melody(midi, edge_s[first], edge_s[last + 1]), np.exp(-cost[last] / length[last])


@njit(cache=True, nogil=True)
def _advance(cost: Floats, start_cost: Floats, total: Floats, lasted: Floats, spent: Floats) -> Floats:
    """Viterbi steps; for each frame, the class, length and cost of the run that best ends there.

    Any class may follow any other at one price, so this stands in for a table of back pointers. The last three
    arguments carry each class's best path from call to call; `total` is kept relative to the best of all.
    """
    ends = np.empty((len(cost), 3), np.float32)
    for frame in range(len(cost)):
        for state in range(SILENCE + 1):
            fresh = np.float32(_REST_COST) if state == SILENCE else start_cost[frame]
            goes_on = np.float32(total[state] <= fresh)
            total[state] = min(total[state], fresh) + cost[frame, state]
            lasted[state] = lasted[state] * goes_on + 1
            spent[state] = spent[state] * goes_on + cost[frame, state]
        best, least = 0, total[0]
        for state in range(SILENCE + 1):
            if total[state] < least:
                best, least = state, total[state]
        for state in range(SILENCE + 1):
            total[state] -= least
        ends[frame, 0], ends[frame, 1], ends[frame, 2] = best, lasted[best], spent[best]
    return ends


@njit(cache=True, nogil=True)
def _trace_back(length: Ints) -> Ints:
    """The last frame of each run on the best path."""
    last = np.empty(len(length), np.int64)
    frame, place = len(length) - 1, len(length)
    while frame >= 0:
        place -= 1
        last[place] = frame
        frame -= length[frame]
    return last[place:]


def distance_costs(midi: Floats, most: float) -> Floats:
    """Shape (frames, NOTES and SILENCE): squared semitones from each pitch to each note, up to `most`."""
    cost = midi.astype(np.float32)[:, None] - np.arange(NOTES[0], NOTES[0] + SILENCE + 1, dtype=np.float32)
    return np.minimum(np.square(cost, out=cost), most, out=cost)
