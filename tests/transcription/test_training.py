import numpy as np
import pytest

from humdex.core.audio.decode import Audio
from humdex.core.onnx import open_network
from humdex.core.progress import unreported
from humdex.core.transcription import bayes, svm
from humdex.core.transcription.features import network_inputs
from humdex.core.transcription.pitch import track_pitch
from humdex.training.transcription import datasets, simulated
from humdex.training.transcription.rooms import Rooms
from humdex.training.transcription.takes import Take


@pytest.fixture(scope="module")
def takes():
    random = np.random.default_rng(0)
    return Take.joined(simulated.performances(random, count=20)), Take.unpitched(random.normal(size=80_000))


@pytest.mark.parametrize("semitones", [-5, 3])
def test_labels_follow_a_transposed_excerpt(takes, semitones):
    music, noise = takes
    rooms = Rooms(np.random.default_rng(0), noise, noise)
    excerpts = [rooms.hear(music, semitones, is_voice=False) for _ in range(20)]
    errors = np.concatenate([track_pitch(Audio(samples)).midi - labels["midi"] for samples, labels in excerpts])
    assert np.nanmedian(np.abs(errors)) < 0.1


def test_training_writes_models_that_load(takes, tmp_path):
    pytest.importorskip("torch")
    from humdex.training.transcription.corpus import SOURCES, Corpus
    from humdex.training.transcription.fit_classifiers import draw_windows, fit_bayes, fit_svm
    from humdex.training.transcription.fit_network import fit_network
    from humdex.training.transcription.network import PitchNetwork, export_pitch

    music, noise = takes
    random = np.random.default_rng(0)
    corpus = Corpus(dict.fromkeys(SOURCES, music) | {"noises": noise, "accompaniments": noise}, random)
    network = PitchNetwork()
    fit_network(network, corpus, 2, unreported)
    export_pitch(network, tmp_path / "pitch.onnx")
    heard = open_network(tmp_path / "pitch.onnx").run(None, network_inputs(music.samples[:51_200]))[0]
    assert heard.shape == (5, 200)
    assert np.isfinite(heard).all()

    spectrum, classes = draw_windows(corpus, excerpts=150)
    fit_bayes(spectrum, classes, tmp_path / "bayes.npz")
    fit_svm(spectrum, classes, random, tmp_path / "svm.npz")
    for model in (bayes, svm):
        with np.load(tmp_path / model.WEIGHTS.name) as made, np.load(model.WEIGHTS) as shipped:
            assert {name: made[name].shape[1:] for name in made} == {name: shipped[name].shape[1:] for name in shipped}


def test_no_noise_is_both_learned_and_tested(data):
    train, valid = (set(datasets.noises(data, split)) for split in ("train", "valid"))
    assert (len(train), len(valid), len(train & valid)) == (80, 20, 0)
