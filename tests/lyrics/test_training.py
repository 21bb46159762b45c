import json
import lzma

import numpy as np
import pytest

from humdex.core.lyrics.features import note_features
from humdex.core.lyrics.fit import lyrics_fit
from humdex.core.lyrics.matcher import WEIGHTS, Matcher, shipped_matcher
from humdex.core.lyrics.text import read_stanzas
from humdex.training.lyrics.batches import performed, shuffled
from humdex.training.lyrics.corpus import read_songs
from tests.lyrics.songs import SHUFFLED, TWINKLE, TWINKLE_BEATS, TWINKLE_MIDI, TWINKLE_TUNE

torch = pytest.importorskip("torch")


@pytest.fixture
def corpus(tmp_path):
    """Four songs of one verse sung four times."""
    parts = [
        (number, word.text[sound.letters])
        for number, word in enumerate(4 * read_stanzas(TWINKLE)[0])
        for sound in word.sounds
    ]
    words, syllables = zip(*parts, strict=True)
    song = {"split": "train", "syllables": syllables, "words": words}
    song |= {"pitch": 4 * TWINKLE_MIDI, "duration": 4 * TWINKLE_BEATS, "rest": 16 * [1, 0, 0, 0, 0, 0, 0]}
    (tmp_path / "lyrics").mkdir()
    (tmp_path / "lyrics" / "songs.jsonl.xz").write_bytes(lzma.compress(4 * f"{json.dumps(song)}\n".encode()))
    return tmp_path


def test_training_writes_a_model_that_has_learned(corpus):
    from humdex.training.lyrics.train import STEPS, train_lyrics

    files = train_lyrics(corpus, corpus / "model", scale=16 / STEPS)
    assert {file.name for file in files} == {file.name for file in WEIGHTS.iterdir()}
    true, false = (lyrics_fit(text, TWINKLE_TUNE, Matcher(corpus / "model")).fit for text in (TWINKLE, SHUFFLED))
    assert true > false + 0.1


def test_attention_is_the_update_gate():
    from humdex.training.lyrics.network import MEMORY, GatedGRU

    torch.manual_seed(0)
    gru, facts, attention = GatedGRU(), torch.randn(2, 5, MEMORY), torch.randn(2, 5, 1).softmax(1)
    state = torch.zeros(2, MEMORY)
    for fact, gate in zip(facts.unbind(1), attention.unbind(1), strict=True):
        (fact_reset, fact_new), (state_reset, state_new) = gru.inputs(fact).chunk(2, 1), gru.states(state).chunk(2, 1)
        state = gate * (fact_new + (fact_reset + state_reset).sigmoid() * state_new).tanh() + (1 - gate) * state
    assert torch.allclose(gru(facts, attention), state, atol=1e-5)


def test_shuffling_keeps_words_whole():
    vocabulary, words = shipped_matcher().vocabulary, read_stanzas("remember a beautiful little day")[0]
    mixed = shuffled(vocabulary.encode(words), np.random.default_rng(0))
    order = sorted(words, key=lambda word: mixed[:, 0].tolist().index(vocabulary.words[word.key]))
    assert order != words
    assert mixed.tolist() == vocabulary.encode(order).tolist()


def test_a_performance_keeps_each_syllable_on_its_pitch(corpus):
    verse, rng = read_songs(corpus, "train")[0].verse(0, 28), np.random.default_rng(0)
    performances = [performed(verse, rng) for _ in range(60)]
    assert any(len(melody) > 28 for melody, _ in performances)
    for melody, true_notes in performances:
        assert melody.midi[true_notes].tolist() == TWINKLE_MIDI
        assert np.isfinite(note_features(melody)).all()
