"""Fitting a classifier to labelled pieces, and calibrating it on pieces that it did not learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.model_selection import StratifiedGroupKFold

from humdex.core.arrays import Floats, Ints
from humdex.core.tagging.classifier import Classifier, Layer
from humdex.training.tagging.belief import Recipe, fine_tune, pretrain


@dataclass(frozen=True, eq=False)
class Example:
    blocks: list[Floats]  # as in `Sound`'s BLOCKS
    label: str = ""  # empty when unknown
    group: str = ""  # examples that share one stay on one side of every split
    weight: float = 1.0  # those under 1 are learned from, but never scored

    @property
    def rows(self) -> Floats:
        return np.atleast_2d(np.hstack(self.blocks))


Learner = Callable[[list[Example], Sequence[str]], list[Layer]]  # takes the labels in order


@dataclass(frozen=True)
class Ridge:
    """Least squares on balanced classes. Each block of features has the same say, however wide it is."""

    penalty: float
    says: Sequence[float] = ()  # for each block, where they should differ

    def __call__(self, examples: list[Example], labels: Sequence[str]) -> list[Layer]:
        mean, scale = block_scaling(examples, self.says)
        known = [example for example in examples if example.label]
        rows = (np.concatenate([example.rows for example in known]) - mean) * scale
        truth = np.array([example.label for example in known])[:, None] == np.array(labels)
        weights = np.array([example.weight for example in known])
        weights *= weights.sum() / len(labels) / (truth @ (weights @ truth))
        centre, roots = weights @ rows / weights.sum(), np.sqrt(weights)[:, None]
        rows = (rows - centre) * roots
        gram = rows.T @ rows + self.penalty * np.eye(rows.shape[1])
        solved = np.linalg.solve(gram, rows.T @ (truth * roots))
        return [_unscaled((solved, -centre @ solved), mean, scale)]


@dataclass(frozen=True)
class Belief:
    """A deep belief network, pretrained on every example and fine-tuned on those with a label."""

    recipe: Recipe = field(default_factory=Recipe)

    def __call__(self, examples: list[Example], labels: Sequence[str]) -> list[Layer]:
        rng = np.random.default_rng(0)
        rows = np.concatenate([example.rows for example in examples], dtype=np.float32)
        mean, scale = rows.mean(axis=0), 1 / (rows.std(axis=0) + 1e-3)
        rows = (rows - mean) * scale
        numbers = [labels.index(example.label) if example.label else -1 for example in examples]
        classes = np.repeat(numbers, [len(example.rows) for example in examples])
        stack, known = pretrain(rows, self.recipe, rng), classes >= 0
        first, *others = fine_tune(stack, rows[known], np.eye(len(labels), dtype="f")[classes[known]], self.recipe, rng)
        return [_unscaled(first, mean, scale), *others]


def block_scaling(examples: list[Example], says: Sequence[float] = ()) -> tuple[Floats, Floats]:
    """The mean and the scale that bring a row to about unit length. Values that hardly vary are not blown up."""
    blocks = [np.array(block, float) for block in zip(*(example.blocks for example in examples), strict=True)]
    scales = []
    for block, say in zip(blocks, says or np.ones(len(blocks)), strict=True):
        spread = block.std(axis=0)
        scales.append(say / (spread + 0.1 * np.median(spread) + 1e-6) / np.sqrt(len(spread) * len(blocks)))
    return np.hstack(blocks).mean(axis=0), np.concatenate(scales)


def _unscaled(layer: Layer, mean: Floats, scale: Floats) -> Layer:
    weights = layer[0] * scale[:, None]
    return weights, layer[1] - mean @ weights


def cross_validate(learner: Learner, examples: list[Example], labels: Sequence[str], folds: int) -> tuple[Floats, Ints]:
    """The logits of each scored example from a model that met none of its group, and its true class."""
    scored = [example for example in examples if example.label and example.weight == 1]
    classes = np.array([labels.index(example.label) for example in scored])
    groups = np.array([example.group for example in scored])
    logits = np.empty((len(scored), len(labels)))
    for _, held in StratifiedGroupKFold(folds, shuffle=True, random_state=0).split(classes, classes, groups):
        unseen = set(groups[held])
        model = Classifier("", "", (), learner([each for each in examples if each.group not in unseen], labels))
        logits[held] = np.reshape([model.logits(scored[place].rows) for place in held], (-1, len(labels)))
    return logits, classes


def sharpness(logits: Floats, classes: Ints) -> float:
    """The factor that makes logits calibrated. As in Platt's method, a few right answers do not prove certainty."""
    doubt = 2 / (len(classes) + 2)
    truth = np.eye(logits.shape[1])[classes] * (1 - doubt) + doubt / logits.shape[1]
    best = minimize_scalar(lambda power: -(truth * log_softmax(logits * 2**power, axis=1)).sum(), bounds=(-6, 6))
    return float(2**best.x)


def fit_classifier(
    kind: str, features: str, learner: Learner, examples: list[Example], folds: int = 5
) -> tuple[Classifier, Ints]:
    """Also gives the cross-validation's confusion matrix, with a row for each true label."""
    labels = tuple(sorted({example.label for example in examples} - {""}))
    logits, classes = cross_validate(learner, examples, labels, folds)
    factor = sharpness(logits, classes)
    *hidden, (weights, biases) = learner(examples, labels)
    confusion = np.bincount(classes * len(labels) + logits.argmax(axis=1), minlength=len(labels) ** 2)
    model = Classifier(kind, features, labels, [*hidden, (weights * factor, biases * factor)])
    return model, confusion.reshape(len(labels), -1)
