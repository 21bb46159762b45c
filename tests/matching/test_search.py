import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from humdex.core.errors import HumdexError
from humdex.core.matching.contour import FRAME_S, _median
from humdex.core.matching.match import METHODS
from humdex.core.matching.moves import hum_moves
from humdex.core.matching.query import read_query
from humdex.core.melody.sequence import fingerprint, pack, unpack
from humdex.core.melody.types import Melody, PitchTrack
from humdex.core.synthesis.hum import hum_wav
from humdex.indexer import vectors
from humdex.indexer.search import find
from humdex.indexer.segment import LineRow, Segment

NONE = np.empty(0, np.int64)
SCALE = np.array([55, 57, 59, 60, 62, 64, 66, 67, 69, 71, 72])


def composed(seed, notes=70):
    rng = np.random.default_rng(seed)
    walk = rng.choice([-3, -2, -1, -1, 0, 1, 1, 2, 3], notes).cumsum()
    midi = SCALE[np.abs((walk + 5) % (2 * len(SCALE) - 2) - len(SCALE) + 1)]
    return laid_out(midi, rng.choice([0.25, 0.25, 0.5, 0.5, 0.75], notes))


def laid_out(midi, step_s):
    return Melody(np.asarray(midi, np.int16), np.cumsum(step_s) - step_s, np.cumsum(step_s))


def segment_of(melodies):
    sequences = map(pack, melodies)
    return Segment.build([LineRow(number, number, fingerprint(s), s) for number, s in enumerate(sequences)])


def hummed(melody, semitones=0, pace=1.0):
    return read_query(hum_wav(laid_out(melody.midi + semitones, melody.step_s * pace)))


def search(segment, query, method="auto", top=10, deleted=NONE, allowed=None):
    return find([segment], query, top, method, deleted, allowed)


class Songs(list):
    def __repr__(self):
        return "the songs"


@pytest.fixture(scope="module")
def songs():
    return Songs(composed(seed) for seed in range(300))


@pytest.fixture(scope="module")
def catalog(songs):
    segment = segment_of(songs)
    assert segment.window_count > vectors.MAX_EXACT_WINDOWS
    return segment


@settings(max_examples=15)
@given(st.integers(0, 299), st.integers(0, 52), st.integers(-12, 12), st.floats(0.75, 1.3))
def test_a_hum_is_found_from_any_point_in_any_key_and_tempo(songs, catalog, song, first, semitones, pace):
    passage = songs[song][first : first + 18]
    ranking = search(catalog, hummed(passage, semitones, pace))
    best = ranking.matches[0]
    assert (best.line_id, ranking.sure) == (song, True)
    assert (best.start_s, best.end_s) == pytest.approx((passage.onset_s[0], passage.offset_s[-1]), abs=0.8)
    assert best.transpose_semitones == pytest.approx(semitones, abs=0.3)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_ranks_and_is_sure_only_of_a_song_that_is_there(songs, catalog, method):
    query = hummed(songs[7][20:40], 3)
    there, absent = search(catalog, query, method), search(catalog, query, method, deleted=np.array([7]))
    confidences = [match.confidence for match in there.matches]
    assert (there.matches[0].line_id, there.sure, absent.sure) == (7, True, False)
    assert len(confidences) == len(absent.matches) == 10
    assert confidences == sorted(confidences, reverse=True)


def test_the_hum_is_laid_over_the_songs_notes(songs, catalog):
    best = search(catalog, hummed(songs[3][10:28], -7, 1.2)).matches[0]
    times_s = best.start_s + (np.arange(len(best.hum.midi)) + 0.5) * best.hum.step_s
    errors = np.abs(best.hum.midi - songs[3].midi[songs[3].onset_s.searchsorted(times_s) - 1])[best.hum.midi > 0]
    assert np.mean(errors < 0.5) > 0.8


def test_asking_for_more_results_changes_none_of_the_first(songs, catalog):
    few, many = (search(catalog, hummed(songs[5][:16]), top=top).matches for top in (3, 100))
    assert len({match.line_id for match in many}) == 100
    assert [match.line_id for match in few] == [match.line_id for match in many[:3]]
    assert few[0].confidence == pytest.approx(many[0].confidence, abs=1e-4)


def test_a_minute_of_humming_gives_the_whole_passage(songs):
    song = composed(1000, 200)
    passage = song[40:165]
    best = search(segment_of([*songs[:20], song]), hummed(passage)).matches[0]
    assert best.line_id == 20
    assert (best.start_s, best.end_s) == pytest.approx((passage.onset_s[0], passage.offset_s[-1]), abs=0.8)


@pytest.mark.parametrize("again", [0, 8], ids=["restart", "pause"])
def test_a_break_midway_does_no_harm(songs, catalog, again):
    first, second = songs[9][:8], songs[9][again:20]
    step_s = np.append(first.step_s, second.step_s)
    onset_s = np.cumsum(step_s) - step_s + 3 * (np.arange(len(step_s)) >= len(first))
    melody = Melody(np.append(first.midi, second.midi), onset_s, onset_s + step_s)
    ranking = search(catalog, read_query(hum_wav(melody)))
    assert (ranking.matches[0].line_id, ranking.sure) == (9, True)


@pytest.mark.parametrize("others", [0, 3, 60])
def test_versions_of_the_right_tune_leave_a_match_sure(songs, others):
    song = songs[0]
    versions = [laid_out(song.midi + 2 * (np.arange(len(song)) == changed), song.step_s) for changed in (50, 60, 15)]
    ranking = search(segment_of([song, song, *versions, *songs[1 : 1 + others]]), hummed(song[5:23]))
    assert ranking.sure
    assert {match.line_id for match in ranking.matches[:4]} == {0, 2, 3, 4}


def test_one_song_is_a_catalog(songs):
    segment = segment_of(songs[:1])
    assert search(segment, hummed(songs[0][5:23])).sure
    assert not search(segment, hummed(songs[1][5:23])).sure


def test_a_narrow_filter_still_lists_its_songs(songs, catalog):
    allowed = np.array([11, 150, 299])
    assert {m.line_id for m in search(catalog, hummed(songs[0][:18]), allowed=allowed).matches} == {11, 150, 299}


def test_typed_notes_are_found_despite_mistakes(songs, catalog):
    passage = songs[42][30:45]
    midi = passage.midi - 2 * (passage.midi[5] - passage.midi[4]) * (np.arange(15) >= 5)
    typed = laid_out(np.delete(midi, 10), np.delete(passage.step_s, 10))
    assert search(catalog, read_query(typed)).matches[0].line_id == 42


@given(st.lists(st.tuples(st.integers(30, 100), st.sampled_from([0.02, 0.1, 0.25, 0.5, 2])), min_size=10, max_size=25))
def test_every_typed_note_reaches_the_matchers_however_brief_or_far(notes):
    midi, step_s = map(np.array, zip(*notes, *[(60, 0.5)] * 3, strict=True))
    moves = hum_moves(read_query(laid_out(midi, step_s)).contour, whole_semitones=True)
    assert moves.semitones[0, 1:].tolist() == np.diff(midi).tolist()


def test_a_minute_of_fast_notes_is_cut_to_a_minute_at_a_singers_pace():
    contour = read_query(laid_out(composed(0, 1000).midi, np.full(1000, 0.05))).contour
    assert len(contour.midi) * FRAME_S == pytest.approx(60, abs=0.1)


@given(st.lists(st.integers(55, 65), min_size=1, max_size=30))
def test_the_contours_median_is_numpys(pitches):
    assert _median(np.array(pitches, np.float32)) == np.median(pitches)


def test_a_steady_tone_is_no_match(songs):
    chant = laid_out([60] * 30 + [62] + [60] * 30, np.full(61, 0.3))
    assert not search(segment_of([chant, *songs[:5]]), read_query(PitchTrack(0.02, np.full(400, 57.0)))).sure


@given(st.lists(st.tuples(st.integers(0, 20), st.floats(0, 127)), min_size=1, max_size=30), st.floats(0.001, 3))
def test_any_pitch_track_gets_an_answer_or_a_named_error(catalog, runs, step_s):
    track = PitchTrack(step_s, np.repeat([midi for _, midi in runs], [count for count, _ in runs]))
    try:
        matches = search(catalog, read_query(track)).matches
    except HumdexError as error:
        assert error.code in {"empty", "too_short", "too_long", "no_melody"}
    else:
        assert all(0 <= match.confidence <= 1 and 0 <= match.start_s < match.end_s for match in matches)


@pytest.mark.parametrize(
    ("source", "code"),
    [
        (b"", "empty"),
        (b"not a recording" * 100, "undecodable"),
        (hum_wav(laid_out([60, 62], [0.4, 0.4])), "too_short"),
        (hum_wav(laid_out([60, 62], [31, 31]), rate_hz=8000), "too_long"),
        (bytes(33 * 2**20), "too_large"),
        (hum_wav(laid_out([60], [3]))[:44].ljust(100_000, b"\0"), "silent"),
        (PitchTrack(0.02, np.zeros(400)), "no_melody"),
        (PitchTrack(0.02, np.full(400, np.nan)), "invalid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_query_is_refused_by_name(source, code):
    with pytest.raises(HumdexError) as refusal:
        read_query(source)
    assert refusal.value.code == code


@given(st.lists(st.tuples(st.integers(0, 127), st.floats(0.01, 30)), min_size=1, max_size=50))
def test_notes_are_recovered_from_their_stored_sequence(notes):
    melody = laid_out(*np.array(notes).T)
    recovered = unpack(pack(melody), 0)
    assert recovered.midi.tolist() == melody.midi.tolist()
    assert recovered.step_s == pytest.approx(melody.step_s, rel=1e-3)


def test_a_fingerprint_ignores_key_and_tempo_but_not_a_note(songs):
    song = songs[0]
    moved, changed = laid_out(song.midi + 5, song.step_s * 1.7), laid_out([50, *song.midi[1:]], song.step_s)
    assert fingerprint(pack(moved)) == fingerprint(pack(song)) != fingerprint(pack(changed))


@pytest.mark.parametrize("method", METHODS)
def test_a_loosely_played_song_gives_the_whole_typed_passage(method):
    for seed in range(8):
        written = composed(seed, 32)
        played = laid_out(written.midi, written.step_s + np.random.default_rng(seed).normal(0, 0.01, 32))
        found = search(segment_of([played]), read_query(written[8:26]), method).matches[0]
        assert (found.start_s, found.end_s) == pytest.approx(played.onset_s[[8, 26]], abs=0.8)
