"""From beats to seconds. A beat is a quarter note, whatever the metre."""

from collections.abc import Mapping

import numpy as np

from humdex.core.arrays import Floats

DEFAULT_BEAT_S = 0.5
SUNG_STEP_S = (0.25, 0.5)  # from one note to the next, in a tune at a pace for singing


def to_seconds(beats: Floats, beat_s_from: Mapping[float, float]) -> Floats:
    """`beat_s_from` gives the length of a beat from each change of tempo on."""
    if len(beat_s_from) <= 1 and not any(beat_s_from):
        return beats * beat_s_from.get(0, DEFAULT_BEAT_S)
    starts, beat_s = np.array(sorted({0.0: DEFAULT_BEAT_S, **beat_s_from}.items())).T
    start_s = np.concatenate(([0], np.cumsum(np.diff(starts) * beat_s[:-1])))
    change = np.searchsorted(starts, beats, "right") - 1
    return start_s[change] + (beats - starts[change]) * beat_s[change]


def singable_beat_s(note_beats: float) -> float:
    """For a score with no tempo: the default, doubled or halved until its usual note is of a length to sing."""
    shortest, longest = np.log2(np.array(SUNG_STEP_S) / (note_beats * DEFAULT_BEAT_S))
    return float(DEFAULT_BEAT_S * 2 ** np.clip(0, np.ceil(shortest), np.floor(longest)))
