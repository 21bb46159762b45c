import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from humdex.core.matching import dtw, edit, match, methods, oscm
from humdex.core.matching.attention import attention_scores
from humdex.core.matching.contour import FRAME_S, contour_of
from humdex.core.matching.lines import Lines
from humdex.core.matching.passages import Passages
from humdex.core.matching.typed import frames_of_notes
from tests.matching import references

NOTE = st.tuples(st.integers(55, 67), st.sampled_from([6 * FRAME_S, 10 * FRAME_S, 14 * FRAME_S, 20 * FRAME_S]))
HUMS = st.lists(NOTE, min_size=3, max_size=8)
SONGS = st.lists(st.lists(NOTE, min_size=1, max_size=12), min_size=1, max_size=4)
TUNE = [(60, 0.32), (64, 0.32), (67, 0.64), (65, 0.32), (62, 0.32), (69, 0.32), (67, 0.64), (59, 0.32), (60, 0.64)]
SECOND_PHRASE = [(62, 0.32), (64, 0.32), (65, 0.64), (69, 0.32), (71, 0.32), (67, 0.64), (64, 0.32), (60, 0.64)]


def sung(notes, shift=0.0, typed=False):
    midi, lengths_s = np.array(notes).T
    # The last frame of each note is silent, and silence at the end is trimmed.
    return contour_of(frames_of_notes(midi + shift, np.append(lengths_s[:-1], lengths_s[-1] + FRAME_S)), typed)


def passages(songs, start_s=0.0, key=0.0):
    midi, step_s = np.concatenate(songs).T
    lines = Lines(midi.astype(np.int8), step_s.astype(np.float32), np.cumsum([0, *map(len, songs)]))
    return Passages(lines, *np.full((len(songs), 2), (start_s, key), np.float32).T.copy(), np.zeros(len(songs), int))


@given(HUMS, SONGS, st.booleans())
def test_edit_agrees_with_its_reference(hum, songs, typed):
    expected = [references.edit_score(hum, song, edit.TYPED_PRICES if typed else edit.PRICES) for song in songs]
    assert edit.edit_scores(sung(hum, typed=typed), passages(songs)) == pytest.approx(expected, abs=1e-3)


@given(HUMS, SONGS)
def test_oscm_agrees_with_its_reference(hum, songs):
    assert oscm.oscm_scores(sung(hum), passages(songs)).tolist() == [references.oscm_score(hum, s) for s in songs]


@settings(max_examples=20)
@given(HUMS, st.lists(NOTE, min_size=1, max_size=12), st.integers(-12, 4), st.integers(0, 1000))
def test_dtw_agrees_with_its_reference(hum, other, start_steps, seed):
    contour = sung(hum)
    # A wavering voice, so that no two paths tie and carry different keys on.
    contour.midi[:] += np.random.default_rng(seed).normal(0, 0.3, len(contour.midi))
    start_s, songs = start_steps * dtw.STEP_S, [hum, other]
    expected = [references.dtw_score(contour, song, start_s, 0.4) for song in songs]
    assert dtw.dtw_scores(contour, passages(songs, start_s, 0.4)) == pytest.approx(expected, abs=0.02)


@given(st.lists(st.lists(NOTE, min_size=3, max_size=12), min_size=2, max_size=40))
@settings(max_examples=10)
def test_attention_scores_a_passage_the_same_in_any_company(songs):
    alone = [attention_scores(sung(TUNE), passages([song]))[0] for song in songs]
    assert attention_scores(sung(TUNE), passages(songs)) == pytest.approx(alone, abs=1e-2)


@pytest.mark.parametrize("cents", [-40, -20, 30, 40])
def test_tuning_is_corrected_before_notes_are_quantized(cents):
    wavering = [(midi + 0.2 * (-1) ** number, length_s) for number, (midi, length_s) in enumerate(TUNE)]
    off, true = (oscm.oscm_scores(hum, passages([TUNE])) for hum in (sung(wavering, cents / 100), sung(TUNE)))
    assert off == true


@pytest.mark.parametrize("matcher", [edit.edit_scores, dtw.dtw_scores, oscm.oscm_scores, attention_scores])
def test_a_split_or_merged_note_costs_less_than_another_tune(matcher):
    # Under 4 s, attention does not forgive so exact a singer a wrong note.
    tune = TUNE + SECOND_PHRASE if matcher is attention_scores else TUNE
    split = [*tune[:2], (67, 0.32), (67, 0.32), *tune[3:]]
    merged = [(60, 0.64), *tune[2:]]
    stranger = [(midi, length_s) for (midi, _), (_, length_s) in zip(tune[::-1], tune, strict=True)]
    same, *versions, other = matcher(sung(tune), passages([tune, split, merged, stranger]))
    assert same >= max(versions)
    assert min(versions) > other


def test_every_named_method_has_matchers():
    assert tuple(methods.METHODS) == match.METHODS
