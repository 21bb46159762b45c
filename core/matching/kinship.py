"""Whether two lines are versions of one tune, as two files of a song or a score and its sung copy are."""

from collections.abc import Sequence

import numpy as np

from humdex.core.arrays import Floats, Ints

FIGURE_MOVES = 6
UNRELATED_SHARE = 0.15  # of the shorter line's figures, which unrelated tunes seldom exceed
RELATED_SHARE = 0.4


def kinship(lines: Sequence[Ints], others: Sequence[Ints]) -> Floats:
    """For each of those lines of MIDI numbers and each of the others, from 0 (strangers) to 1 (one tune)."""
    theirs = [_figures(midi) for midi in others]
    shared = [[len(a & b) / min(len(a), len(b)) for b in theirs] for a in map(_figures, lines)]
    return np.interp(shared, (UNRELATED_SHARE, RELATED_SHARE), (0, 1))


def _figures(midi: Ints) -> set[bytes]:
    """Runs of intervals, leaving out repeated notes, which vary with the words."""
    moves = np.diff(midi).astype(np.int8).tobytes().replace(b"\0", b"")
    return {moves[start : start + FIGURE_MOVES] for start in range(max(len(moves) - FIGURE_MOVES + 1, 1))}
