"""A melody as moves from note to note: a pitch difference and a duration ratio, the same in every key and tempo.

A ratio `a / b` is kept as the share `a / (a + b)`, which is as good to compare and cannot be swamped by a long rest.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from humdex.core.arrays import Floats, Ints
from humdex.core.matching.contour import FRAME_S, Contour
from humdex.core.matching.lines import Lines
from humdex.core.melody.types import PitchTrack
from humdex.core.transcription.segment import notes_from_pitch

WALL = 1e4
MAX_PASSED_SEMITONES = 2.0
BRIEF_FRAMES = 4
BRIEF_SHARE = 0.75


class Moves(NamedTuple):
    """The move that arrives at each note. Row 0 comes from the note before; row 1 passes over that note."""

    semitones: Floats
    share: Floats  # the move's time, against that of the note before it began
    wall: Floats  # `WALL` where the move would have begun in another line
    passed: Floats  # for row 1 alone: how far the note passed over lies from the nearer of its neighbours


def song_moves(lines: Lines) -> Moves:
    return _moves(lines.midi.astype(np.float32), lines.step_s, lines.bounds)


def hum_moves(contour: Contour, whole_semitones: bool) -> Moves:
    """Whole semitones are counted after the singer's tuning offset is corrected."""
    midi, onsets, ends = _typed_notes(contour) if contour.typed else _sung_notes(contour, whole_semitones)
    step_s = np.diff(onsets, append=ends[-1:]) * FRAME_S
    return _moves(midi.astype(np.float32), step_s.astype(np.float32), np.array([0, len(midi)]))


def _typed_notes(contour: Contour) -> tuple[Floats, Ints, Ints]:
    """Silence parts them all, and even the briefest is meant."""
    onsets, ends = np.flatnonzero(np.diff(contour.voiced, prepend=0, append=0)).reshape(-1, 2).T
    return contour.midi[onsets], onsets, ends + 1


def _sung_notes(contour: Contour, whole_semitones: bool) -> tuple[Floats | Ints, Ints, Ints]:
    notes = notes_from_pitch(PitchTrack(FRAME_S, contour.midi * contour.voiced))
    starts, ends = np.rint(np.array((notes.onset_s, notes.offset_s)) / FRAME_S).astype(np.int64)
    # A brief note slurred to a longer one is a scoop into it, or a sag out of it.
    lengths, slurred = ends - starts, ends[:-1] == starts[1:]
    brief = lengths <= BRIEF_FRAMES
    scoop, sag = np.zeros((2, len(notes)), bool)
    scoop[:-1] = brief[:-1] & slurred & (lengths[:-1] < BRIEF_SHARE * lengths[1:])
    sag[1:] = brief[1:] & slurred & (lengths[1:] < BRIEF_SHARE * lengths[:-1]) & ~np.append(slurred[1:], False)
    kept = np.flatnonzero(~scoop & ~sag)
    onsets = np.where(np.roll(scoop, 1), np.roll(starts, 1), starts)[kept]
    midi = notes.midi[kept] if whole_semitones else _dwelt_on(contour.midi, starts[kept], ends[kept])
    return midi, onsets, ends


@njit(cache=True, nogil=True)
def _dwelt_on(midi: Floats, starts: Ints, ends: Ints) -> Floats:
    """Each note's pitch, leaving out the slide into it."""
    pitch = np.empty(len(starts), np.float32)
    for note in range(len(starts)):
        pitch[note] = np.median(midi[starts[note] + (ends[note] - starts[note]) // 5 : ends[note]])
    return pitch


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _moves(midi: Floats, step_s: Floats, bounds: Ints) -> Moves:
    semitones = np.zeros((2, len(midi)), np.float32)
    share, wall = np.zeros_like(semitones), np.zeros_like(semitones)
    for row in range(2):
        arrived, rises, shares, later_s = midi[row + 1 :], semitones[row, row + 1 :], share[row, row + 2 :], step_s[2:]
        for note in range(len(rises)):
            rises[note] = arrived[note] - midi[note]
        for note in range(len(shares)):
            time_s = step_s[note + 1] + np.float32(row) * later_s[note]
            shares[note] = time_s / (time_s + step_s[note])
        for line in range(len(bounds) - 1):
            for note in range(bounds[line], min(bounds[line] + row + 2, bounds[line + 1])):
                share[row, note] = (row + 1) / (row + 2)  # with no note before, take the notes to be even
                wall[row, note] = WALL * (note <= bounds[line] + row)
    passed = np.zeros(len(midi), np.float32)
    for note in range(1, len(midi)):
        passed[note] = min(abs(semitones[0, note - 1]), abs(semitones[0, note]), MAX_PASSED_SEMITONES)
    return Moves(semitones, share, wall, passed)
