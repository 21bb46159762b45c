"""Candidates without the index: the edit distance at every note of every line in scope.

It finds what windows cannot: a short tune typed with several mistakes, or a song among the few that a filter allows.
"""

import numpy as np

from humdex.core.matching.contour import Contour
from humdex.core.matching.edit import edit_gains, prices_for
from humdex.core.matching.moves import hum_moves, song_moves
from humdex.core.matching.passages import passages_at
from humdex.core.matching.windows import MAX_NOTES
from humdex.indexer.candidates import Candidates, Scope

BLOCK_NOTES = 8192  # small enough to stay in the processor's cache
KEPT_LINES = 300


def scan(scope: Scope, number: int, contour: Contour) -> Candidates:
    """The best passage of each of the best lines. `number` is the scope's."""
    hum, lines, usable = hum_moves(contour, whole_semitones=False), scope.segment.lines, scope.lines()
    block = np.cumsum(np.diff(lines.bounds)[usable]) // BLOCK_NOTES
    gains, prices = [], prices_for(contour)
    for which in np.split(usable, np.flatnonzero(np.diff(block)) + 1):
        some = lines.take(which)
        gains.append(np.maximum.reduceat(edit_gains(hum, song_moves(some), prices), some.bounds[:-1]))
    line = usable[np.argsort(-np.concatenate(gains))[:KEPT_LINES]]

    kept = lines.take(line)
    ends = np.array([part.argmax() for part in np.split(edit_gains(hum, song_moves(kept), prices), kept.bounds[1:-1])])
    sung_notes, frames = max(hum.share.shape[1], 1), len(contour.midi)
    notes = np.minimum(ends + 1, min(sung_notes, MAX_NOTES - 1))
    windows = (lines.bounds[line] + ends + 1 - notes) * MAX_NOTES + notes
    spans = np.stack((frames * (sung_notes - notes) // sung_notes, np.full(len(line), frames)), axis=1)
    return Candidates.of(scope, number, line, passages_at(lines, line, windows, contour, spans))
