"""The `svm` method: one support vector machine, asked of each note whether the spectrum at its harmonics fits it.

Sharing the machine among the notes lets a pitch that an instrument never played in training be recognized.
A linear machine first picks the few notes worth asking about.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.transcription.decoder import SILENCE
from humdex.core.transcription.frames import HARMONIC_STACK, NOTES

WEIGHTS = Path(__file__).with_name("svm.npz")
CANDIDATES = 6
_SILENCE_MARGIN = -1.8
_UNASKED_MARGIN = -3.0
_SHARPNESS = 4.0


@dataclass(frozen=True, eq=False)
class Machine:
    linear: Floats
    support: Floats
    dual: Floats
    bias: Floats
    gamma: Floats

    def margin(self, stacks: Floats) -> Floats:
        kernel = stacks @ (2 * self.gamma * self.support.T)
        kernel -= self.gamma * (self.support**2).sum(axis=1)
        kernel -= self.gamma * (stacks**2).sum(axis=1, keepdims=True)
        return np.exp(kernel, out=kernel) @ self.dual + self.bias


@cache
def _machine() -> Machine:
    with np.load(WEIGHTS) as arrays:
        return Machine(**{name: values.astype(np.float32) for name, values in arrays.items()})


def note_stacks(spectrum: Floats) -> Floats:
    """Shape (frames, NOTES, features): each note's harmonic stack and its height."""
    height = np.broadcast_to(np.linspace(0, 2, len(NOTES), dtype=np.float32)[:, None], (len(spectrum), len(NOTES), 1))
    return np.concatenate([spectrum[:, HARMONIC_STACK], height], axis=2)


def shortlist(stacks: Floats, linear: Floats) -> Ints:
    """Shape (frames, CANDIDATES)."""
    return np.argpartition(stacks @ linear, -CANDIDATES, axis=1)[:, -CANDIDATES:]


def classify(spectrum: Floats) -> Floats:
    machine, stacks = _machine(), note_stacks(spectrum)
    margins = np.full((len(spectrum), SILENCE + 1), _UNASKED_MARGIN, np.float32)
    margins[:, SILENCE] = _SILENCE_MARGIN
    frames = np.arange(len(spectrum))
    for notes in shortlist(stacks, machine.linear).T:
        margins[frames, notes] = machine.margin(stacks[frames, notes])
    return _SHARPNESS * margins
