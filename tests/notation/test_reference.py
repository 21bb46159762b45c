import numpy as np
import pytest
from mir_eval.transcription import precision_recall_f1_overlap

from humdex.core.melody.types import Melody
from humdex.core.melody.units import midi_to_hz
from humdex.core.notation import reference
from humdex.core.notation.reference import Reference, Score, score_notes
from tests.notation.playing import timed


@pytest.mark.parametrize("seed", range(5))
def test_scoring_in_stretches_equals_mir_eval_on_the_whole(seed, monkeypatch):
    monkeypatch.setattr(reference, "STRETCH_ONSETS", 3)
    random = np.random.default_rng(seed)
    onset_s = 1 + np.cumsum(random.uniform(0.02, 0.3, 200))
    true = Reference(random.uniform(59.5, 61, 200), onset_s, onset_s + 0.2)
    onset_s = onset_s[:180] + random.normal(0, 0.04, 180)
    heard = Melody.top_voice(np.full(180, 60), onset_s, onset_s + 0.2)
    arguments = [part for n in (true, heard) for part in (np.column_stack([n.onset_s, n.offset_s]), midi_to_hz(n.midi))]
    scores = score_notes(heard, true)
    for score, share in (scores.onset_pitch, None), (scores.onset_pitch_offset, 0.2):
        expected = precision_recall_f1_overlap(*arguments, offset_ratio=share)[:3]
        assert (score.precision, score.recall, score.f1) == pytest.approx(expected, abs=1e-4)
        assert 0 < score.f1 < 1


def test_hearing_nothing_scores_zero():
    scores = score_notes(timed([], []), Reference(np.array([60.0]), np.array([0.0]), np.array([1.0])))
    assert scores.onset_pitch == Score(0, 0, 0)
