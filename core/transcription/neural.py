"""The `neural` method: notes begin where the network hears onsets, and take the pitch that they dwell on."""

from collections.abc import Iterator

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.transcription.decoder import SILENCE, Evidence, distance_costs
from humdex.core.transcription.hearing import Hearing

_PART_FRAMES = 4096
_DISTANCE_WEIGHT = 0.3
_MOST_DISTANCE = 3.0  # squared semitones; a slide or a wrong octave costs no more than this
_ONSET_ABOVE = 0.35
_ONSET_WEIGHT = 8.0
_UNHEARD_START_COST = 16.0
_PEAK_REACH_FRAMES = 3


def evidence(hearing: Hearing, tuning_cents: int) -> Iterator[Evidence]:
    start_cost, shift = _starts(hearing.onset)
    shift[np.roll(hearing.sounding, 2) < 0.5] = -0.5  # after a rest, a note has the whole of its first frame
    for first in range(0, len(start_cost), _PART_FRAMES):
        part = slice(first, first + _PART_FRAMES)
        sounding = hearing.sounding[part].clip(1e-3, 1 - 1e-3)
        cost = distance_costs(hearing.midi[part] - tuning_cents / 100, _MOST_DISTANCE)
        cost *= _DISTANCE_WEIGHT * hearing.certainty[part, None]
        cost -= np.log(sounding)[:, None]
        cost[:, SILENCE] = -np.log(1 - sounding)
        yield Evidence(cost, start_cost[part], shift[part])


def _starts(onset: Floats) -> tuple[Floats, Floats]:
    """Only the peak of an onset invites a new note; its shoulders would invite two more."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(onset, _PEAK_REACH_FRAMES), 2 * _PEAK_REACH_FRAMES + 1)
    invitation = _ONSET_WEIGHT * np.log(_ONSET_ABOVE / (onset + 1e-6))
    is_peak = around.argmax(axis=1) == _PEAK_REACH_FRAMES
    is_peak &= invitation < _UNHEARD_START_COST
    # The onset lies at the top of a bell through the peak and its neighbours.
    before, peak, after = np.log(around[:, _PEAK_REACH_FRAMES - 1 : _PEAK_REACH_FRAMES + 2].T + 1e-6)
    shift = (after - before) / (2 * np.maximum(2 * peak - before - after, 1e-6))
    return np.where(is_peak, invitation, _UNHEARD_START_COST), np.where(is_peak, shift, -0.5)
