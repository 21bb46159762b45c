"""Where in its song a hum lies."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.matching.contour import Contour
from humdex.core.matching.dtw import STEP_S, dtw_paths
from humdex.core.matching.match import Match
from humdex.core.matching.passages import Passages
from humdex.core.melody.types import PitchTrack

MAX_GAP_S = 1.0  # between the places of two parts of a long hum that count as one passage


class Alignment(NamedTuple):
    """Each step of the hum that the song explains."""

    song_s: Floats  # from the line's first onset
    midi: Floats  # as sung; 0 where unvoiced
    key: Floats  # hum minus song, in semitones

    def then(self, other: Alignment) -> Alignment:
        new = other.song_s > self.song_s[-1]
        return Alignment(*(np.append(mine, theirs[new]) for mine, theirs in zip(self, other, strict=True)))

    def runs_into(self, other: Alignment) -> bool:
        return bool(self.song_s[0] < other.song_s[0] < self.song_s[-1] + MAX_GAP_S)


def align(contour: Contour, passages: Passages, song_onsets_s: list[Floats]) -> list[Alignment]:
    """`song_onsets_s` has, for each passage, its notes' true onsets and then its end."""
    path = dtw_paths(contour, passages)
    sung = (contour.midi * contour.voiced)[::2]
    _, step_s, bounds = passages.notes
    alignments = []
    for row, onsets_s in enumerate(song_onsets_s):
        guessed_s = passages.start_s[row] + np.append(0, step_s[bounds[row] : bounds[row + 1]].cumsum())
        used = path.used[row] > 0
        song_s = np.interp(path.song_s[row, used] + STEP_S / 2, guessed_s, onsets_s)
        alignments.append(Alignment(song_s, sung[used], path.key[row, used]))
    return alignments


def joined(parts: Mapping[int, Alignment], best: int) -> Alignment:
    """The `best` part of a hum, with those before and after it for as long as they lie in turn in the song."""
    whole, first, last = parts[best], best, best
    while last + 1 in parts and parts[last].runs_into(parts[last + 1]):
        whole, last = whole.then(parts[last + 1]), last + 1
    while first - 1 in parts and parts[first - 1].runs_into(parts[first]):
        whole, first = parts[first - 1].then(whole), first - 1
    return whole


def match_at(line_id: int, confidence: float, alignment: Alignment, onsets_s: Floats) -> Match:
    """A match of whole notes. `onsets_s` holds every onset of the line, and then its end."""
    song_s, midi, key = alignment
    first = min(np.abs(onsets_s - song_s[0]).argmin(), len(onsets_s) - 2)
    inside_s = song_s[max(len(song_s) - 3, 0)]  # a path may brush the next note as the voice dies away
    last = min(max(onsets_s.searchsorted(inside_s), first + 1), len(onsets_s) - 1)
    start_s, end_s, transpose = float(onsets_s[first]), float(onsets_s[last]), float(key.mean())
    step_s = max(song_s[-1] - start_s, STEP_S) / len(song_s)
    moved = midi[song_s[:-1].searchsorted(start_s + step_s * (np.arange(len(song_s)) + 0.5))]
    hum = PitchTrack(float(step_s), (moved - transpose) * (moved > 0))
    return Match(line_id, confidence, start_s, end_s, transpose, hum)
