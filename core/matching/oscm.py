"""One-side continuous matching: the hum is walked without gaps, and only the song may skip a note.

Intervals and ratios are quantized into classes. A move scores when its classes agree with the song's, and the score
carries on along the run; a move that disagrees wears it down. The result is the best run's score.
"""

import numpy as np
from numba import njit

from humdex.core.arrays import Floats, Ints
from humdex.core.matching.contour import Contour
from humdex.core.matching.moves import Moves, hum_moves, song_moves
from humdex.core.matching.passages import Passages

WIDEST_SEMITONES = 12  # wider leaps share a class
SHARE_EDGES = (0.28, 0.42, 0.58, 0.72)  # between ratios of about 1/3, 1/2, 1, 2 and 3
INTERVAL_POINTS = (4, 1, -4)  # for the same class, the next one, and any other
RATIO_POINTS = (1, 0, -2)
SKIP_POINTS = -3


def oscm_scores(contour: Contour, passages: Passages) -> Floats:
    gains = oscm_gains(hum_moves(contour, whole_semitones=True), song_moves(passages.notes))
    return np.maximum.reduceat(gains, passages.notes.bounds[:-1])


@njit(cache=True, nogil=True)
def oscm_gains(hum: Moves, song: Moves) -> Floats:
    """For each note of the songs, the score of the best run that ends there."""
    (sung_intervals, sung_ratios), (intervals, ratios) = _classes(hum), _classes(song)
    count = intervals.shape[1]
    near_interval, near_ratio, near_open = intervals[0], ratios[0], song.wall[0] == 0
    far_interval, far_ratio, far_open = intervals[1], ratios[1], song.wall[1] == 0
    last, now, best = np.zeros(count + 2, np.int16), np.zeros(count + 2, np.int16), np.zeros(count, np.int16)
    for sung in range(1, sung_intervals.shape[1]):
        interval, ratio = sung_intervals[0, sung], sung_ratios[0, sung]
        for note in range(count):
            near = np.int16(last[note + 1] + _points(interval - near_interval[note], ratio - near_ratio[note]))
            far = np.int16(last[note] + SKIP_POINTS + _points(interval - far_interval[note], ratio - far_ratio[note]))
            now[note + 2] = max(np.int16(near * near_open[note]), np.int16(far * far_open[note]), np.int16(0))
            best[note] = max(best[note], now[note + 2])
        last, now = now, last
    return best.astype(np.float32)


@njit(cache=True, nogil=True)
def _classes(moves: Moves) -> tuple[Ints, Ints]:
    semitones, shares = moves.semitones.ravel(), moves.share.ravel()
    intervals, ratios = np.empty(len(shares), np.int8), np.empty(len(shares), np.int8)
    low, middle, high, highest = SHARE_EDGES
    widest = semitones.dtype.type(WIDEST_SEMITONES)
    for move in range(len(shares)):
        share = shares[move]
        intervals[move] = min(max(semitones[move], -widest), widest)
        ratios[move] = (share > low) + (share > middle) + (share > high) + (share > highest)
    return intervals.reshape(moves.share.shape), ratios.reshape(moves.share.shape)


@njit(cache=True, nogil=True, inline="always")
def _points(intervals_apart: int, ratios_apart: int) -> int:
    return _tier(np.int8(intervals_apart), INTERVAL_POINTS) + _tier(np.int8(ratios_apart), RATIO_POINTS)


@njit(cache=True, nogil=True, inline="always")
def _tier(apart: np.int8, points: tuple[int, int, int]) -> int:
    return points[0] if apart == 0 else points[1] if abs(apart) == 1 else points[2]
