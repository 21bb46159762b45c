"""Candidates: the stretches of songs that a whole hum would cover, if one of its windows matched where it seems to."""

from typing import NamedTuple

import numpy as np
from numba import njit

from humdex.core.arrays import Floats, Ints
from humdex.core.matching.contour import FRAME_S, Contour
from humdex.core.matching.lines import Lines
from humdex.core.matching.windows import MAX_NOTES, sung_length, usual_step

MARGIN_S = 0.9  # of song on either side, as the tempo is only a guess
MAX_NOTES_EACH_WAY = 64


class Passages(NamedTuple):
    notes: Lines  # at the hum's tempo
    start_s: Floats  # each passage's first onset, in the hum's time
    key: Floats  # hum minus song, in semitones
    first_note: Ints  # where it begins in its line

    def take(self, which: Ints) -> Passages:
        return Passages(self.notes.take(which), self.start_s[which], self.key[which], self.first_note[which])

    def then(self, other: Passages) -> Passages:
        start_s, key = np.append(self.start_s, other.start_s), np.append(self.key, other.key)
        return Passages(self.notes.then(other.notes), start_s, key, np.append(self.first_note, other.first_note))


def passages_at(lines: Lines, line: Ints, song_windows: Ints, contour: Contour, hum_windows: Ints) -> Passages:
    """A passage for each pair of a song window, in that `line`, and a hum window."""
    count = len(line)
    room = count * (2 * MAX_NOTES_EACH_WAY + 1)
    notes = Lines(np.empty(room, np.int8), np.empty(room, np.float32), np.zeros(count + 1, np.int64))
    passages = Passages(notes, np.empty(count, np.float32), np.empty(count, np.float32), np.empty(count, np.int64))
    sums = np.append(0, np.cumsum(contour.midi, dtype=float))
    start, end = hum_windows.T
    passages.key[:] = (sums[end] - sums[start]) / (end - start)
    _cut(lines, line, song_windows, hum_windows * FRAME_S, len(contour.midi) * FRAME_S, passages)
    used = notes.bounds[-1]
    return passages._replace(notes=Lines(notes.midi[:used], notes.step_s[:used], notes.bounds))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _cut(lines: Lines, line: Ints, song_windows: Ints, spans_s: Floats, hum_s: float, out: Passages) -> None:
    midi, step_s, bounds = lines
    out_midi, out_step_s, out_bounds = out.notes
    used = 0
    for row in range(len(line)):
        anchor, notes = song_windows[row] // MAX_NOTES, song_windows[row] % MAX_NOTES
        usual = usual_step(step_s[anchor : anchor + notes])
        total = mean = 0.0
        for note in range(anchor, anchor + notes):
            length = sung_length(step_s[note], usual)
            total += length
            mean += length * midi[note]
        scale = (spans_s[row, 1] - spans_s[row, 0]) / total
        note, at_s = anchor, spans_s[row, 0]
        while at_s > -MARGIN_S and note > max(bounds[line[row]], anchor - MAX_NOTES_EACH_WAY):
            note -= 1
            at_s -= scale * sung_length(step_s[note], usual)
        out.start_s[row], out.first_note[row] = at_s, note - bounds[line[row]]
        out.key[row] -= mean / total
        while at_s < hum_s + MARGIN_S and note < min(bounds[line[row] + 1], anchor + MAX_NOTES_EACH_WAY):
            out_midi[used], out_step_s[used] = midi[note], scale * sung_length(step_s[note], usual)
            at_s += out_step_s[used]
            note, used = note + 1, used + 1
        out_bounds[row + 1] = used
