"""The `bayes` method: a Gaussian for each note and frequency band."""

from functools import cache
from pathlib import Path

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.transcription.decoder import SILENCE
from humdex.core.transcription.windows import prominence

WEIGHTS = Path(__file__).with_name("bayes.npz")
_TEMPERATURE = 8.0  # neighbouring bands say much the same, which the model takes for independent witnesses


@cache
def _gaussians() -> tuple[Floats, Floats]:
    """Means and variances: a row for each note, then one for each kind of noise."""
    with np.load(WEIGHTS) as arrays:
        return arrays["mean"], arrays["variance"]


def classify(spectrum: Floats) -> Floats:
    mean, variance = _gaussians()
    x = prominence(spectrum)
    misfit = x**2 @ (1 / variance).T - 2 * x @ (mean / variance).T + (mean**2 / variance + np.log(variance)).sum(axis=1)
    return np.column_stack([misfit[:, :SILENCE], misfit[:, SILENCE:].min(axis=1)]) / (-2 * _TEMPERATURE)
