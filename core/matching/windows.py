"""Short stretches of songs and hums, drawn at one width and about their mean pitch, so key and tempo fall away.

A song window is a run of whole notes, named by one integer: its first note times `MAX_NOTES`, plus its count of notes.
A hum window runs between two of the contour's cut points, so it needs only those two onsets to be right.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from humdex.core.arrays import Floats, Ints
from humdex.core.matching.contour import FRAME_S, Contour, cut_points
from humdex.core.matching.lines import Lines

WIDTH = 64
SONG_FEATURES = 2 * WIDTH
HUM_FEATURES = 3 * WIDTH + 1
MAX_NOTES = 32
MIN_NOTES = 3
SEMITONES_PER_UNIT = 3.0

# (notes in a window, notes between starts). Short windows say little among millions, so only small catalogs keep them.
DENSE = ((5, 1), (8, 1), (12, 1), (17, 2))
SPARSE = ((8, 2), (12, 2), (17, 3))
SPARSEST = ((8, 4), (12, 2), (17, 6))


def song_windows(lines: Lines, which: Ints, shapes: Sequence[tuple[int, int]]) -> Ints:
    """The windows of those lines. A passage that comes again in a line is listed once."""
    counts = np.diff(lines.bounds)[which]
    windows = np.empty(sum((counts // stride + 1).sum() for _, stride in shapes), np.int64)
    longest = counts.max(initial=0)
    marks, seen = np.zeros(longest, np.int64), np.zeros(64 * longest + 1, np.int64)
    return windows[: _list_windows(lines, which, np.array(shapes), marks, seen, windows)]


@njit(cache=True, nogil=True, error_model="numpy")
def _list_windows(lines: Lines, which: Ints, shapes: Ints, marks: Ints, seen: Ints, windows: Ints) -> int:
    """`seen` is a hash table that forgets on a collision, which costs only a window listed twice."""
    midi, step_s, bounds = lines
    count = 0
    for line in which:
        first, length = bounds[line], bounds[line + 1] - bounds[line]
        for note in range(first + 1, first + length):
            ratio = int(100.5 + 3 * np.log2(step_s[note] / step_s[note - 1]))
            marks[note - first] = (midi[note] - midi[note - 1]) * 256 + ratio
        for shape in range(len(shapes) if length >= MIN_NOTES else 0):
            notes, stride = min(shapes[shape, 0], length), shapes[shape, 1]
            skipped = stride
            for start in range(length - notes + 1):
                name = (line + 1) * MAX_NOTES + notes
                for note in range(start + 1, start + notes):
                    name = name * 1_000_003 + marks[note]
                slot = name % (64 * length - 1)
                skipped = 0 if seen[slot] == name else skipped + 1
                if skipped >= stride:
                    seen[slot], windows[count] = name, (first + start) * MAX_NOTES + notes
                    count, skipped = count + 1, 0
    return count


@njit(cache=True, nogil=True, inline="always")
def sung_length(step: float, usual: float) -> float:
    """Singers cut long notes and rests short."""
    return min(step, 1.5 * usual + 0.5 * step, 5 * usual)


@njit(cache=True, nogil=True, fastmath=True)
def usual_step(step_s: Floats) -> float:
    """A mean that long notes barely move."""
    roots = 0.0
    for step in step_s:
        roots += 1 / np.sqrt(step)
    return 1.15 * (len(step_s) / roots) ** 2


@njit(cache=True, nogil=True, fastmath=True)
def draw_song_windows(lines: Lines, windows: Ints) -> Floats:
    """For each window, `WIDTH` columns of pitch and as many of onsets."""
    drawn = np.zeros((len(windows), SONG_FEATURES), np.float32)
    for row, window in enumerate(windows):
        first, notes = divmod(window, MAX_NOTES)
        usual = usual_step(lines.step_s[first : first + notes])
        total = mean = 0.0
        for note in range(first, first + notes):
            length = sung_length(lines.step_s[note], usual)
            total += length
            mean += length * lines.midi[note]
        at, level = 0.0, mean / total
        for note in range(first, first + notes):
            _mark(drawn, row, 0, at, (lines.midi[note] - level) / SEMITONES_PER_UNIT)
            _mark(drawn, row, WIDTH, at, 1.0)
            level = lines.midi[note]
            at += sung_length(lines.step_s[note], usual) * WIDTH / total
        for column in range(1, WIDTH):
            drawn[row, column] += drawn[row, column - 1]
    return drawn


@njit(cache=True, nogil=True, inline="always")
def _mark(drawn: Floats, row: int, offset: int, at: float, amount: float) -> None:
    """Share `amount` between the two columns around `at`."""
    column = min(int(at), WIDTH - 1)
    drawn[row, offset + column] += amount * (column + 1 - at)
    if column + 1 < WIDTH:
        drawn[row, offset + column + 1] += amount * (at - column)


def hum_windows(contour: Contour, shortest_s: float, most: int) -> Ints:
    """Start and end frames of up to `most` windows, preferring long ones between clear onsets."""
    points = cut_points(contour)
    clear = np.append(contour.edge, 0.7)[points] + 0.5
    start, end = np.triu_indices(len(points), 1)
    length_s = (points[end] - points[start]) * FRAME_S
    worth = clear[start] * clear[end] * np.sqrt(np.minimum(length_s, 5))
    fit = np.flatnonzero(length_s >= min(shortest_s, length_s.max() / 2))
    best = fit[np.argsort(-worth[fit], kind="stable")[:most]]
    return np.stack((points[start[best]], points[end[best]]), axis=1)


@njit(cache=True, nogil=True, fastmath=True)
def draw_hum_windows(contour: Contour, windows: Ints) -> Floats:
    """For each window, `WIDTH` columns each of pitch, silence and edges, then its length."""
    drawn = np.zeros((len(windows), HUM_FEATURES), np.float32)
    for row, (start, end) in enumerate(windows):
        columns_per_frame = WIDTH / (end - start)
        level, silence = contour.midi[start:end].mean(), 0.0
        for frame in range(start, end):
            at = (frame - start) * columns_per_frame
            _mark(drawn, row, 0, at, (contour.midi[frame] - level) / SEMITONES_PER_UNIT)
            _mark(drawn, row, WIDTH, at, 1 - contour.voiced[frame] - silence)
            _mark(drawn, row, 2 * WIDTH, at, contour.edge[frame])
            level, silence = contour.midi[frame], 1 - contour.voiced[frame]
        for column in range(1, WIDTH):
            drawn[row, column] += drawn[row, column - 1]
            drawn[row, WIDTH + column] += drawn[row, WIDTH + column - 1]
        drawn[row, -1] = np.log((end - start) * FRAME_S / 4)
    return drawn
