"""Which note each syllable starts on.

Syllables and notes go in order and all are used. A syllable may be held over more notes, or share one with the syllable
before it. Each costs enough that equal counts go one to a note unless the evidence is strong.
"""

import numpy as np
from numba import njit

from humdex.core.arrays import Bools, Floats, Ints
from humdex.core.lyrics.features import CHUNK, INTERVAL, LOG_STEP, OPENS_WORD, PLACE, WORD, Timing

HOLD_COST = 8.0
HOLD_OVER_REST_COST = 2.0  # more, for a rest of the usual note's length
SHARE_COST = 9.0
ELISION_COST = 6.5  # for sharing inside a word: "fire", "heav'n"
LINE_BONUS = 2.5  # for a line that starts after a pause
SETTING_FEATURES = 5
_NEXT, _HOLD, _SHARE = range(3)


def set_syllables(affinity: Floats, syllables: Ints, timing: Timing, opens_line: Bools | None = None) -> Ints:
    """`affinity` holds the log odds of each syllable (row) on each note."""
    length, rest = timing
    if opens_line is not None:
        pause = np.append(0, (length + 2 * rest - 1)[:-1].clip(0, 2) / 2)
        affinity = affinity + np.outer(LINE_BONUS * opens_line, pause).astype(np.float32)
    share_costs = np.where(syllables[:, PLACE] & OPENS_WORD, SHARE_COST, ELISION_COST)
    return _best_path(
        np.ascontiguousarray(affinity), share_costs, HOLD_COST + HOLD_OVER_REST_COST * np.minimum(rest, 2)
    )


def note_counts(first_notes: Ints, note_count: int) -> Ints:
    """How many notes pass from each syllable's start to the next one's: 0 where they share a note."""
    return np.append(first_notes[1:], note_count) - first_notes


@njit(cache=True, nogil=True)
def setting_features(syllables: Ints, notes: Floats, first_notes: Ints, counts: Ints) -> Floats:
    """For each syllable: its spare notes, its want of one, and, where words come again, whether their music does."""
    rows = np.zeros((len(syllables), SETTING_FEATURES), np.float32)
    rows[:, 0], rows[:, 1] = np.clip(counts - 1, 0, 3), counts == 0
    keys = syllables[:, WORD] * 2**16 + syllables[:, CHUNK]
    for place in range(2, len(keys)):
        for earlier in range(place - 1, 0, -1):
            if keys[place] and keys[earlier] == keys[place] and keys[earlier - 1] == keys[place - 1]:
                change = np.abs(notes[first_notes[place]] - notes[first_notes[earlier]])
                rows[place, 2], rows[place, 3], rows[place, 4] = 1, change[INTERVAL] == 0, min(change[LOG_STEP], 2)
                break
    return rows


@njit(cache=True, nogil=True)
def _best_path(affinity: Floats, share_costs: Floats, hold_costs: Floats) -> Ints:
    syllables, notes = affinity.shape
    moves = np.zeros((syllables, notes), np.int8)
    totals = np.full(notes, -np.inf)
    for syllable in range(syllables):
        diagonal = 0.0 if syllable == 0 else -np.inf
        for note in range(notes):
            shared = totals[note] - share_costs[syllable]
            move = _NEXT if diagonal >= shared else _SHARE
            best = max(diagonal, shared) + affinity[syllable, note]
            if note and totals[note - 1] - hold_costs[note - 1] > best:
                best, move = totals[note - 1] - hold_costs[note - 1], _HOLD
            diagonal, totals[note], moves[syllable, note] = totals[note], best, move
    first_notes = np.zeros(syllables, np.int64)
    note = notes - 1
    for syllable in range(syllables - 1, -1, -1):
        while moves[syllable, note] == _HOLD:
            note -= 1
        first_notes[syllable] = note
        note -= moves[syllable, note] == _NEXT
    return first_notes
