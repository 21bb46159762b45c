"""What `peaks`, `bayes` and `svm` have in common: each judges one window's spectrum at a time."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.transcription.decoder import SILENCE, Evidence
from humdex.core.transcription.frames import band_power, chunks, loudest_near

# From spectra (frames, BANDS) to logits (frames, NOTES and SILENCE).
Classifier = Callable[[Floats], Floats]

_QUIET = 10 ** (-36 / 10)  # of the loudest nearby power
_QUIET_REACH_FRAMES = 96
_MOST_COST = 4.0  # no single window is trusted further
_START_COST = 20.0
_FLOOR_REACH_BANDS = 9
_FLOOR_MARGIN = 1.1  # about 7 dB, which most of the ripples in noise do not reach


def spectra(power: Floats) -> Floats:
    """The fourth root of each band's magnitude, against the strongest in its window."""
    return (power / (power.max(axis=1, keepdims=True) + np.float32(1e-16))) ** np.float32(1 / 8)


def prominence(spectrum: Floats) -> Floats:
    """How far each band stands above those around it, which takes away the timbre's slope and steady noise."""
    width = 2 * _FLOOR_REACH_BANDS + 1
    running = np.pad(spectrum, ((0, 0), (_FLOOR_REACH_BANDS + 1, _FLOOR_REACH_BANDS)), "edge").cumsum(axis=1)
    return np.maximum(spectrum - (running[:, width:] - running[:, :-width]) * (_FLOOR_MARGIN / width), 0)


def evidence(classify: Classifier, blocks: Iterable[Floats], tuning_cents: int) -> Iterator[Evidence]:
    for samples, kept in chunks(blocks):
        power = band_power(samples, tuning_cents)
        peak = power.max(axis=1)
        quiet = (peak < _QUIET * loudest_near(peak, _QUIET_REACH_FRAMES))[kept]
        logits = classify(spectra(power[kept])).astype(np.float32)
        logits[quiet] = 2 * _MOST_COST * (np.arange(SILENCE + 1) == SILENCE)
        logits -= logits.max(axis=1, keepdims=True)
        cost = np.log(np.exp(logits).sum(axis=1, keepdims=True)) - np.maximum(logits, -_MOST_COST)
        yield Evidence.without_onsets(cost, _START_COST)
