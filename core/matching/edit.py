"""Weighted subsequence edit distance over pitch differences and duration ratios.

A move of the hum stands for a move of the song, at a cost that grows with their difference. Either move may pass
over a note at a price: a song's note was split in two, two were merged, or (when both do) one was sung wrong.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from humdex.core.arrays import Floats
from humdex.core.matching.contour import Contour
from humdex.core.matching.moves import WALL, Moves, hum_moves, song_moves
from humdex.core.matching.passages import Passages


class Prices(NamedTuple):
    """In semitones of error for one move."""

    earned: float = 2.0  # by each move of the hum
    worst_pitch: float = 4.0
    rhythm: float = 1.5  # for a whole share
    worst_rhythm: float = 0.8
    split: float = 1.8
    merged: float = 0.1
    passed_over: float = 0.75  # for each semitone by which the note passed over stands out
    wrong_note: float = 4.5
    unexplained: float = 6.0  # a note of the hum that leaves the song where it was


PRICES = Prices()
# Typed notes are right or plain wrong, so a near miss costs almost as much as any other, and a slip is cheap.
TYPED_PRICES = Prices(
    worst_pitch=1.2,
    rhythm=4.0,
    worst_rhythm=0.65,
    split=1.6,
    merged=0.2,
    passed_over=0.1,
    wrong_note=2.0,
    unexplained=3.0,
)


def prices_for(contour: Contour) -> Prices:
    return TYPED_PRICES if contour.typed else PRICES


def edit_scores(contour: Contour, passages: Passages) -> Floats:
    gains = edit_gains(hum_moves(contour, whole_semitones=False), song_moves(passages.notes), prices_for(contour))
    return np.maximum.reduceat(gains, passages.notes.bounds[:-1])


@njit(cache=True, nogil=True, fastmath=True)
def edit_gains(hum: Moves, song: Moves, prices: Prices) -> Floats:
    """For each note of the songs, what the hum earns, less its distance, if it ends there."""
    count, notes = song.semitones.shape[1], hum.semitones.shape[1]
    # No cell depends on its own row, so a row vectorizes. Each row has two closed cells in front.
    rows = np.full((3, count + 2), WALL, np.float32)
    rows[0, 2:] = 0
    near_rise, near_share, near_wall = song.semitones[0], song.share[0], song.wall[0]
    far_rise, far_share, far_wall = song.semitones[1], song.share[1], song.wall[1]
    passed, passed_over = song.passed, np.float32(prices.passed_over)
    merged, wrong_note = np.float32(prices.merged), np.float32(prices.wrong_note)
    unexplained = np.float32(prices.unexplained)
    for sung in range(1, notes):
        now, last, earlier = rows[sung % 3], rows[(sung + 2) % 3], rows[(sung + 1) % 3]
        rise, share = hum.semitones[0, sung], hum.share[0, sung]
        long_rise, long_share = hum.semitones[1, sung], hum.share[1, sung]
        split = np.float32(prices.split + passed_over * hum.passed[sung])
        for note in range(count):
            merge = merged + passed_over * passed[note]
            near = min(
                last[note + 1] + _cost(rise - near_rise[note], share - near_share[note], prices),
                earlier[note + 1] + split + _cost(long_rise - near_rise[note], long_share - near_share[note], prices),
            )
            far = min(
                last[note] + merge + _cost(rise - far_rise[note], share - far_share[note], prices),
                earlier[note] + wrong_note + _cost(long_rise - far_rise[note], long_share - far_share[note], prices),
            )
            now[note + 2] = min(near + near_wall[note], far + far_wall[note], last[note + 2] + unexplained)
    moves = max(notes - 1, 0)
    return np.float32(prices.earned * moves) - rows[moves % 3, 2:]


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _cost(semitones: float, share: float, prices: Prices) -> np.float32:
    rhythm = np.fmin(np.float32(prices.rhythm) * abs(share), np.float32(prices.worst_rhythm))
    return np.fmin(abs(semitones), np.float32(prices.worst_pitch)) + rhythm
