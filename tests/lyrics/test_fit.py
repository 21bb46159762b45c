import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.lyrics import Bench, chosen, draw_verses, shuffled, told, traded
from humdex.core.errors import HumdexError
from humdex.core.lyrics.fit import lyrics_fit, overall
from humdex.core.lyrics.matcher import WEIGHTS, shipped_matcher
from humdex.core.lyrics.tune import melody_of_beats
from humdex.training.lyrics.corpus import read_songs
from tests.lyrics.songs import OFFBEAT, SECOND_VERSE, SHUFFLED, TWINKLE, TWINKLE_BEATS, TWINKLE_MIDI, TWINKLE_TUNE


def test_a_song_suits_its_own_words_one_to_a_note():
    answer = lyrics_fit(TWINKLE, TWINKLE_TUNE)
    assert answer.fit > 0.8
    assert [syllable.notes for syllable in answer.syllables] == [[note] for note in range(28)]
    first_line = [(one.text, one.stressed) for one in answer.syllables if one.line == 0]
    assert first_line[2:] == [("twin", True), ("kle", False), ("lit", True), ("tle", False), ("star", True)]


def test_shuffled_words_and_another_metre_suit_it_less():
    assert lyrics_fit(SHUFFLED, TWINKLE_TUNE).fit < 0.2
    assert lyrics_fit(OFFBEAT, TWINKLE_TUNE).fit < lyrics_fit(TWINKLE, TWINKLE_TUNE).fit - 0.2


def test_case_punctuation_key_and_tempo_leave_the_rhythm_alone():
    moved = melody_of_beats([midi - 7 for midi in TWINKLE_MIDI], TWINKLE_BEATS, [3] + [0] * 27, tempo_bpm=70)
    plain = TWINKLE.upper().replace(",", "").replace("\n", " ")
    assert lyrics_fit(plain, moved).rhythm == pytest.approx(lyrics_fit(TWINKLE, TWINKLE_TUNE).rhythm, abs=1e-3)


def test_clashes_are_marked_and_explained():
    tune = melody_of_beats([60, 62, 64, 72, 67, 65, 64, 62, 60], [1, 1, 1, 4, 1, 1, 1, 1, 2], [0] * 6 + [4, 0, 0])
    answer = lyrics_fit("We walk by the green river at night", tune)
    marked = {syllable.text: syllable.clash for syllable in answer.syllables if syllable.clash}
    assert marked["the"] == "weak_on_long"
    assert marked["ver"] == "broken_word"
    assert set(answer.clashes) == set(marked.values())


def test_a_spare_note_is_a_melisma_in_its_own_line():
    midi, beats = [*TWINKLE_MIDI[:9], 67, *TWINKLE_MIDI[9:]], [*TWINKLE_BEATS[:8], 0.5, 0.5, *TWINKLE_BEATS[9:]]
    answer = lyrics_fit(TWINKLE, melody_of_beats(midi, beats, [0] * 29))
    assert [syllable.line for syllable in answer.syllables if len(syllable.notes) == 2] == [1]
    assert answer.fit > 0.7


def test_far_too_many_or_too_few_syllables_do_not_fit():
    crowded = lyrics_fit(TWINKLE, TWINKLE_TUNE[:14])
    assert sum(syllable.clash == "crowded" for syllable in crowded.syllables) == 14
    assert crowded.fit < 0.1
    assert lyrics_fit(TWINKLE.splitlines()[0], TWINKLE_TUNE).fit < 0.1


def test_stanzas_are_sung_in_turn_or_straight_through_as_the_length_asks():
    in_turn = lyrics_fit(f"{TWINKLE}\n\n{SECOND_VERSE}", TWINKLE_TUNE)
    assert [(one.verse, one.notes) for one in in_turn.syllables] == [
        (verse, [note]) for verse in (0, 1) for note in range(28)
    ]
    assert in_turn.fit > 0.7
    assert lyrics_fit(TWINKLE.replace("\n", "\n\n"), TWINKLE_TUNE) == lyrics_fit(TWINKLE, TWINKLE_TUNE)


@given(st.floats(0, 1), st.floats(0, 1))
def test_emotion_never_overturns_the_rhythm(rhythm, emotion):
    fit = overall(rhythm, emotion)
    assert 0 <= fit <= 1
    assert (fit >= 0.5) == (rhythm >= 0.5) or fit == pytest.approx(0.5)
    assert overall(rhythm, 0) <= fit <= overall(rhythm, 1)


@given(
    st.lists(st.sampled_from([*TWINKLE.split(), "\n", "\n\n", "unbelievable", "42"]), max_size=70),
    st.lists(
        st.tuples(st.integers(0, 127), st.floats(0.001, 1e5), st.sampled_from([0, 0.3, 1e5])), min_size=1, max_size=70
    ),
)
def test_every_syllable_and_note_is_used_in_order(words, notes):
    answer = lyrics_fit(" ".join(["Sing", *words]), melody_of_beats(*zip(*notes, strict=True)))
    assert all(0 <= score <= 1 for score in (answer.fit, answer.rhythm, answer.emotion))
    for verse in range(answer.syllables[-1].verse + 1):
        used = [note for syllable in answer.syllables if syllable.verse == verse for note in syllable.notes]
        assert used == sorted(used)
        assert set(used) == set(range(len(notes)))


@pytest.mark.parametrize(
    ("lyrics", "notes", "code"),
    [
        (" ?! 🎵\n", 8, "no_lyrics"),
        ("Sing", 0, "no_melody"),
        ("la " * 2001, 8, "too_long"),
        ("!" * 20_001, 8, "too_long"),
        ("Sing", 2001, "too_long"),
    ],
    ids=range(5),
)
def test_unusable_input_is_refused(lyrics, notes, code):
    with pytest.raises(HumdexError) as refusal:
        lyrics_fit(lyrics, melody_of_beats([60] * notes, [1] * notes, [0] * notes))
    assert refusal.value.code == code


def test_the_shipped_model_is_small():
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) <= 4_000_000


def test_real_songs_are_told_from_counterexamples(data):
    rng, bench = np.random.default_rng(1), Bench(shipped_matcher())
    verses = draw_verses(read_songs(data, "valid"), 32, 1, rng)[:300]
    assert told(*shuffled(verses, rng).scores(bench.fit), 0.5) >= 0.93
    assert chosen(*traded(verses).scores(bench.fit)) >= 0.75


def test_words_of_the_tunes_own_emotion_suit_it_better_than_opposed_ones():
    texts = "lonely tears and sorrow, I cry alone", "we laugh and dance and smile with joy"
    slow_minor = melody_of_beats([57, 60, 59, 57, 64, 62, 60, 59, 57, 56, 57], [3] * 11, [0] * 11)
    sad, happy = (lyrics_fit(text, slow_minor) for text in texts)
    assert (sad.lyrics_emotion, happy.lyrics_emotion, sad.melody_emotion) == ("sad", "happy", "sad")
    assert happy.emotion < 0.5 < sad.emotion
