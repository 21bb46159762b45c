import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st

from humdex.cli import classify as command
from humdex.core.errors import HumdexError
from humdex.core.scores.part import Part
from humdex.core.scores.read import read_score
from humdex.core.scores.tune import Tune
from humdex.core.tagging import circle
from humdex.core.tagging.classifier import WEIGHTS, shipped
from humdex.core.tagging.classify import MODELS, classify, open_model
from humdex.core.tagging.listener import Listener
from humdex.core.tagging.score import tag_score
from humdex.core.tagging.tags import GENRES, INSTRUMENTS, KINDS, SOUND_DIMENSIONS, SURE, Labels, Tags
from humdex.training.transcription.datasets import index
from tests.audio.files import encoded
from tests.tagging.sounds import MAJOR, MINOR, noise, plucked, score


def tags_of(samples):
    listener = Listener()
    listener.hear(samples)
    return listener.tags()


def check_sound(labels):
    for ranked in filter(None, (labels.genre, labels.instrument, labels.emotion)):
        chances = [tag.probability for tag in ranked]
        assert chances == sorted(chances, reverse=True)
        assert sum(chances) == pytest.approx(1, abs=1e-3)
    assert abs(labels.valence) <= 1 and abs(labels.arousal) <= 1


def test_the_circle_joins_neighbours_and_keeps_each_emotion_in_its_quadrant():
    assert [circle.steps_apart("happy", other) for other in circle.EMOTIONS] == [0, 1, 2, 2, 1]
    assert [circle.quadrant(*place) for place in circle.PLACES] == ["Q1", "Q2", "Q3", "Q4", "Q4"]
    assert circle.valence_and_arousal(np.array([0.5, 0.1, 0.2, 0.1, 0.1])) == pytest.approx([0.4, 0.2])


def test_the_shipped_models_have_the_labels_in_order_and_are_small():
    assert shipped("genre").labels == shipped("dbn_genre").labels == GENRES
    assert shipped("dbn_instrument").labels == INSTRUMENTS
    assert shipped("emotion").labels == shipped("score_played").labels == circle.QUADRANTS
    assert shipped("tenderness").labels == ("calm", "tender")
    sizes = [path.stat().st_size for path in WEIGHTS.iterdir()]
    assert max(sizes) < 5e6 and sum(sizes) < 8e6


@settings(max_examples=15)
@given(st.integers(1, 70_000), st.sampled_from(["click", "constant", "square", "noise"]), st.sampled_from([1e-2, 1e6]))
@example(20_000, "click", 1e-2)
def test_any_audible_sound_gets_sound_probabilities(length, shape, gain):
    place = np.arange(length)
    shapes = {"click": place == length - 1, "constant": place >= 0, "square": place % 40 < 20}
    tags = tags_of(gain * shapes.get(shape, noise(length / 16_000) + 0.2).astype(np.float32))
    check_sound(tags)
    assert [len(getattr(tags, kind)) for kind in KINDS] == [len(GENRES), len(INSTRUMENTS), len(circle.EMOTIONS)]
    assert (len(tags.sound), np.linalg.norm(tags.sound)) == (SOUND_DIMENSIONS, pytest.approx(1))


@pytest.mark.parametrize("model", MODELS)
def test_silence_has_no_labels_and_noise_no_sure_one(model):
    assert classify(encoded(noise(2) / 3000), model) == Labels()
    labels = classify(encoded(noise(5)), model)
    check_sound(labels)
    assert max(getattr(labels, kind)[0].probability for kind in KINDS) < 0.3


def test_a_quick_major_tune_is_livelier_and_more_pleasant_than_a_slow_minor_one():
    quick, slow = classify(score(MAJOR, 0.15)), classify(score(MINOR, 0.9))
    assert (quick.emotion[0].label, slow.emotion[0].label) == ("happy", "sad")
    assert quick.valence > 0 > slow.valence and quick.arousal > 0 > slow.arousal
    assert quick.genre == quick.instrument == []
    assert tag_score(read_score(score(MAJOR[:3], 0.5))[0]) == Tags()


@given(st.integers(6, 2000), st.sampled_from([0, 0.01, 0.2, 50]), st.sampled_from([2, 128]), st.integers(0, 99))
def test_any_score_gets_a_sound_emotion(count, step_s, velocities, seed):
    rng = np.random.default_rng(seed)
    onset_s = np.cumsum(step_s * rng.random(count))
    midi, velocity = rng.integers(0, 128, count).astype(np.int16), rng.integers(1, velocities, count).astype(np.int8)
    tags = tag_score(Tune((), parts=(Part(midi, onset_s, onset_s + rng.random(count), velocity),)))
    check_sound(tags)
    assert len(tags.emotion) == len(circle.EMOTIONS)


def test_the_command_answers_each_file_and_names_its_failures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    book = b"X:1\nK:C\nCDEFGABc\n\nX:2\nK:G\nGABcdefg\n"
    files = {"a.wav": encoded(plucked(220)), "b.wav": encoded(0 * noise(1)), "c.wav": b"no", "d.abc": book}
    for name, content in files.items():
        Path(name).write_bytes(content)
    result = CliRunner().invoke(command.command, [*files, "gone.wav", "--json"], catch_exceptions=False)
    note, quiet, *failed = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert list(note) == ["file", *KINDS, "valence", "arousal"]
    assert quiet == {"file": "b.wav", "genre": [], "instrument": [], "emotion": [], "valence": 0, "arousal": 0}
    assert [line["error"]["code"] for line in failed] == ["undecodable", "invalid", "unreadable"]
    assert "b.wav: nothing to judge by" in CliRunner().invoke(command.command, ["a.wav", "b.wav"]).stdout


def test_a_file_that_is_no_model_is_refused(tmp_path):
    genre = shipped("genre")
    (tmp_path / "text").write_text("hello")
    (tmp_path / "cut").write_bytes((WEIGHTS / "genre.npz").read_bytes()[:2000])
    np.savez(tmp_path / "pickled.npz", version=np.array([object()]))
    replace(genre, labels=("one", "two")).save(tmp_path / "misfit")
    replace(genre, features="unknown").save(tmp_path / "features")
    for path in [*tmp_path.iterdir(), tmp_path / "gone", tmp_path]:
        with pytest.raises(HumdexError) as caught:
            open_model(path)
        assert caught.value.code == "bad_model"


def test_real_songs_get_their_genre_and_no_solo_instrument(data):
    rows = index(data / "genre", split="valid")[::8]
    labels = [classify(data / "genre" / row["file"]) for row in rows]
    assert np.mean([each.genre[0].label == row["genre"] for each, row in zip(labels, rows, strict=True)]) >= 0.7
    assert sum(each.instrument[0].probability >= SURE for each in labels) <= 1


def test_real_hums_are_a_voice_without_a_genre(data):
    labels = [classify(data / "hums" / row["file"]) for row in index(data / "hums", split="valid")[::60]]
    assert {each.instrument[0].label for each in labels} == {"voice"}
    assert max(each.genre[0].probability for each in labels) < SURE
