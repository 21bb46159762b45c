"""A deep belief network: restricted Boltzmann machines pretrained in turn, then fine-tuned under a softmax."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.tagging.classifier import Layer, sigmoid, softmax


@dataclass(frozen=True)
class Recipe:
    """The defaults are the published ones."""

    hidden: tuple[int, ...] = (117, 78, 39)
    batch: int = 50
    pretraining_epochs: int = 10
    pretraining_rate: float = 0.001
    epochs: int = 100
    rate: float = 0.1
    dropout: float = 0.0  # of the inputs, while fine-tuning
    annealed: bool = False  # whether the rate falls evenly to 0
    least_steps: int = 0  # a small set gets more epochs


PUBLISHED = Recipe()
IMPROVED = Recipe(hidden=(256, 128), epochs=25, rate=0.5, dropout=0.1, annealed=True, least_steps=2000)


def pretrain(rows: Floats, recipe: Recipe, rng: np.random.Generator) -> list[Layer]:
    """One step of contrastive divergence a batch. `rows` are standardized, so the first visible units are Gaussian."""
    layers: list[Layer] = []
    for width in recipe.hidden:
        bound = (4 if layers else 1) * np.sqrt(6 / (rows.shape[1] + width))
        weights = rng.uniform(-bound, bound, (rows.shape[1], width)).astype(np.float32)
        biases, visible_biases = np.zeros(width, np.float32), np.zeros(rows.shape[1], np.float32)
        for batch in _batches(len(rows), recipe.batch, recipe.pretraining_epochs, rng):
            seen = rows[batch]
            hidden = sigmoid(seen @ weights + biases)
            dreamt = (rng.random(hidden.shape, np.float32) < hidden).astype(np.float32) @ weights.T + visible_biases
            dreamt = sigmoid(dreamt) if layers else dreamt
            hidden_again = sigmoid(dreamt @ weights + biases)
            rate = recipe.pretraining_rate / len(batch)
            weights += rate * (seen.T @ hidden - dreamt.T @ hidden_again)
            biases += rate * (hidden - hidden_again).sum(axis=0)
            visible_biases += rate * (seen - dreamt).sum(axis=0)
        layers.append((weights, biases))
        rows = sigmoid(rows @ weights + biases)
    return layers


def fine_tune(stack: list[Layer], rows: Floats, truth: Floats, recipe: Recipe, rng: np.random.Generator) -> list[Layer]:
    """A copy of the stack under a softmax, after gradient descent on the cross-entropy. `truth` is one-hot."""
    top = np.zeros((recipe.hidden[-1], truth.shape[1]), np.float32), np.zeros(truth.shape[1], np.float32)
    layers = [(weights.copy(), biases.copy()) for weights, biases in [*stack, top]]
    epochs = max(recipe.epochs, recipe.least_steps * recipe.batch // max(len(rows), recipe.batch))
    batches = list(_batches(len(rows), recipe.batch, epochs, rng))
    for step, batch in enumerate(batches):
        inputs = [rows[batch]]
        if recipe.dropout:
            inputs[0] *= (rng.random(inputs[0].shape, np.float32) > recipe.dropout) / np.float32(1 - recipe.dropout)
        for weights, biases in layers[:-1]:
            inputs.append(sigmoid(inputs[-1] @ weights + biases))
        rate = recipe.rate * (1 - recipe.annealed * step / len(batches)) / len(batch)
        error = rate * (softmax(inputs[-1] @ layers[-1][0] + layers[-1][1]) - truth[batch])
        for (weights, biases), below in zip(layers[::-1], inputs[::-1], strict=True):
            change = below.T @ error
            biases -= error.sum(axis=0)
            if below is not inputs[0]:
                error = error @ weights.T * below * (1 - below)
            weights -= change
    return layers


def _batches(count: int, size: int, epochs: int, rng: np.random.Generator) -> Iterator[Ints]:
    for _ in range(epochs):
        yield from np.split(rng.permutation(count), range(size, count, size))
