import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from humdex.core.melody.types import PitchTrack
from humdex.core.transcription.decoder import _REST_COST, SILENCE, Evidence, decode_notes
from humdex.core.transcription.frames import NOTES
from humdex.core.transcription.segment import notes_from_pitch


def plain_viterbi(cost, start_cost):
    """The notes of the cheapest path, as (midi, first frame, frame after the last)."""
    paths = {SILENCE: (0.0, [(SILENCE, 0)])}
    for frame, costs in enumerate(cost):
        least, runs = min(paths.values())
        for state in range(SILENCE + 1):
            fresh = least + (_REST_COST if state == SILENCE else start_cost[frame]), [*runs, (state, frame)]
            total, path = min(paths.get(state, fresh), fresh, key=lambda option: option[0])
            paths[state] = total + float(costs[state]), path
    states, starts = zip(*min(paths.values())[1], strict=True)
    runs = zip(states, starts, [*starts[1:], len(cost)], strict=True)
    return [(NOTES[state], start, end) for state, start, end in runs if state != SILENCE]


@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(1, 4))
def test_it_finds_the_cheapest_path_however_the_frames_arrive(seed, frames, parts):
    random = np.random.default_rng(seed)
    cost = random.uniform(3, 6, (frames, SILENCE + 1)).astype(np.float32)
    cost[:, [0, 40, SILENCE]] = random.uniform(0, 3, (frames, 3))
    start_cost = random.uniform(-1, 4, frames).astype(np.float32)
    stream = map(
        Evidence, *(np.array_split(values, parts) for values in (cost, start_cost, np.zeros(frames))), strict=True
    )
    melody, confidence = decode_notes(stream, step_s=1)
    wanted = plain_viterbi(cost, start_cost)
    assert list(zip(melody.midi, melody.onset_s, melody.offset_s, strict=True)) == wanted
    mean_costs = [cost[start:end, midi - NOTES[0]].mean() for midi, start, end in wanted]
    assert confidence == pytest.approx(np.exp(-np.array(mean_costs)), rel=1e-4)


@pytest.mark.parametrize("step_s", [0.01, 0.032])
def test_a_pitch_track_gives_tuned_notes_split_at_its_gaps(step_s):
    time_s = np.arange(0, 2, step_s)
    midi = np.where(time_s < 1.2, 60.4, 61.4) + 0.3 * np.sin(2 * np.pi * 6 * time_s)
    midi[round(0.6 / step_s)] = 0
    melody = notes_from_pitch(PitchTrack(step_s, midi))
    assert melody.midi.tolist() == [60, 60, 61]
    assert melody.onset_s == pytest.approx([0, 0.6, 1.2], abs=0.05)
