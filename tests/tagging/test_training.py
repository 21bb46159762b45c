import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from humdex.cli import train_tagging
from humdex.core.errors import HumdexError
from humdex.core.tagging import timbre
from humdex.core.tagging.classifier import Classifier, sigmoid, softmax
from humdex.core.tagging.classify import classify, open_model
from humdex.training.tagging.belief import Recipe, pretrain
from tests.audio.files import encoded
from tests.tagging.sounds import blown, noise, plucked

pytest.importorskip("torch")

from humdex.training.tagging import fitting, folder
from humdex.training.tagging.patches import Patches
from humdex.training.tagging.timbre import TimbreNetwork, fit_timbre


@pytest.fixture
def clips(tmp_path):
    sounds = {f"琵琶/take 1/{hz}.WAV": plucked(hz) for hz in (200, 240, 280, 320)}
    sounds |= {f"dizi/{hz}.wav": blown(hz) for hz in (210, 250, 290)}
    sounds |= {"loose.wav": blown(330), "unlabelled/a.wav": plucked(350), "a copy.wav": blown(210)}
    sounds |= {"dizi/quiet.wav": 0 * noise(1), "dizi/._210.wav": noise(1), ".trash/old.wav": noise(1)}
    for name, samples in sounds.items():
        (path := tmp_path / "clips" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encoded(samples))
    (tmp_path / "clips" / "dizi" / "broken.mp3").write_text("no")
    return tmp_path / "clips"


@pytest.mark.parametrize(("method", "kind"), [("auto", "instrument"), ("dbn", "genre")])
def test_a_folder_becomes_a_model_that_names_new_clips(clips, tmp_path, method, kind):
    arguments = [str(clips), "-o", str(tmp_path / "mine"), "--method", method, "--kind", kind, "--json"]
    report = json.loads(CliRunner().invoke(train_tagging.classifier, arguments, catch_exceptions=False).stdout)
    assert (report["labels"], report["confusion"], report["unlabelled"]) == (["dizi", "琵琶"], [[3, 0], [0, 4]], 2)
    assert [failure["error"]["code"] for failure in report["failed"]] == ["undecodable", "silent", "duplicate"]
    model = open_model(tmp_path / "mine")
    for label, samples in ("琵琶", plucked(260)), ("dizi", blown(270)):
        mine, usual = classify(encoded(samples), model), classify(encoded(samples))
        assert getattr(mine, kind)[0].label == label
        assert 0.6 < getattr(mine, kind)[0].probability < 0.99
        assert replace(mine, **{kind: getattr(usual, kind)}) == usual


def test_too_few_labels_or_files_are_refused(clips, tmp_path):
    with pytest.raises(HumdexError, match="two subfolders"):
        folder.train_folder(clips / "dizi", tmp_path / "mine", "genre")
    for name in ("210.wav", "250.wav"):
        (clips / "dizi" / name).unlink()
    with pytest.raises(HumdexError, match=r"'dizi' has 1.*broken"):
        folder.train_folder(clips, tmp_path / "mine", "genre")
    assert not (tmp_path / "mine").exists()


def test_contrastive_divergence_finds_the_hidden_cause():
    rng = np.random.default_rng(0)
    cause = rng.choice([-1, 1], (500, 1))
    rows = (0.5 * cause + 0.87 * rng.normal(size=(500, 30))).astype(np.float32)

    def likeness(epochs):
        ((weights, biases),) = pretrain(rows, Recipe((1,), pretraining_epochs=epochs, pretraining_rate=0.02), rng)
        return abs(np.corrcoef(sigmoid(rows @ weights + biases).T, cause.T)[0, 1])

    assert likeness(0) < 0.7 < 0.9 < likeness(30)


def test_a_belief_network_learns_what_a_line_cannot():
    points = np.random.default_rng(0).normal(size=(400, 2))
    examples = [fitting.Example([point], str(point[0] * point[1] > 0)) for point in points]

    def accuracy(learner):
        model = Classifier("", "", ("False", "True"), learner(examples[:300], ("False", "True")))
        return np.mean([model.labels[model.logits(each.rows).argmax()] == each.label for each in examples[300:]])

    assert accuracy(fitting.Ridge(1)) < 0.7 < 0.9 < accuracy(fitting.Belief(Recipe((16,), epochs=200, rate=1)))


def test_cross_validation_keeps_groups_apart_and_calibration_admits_a_guess():
    rng = np.random.default_rng(0)
    twins = [fitting.Example([rng.normal(size=80)], "ab"[number % 2], str(number)) for number in range(60)] * 2
    logits, classes = fitting.cross_validate(fitting.Ridge(0.01), twins, ("a", "b"), 3)
    assert np.mean(logits.argmax(axis=1) == classes) < 0.7
    assert softmax(logits * fitting.sharpness(logits, classes)).max(axis=1).mean() < 0.7


def test_the_timbre_network_trains_and_is_served_as_exported(tmp_path):
    takes = {("guitar", "notes"): [plucked(220)], ("flute", "notes"): [blown(440)], ("noise", "made"): [noise(1)]}
    fit_timbre(TimbreNetwork(), Patches(takes, np.random.default_rng(0)), 2, tmp_path / timbre.NETWORK)
    logits, hidden = timbre.hear_timbre([plucked(220), noise(3)], tmp_path)
    assert logits.shape == (len(timbre.SOURCES),)
    assert np.isfinite(logits).all() and hidden.any()
