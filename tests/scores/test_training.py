import numpy as np
import pytest

from humdex.core.onnx import open_network
from humdex.core.scores.part import Part
from humdex.core.scores.tracing import note_features
from humdex.training.scores.arrangements import arrangement_files, read_arrangement
from tests.scores.builders import CHORUS, VERSE, chords, in_turn, meta, midi, played, tempo


def test_training_writes_a_network_that_the_tracer_can_run(tmp_path):
    pytest.importorskip("torch")
    from humdex.training.scores.train import train_tracer

    (folder := tmp_path / "scores" / "pop909").mkdir(parents=True)
    melody, piano = (
        meta(3, b"MELODY") + played(in_turn((VERSE + CHORUS) * 6)),
        meta(3, b"PIANO") + played(chords(48), 1),
    )
    (folder / "1.mid").write_bytes(midi(tempo(0.5), melody, piano))
    (path,) = train_tracer(tmp_path, tmp_path / "out", steps=20)

    song = read_arrangement(folder / "1.mid")
    whole = Part.merged(list(song.parts.values()))
    order, features = note_features(whole)
    probability = open_network(path).run(None, {"notes": features[None]})[0][0]
    assert np.mean((probability > 0.5) == np.isin(whole.midi, VERSE + CHORUS)[order]) > 0.8


def test_no_arrangement_is_in_both_splits(data):
    train, valid = (set(arrangement_files(data, split)) for split in ("train", "valid"))
    assert (len(train), len(valid), train & valid) == (114, 38, set())
