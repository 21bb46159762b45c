"""A stack of sigmoid layers under a softmax, kept as arrays. With no hidden layer it is a linear model."""

import zipfile
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.errors import HumdexError
from humdex.core.tagging.tags import TAGGER_VERSION

WEIGHTS = Path(__file__).with_name("weights")
Layer = tuple[Floats, Floats]  # weights and biases


@dataclass(frozen=True, eq=False)
class Classifier:
    kind: str  # of tag: genre, instrument or emotion
    features: str  # the name of what it takes
    labels: tuple[str, ...]
    layers: list[Layer]

    def logits(self, rows: Floats) -> Floats:
        """Of one piece, from a row or more of its features."""
        for weights, biases in self.layers[:-1]:
            rows = sigmoid(rows @ weights + biases)
        weights, biases = self.layers[-1]
        return rows.mean(axis=0) @ weights + biases

    def probabilities(self, rows: Floats) -> Floats:
        return softmax(self.logits(rows))

    def save(self, path: Path) -> None:
        arrays = [array.astype(np.float32) for layer in self.layers for array in layer]
        with path.open("wb") as file:  # numpy would add a suffix to a name
            np.savez(file, *arrays, version=TAGGER_VERSION, kind=self.kind, features=self.features, labels=self.labels)

    @classmethod
    def load(cls, path: Path) -> Classifier:
        try:
            with path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as file:
                version, labels = int(file["version"]), tuple(map(str, file["labels"]))
                arrays = [file[f"arr_{place}"].astype(np.float32) for place in range(len(file.files) - 4)]
                layers = list(zip(arrays[::2], arrays[1::2], strict=True))
                model = cls(str(file["kind"]), str(file["features"]), labels, layers)
            model._check()
        except OSError as error:
            raise HumdexError("bad_model", f"The model {path} cannot be read: {error.strerror}.") from error
        except (ValueError, TypeError, LookupError, zipfile.BadZipFile) as error:
            raise HumdexError("bad_model", f"{path} is not a model from `humdex train classifier`.") from error
        if version != TAGGER_VERSION:
            raise HumdexError("bad_model", f"{path} was made by another version of humdex. Train it again.")
        return model

    def _check(self) -> None:
        widths = [len(weights) for weights, _ in self.layers] + [len(self.labels)]
        shapes = [(weights.shape, biases.shape) for weights, biases in self.layers]
        if not shapes or shapes != [(pair, pair[1:]) for pair in pairwise(widths)]:
            raise ValueError("its layers do not fit together")


@cache
def shipped(name: str, folder: Path = WEIGHTS) -> Classifier:
    return Classifier.load(folder / f"{name}.npz")


# scipy.special has these two, but importing it would slow the start of every process that indexes scores.
def sigmoid(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
