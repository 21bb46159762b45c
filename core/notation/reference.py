"""Scoring heard notes against true ones, with mir_eval's usual tolerances.

A note is right when it starts within 50 ms of a true one and lies within 50 cents of it. Its offset is right within
a fifth of the true note's length, or 50 ms if that is more.
"""

from dataclasses import dataclass

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.melody.types import Melody
from humdex.core.melody.units import midi_to_hz

ONSET_TOLERANCE_S = 0.05
OFFSET_TOLERANCE_SHARE = 0.2
STRETCH_ONSETS = 500


@dataclass(frozen=True, eq=False)
class Reference:
    """The true notes. Unlike a melody's, they may overlap, and lie between semitones."""

    midi: Floats
    onset_s: Floats
    offset_s: Floats


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Scores:
    reference_notes: int
    onset_pitch: Score
    onset_pitch_offset: Score


def score_notes(heard: Melody, reference: Reference) -> Scores:
    def score(offset_share: float | None) -> Score:
        right, told, true = _count_right(heard, reference, offset_share), len(heard), len(reference.midi)
        return Score(*(round(right / max(count, 0.5), 4) for count in (told, true, (told + true) / 2)))

    return Scores(len(reference.midi), score(None), score(OFFSET_TOLERANCE_SHARE))


def _count_right(heard: Melody, reference: Reference, offset_share: float | None) -> int:
    from mir_eval.transcription import match_notes

    # mir_eval compares every pair, gigabytes for an hour's notes. No match spans a gap in the onsets, so cut at some.
    onsets_s = np.sort(np.append(heard.onset_s, reference.onset_s))
    cuts_s = onsets_s[np.diff(onsets_s, prepend=-np.inf) > 1.01 * ONSET_TOLERANCE_S][::STRETCH_ONSETS]

    def stretch(notes: Melody | Reference, index: int) -> tuple[Floats, Floats]:
        inside = np.searchsorted(cuts_s, notes.onset_s, side="right") == index + 1
        return np.stack([notes.onset_s, notes.offset_s], axis=1)[inside], midi_to_hz(notes.midi[inside])

    return sum(
        len(match_notes(*stretch(reference, i), *stretch(heard, i), ONSET_TOLERANCE_S, offset_ratio=offset_share))
        for i in range(len(cuts_s))
    )
