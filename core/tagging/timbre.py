"""The network that tells what is sounding: which solo instrument, or an ensemble, speech or noise."""

from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view

from humdex.core.arrays import Floats
from humdex.core.onnx import open_network
from humdex.core.tagging.features import framed, mel_power, power_spectrum
from humdex.core.tagging.tags import INSTRUMENTS

NETWORK = "timbre.onnx"
SOURCES = (*INSTRUMENTS, "ensemble", "speech", "noise")
BANDS = 160
FRAME, HOP = 1024, 320
PATCH_FRAMES = 48  # about a second
_FLOOR = 1e-20
_FAINT_SHARE = 0.01  # of the loudest patch's energy


def spectrogram(samples: Floats) -> Floats:
    """Mel power, (frames, BANDS). Silence is added to a sound shorter than a patch."""
    missing = max(PATCH_FRAMES * HOP - len(samples), 0)
    return mel_power(power_spectrum(framed(np.pad(samples, (FRAME // 2, FRAME // 2 + missing)), FRAME, HOP)), BANDS)


def patches(excerpts: list[Floats]) -> tuple[Floats, Floats]:
    """Half-overlapping patches, (patches, frames, BANDS), and each one's share of the verdict, by its loudness."""
    views = (sliding_window_view(spectrogram(excerpt), PATCH_FRAMES, axis=0) for excerpt in excerpts)
    found = np.concatenate([view[:: PATCH_FRAMES // 2].transpose(0, 2, 1) for view in views])
    found += _FLOOR  # the network divides by a patch's peak, and a last click may fall outside every patch
    energies = found.sum(axis=(1, 2))
    heard = energies >= _FAINT_SHARE * energies.max()
    shares = energies[heard] ** 0.25
    return found[heard], shares / shares.sum()


def hear_timbre(excerpts: list[Floats], folder: Path) -> tuple[Floats, Floats]:
    """The logits of SOURCES, and the network's last hidden layer."""
    power, shares = patches(excerpts)
    logits, hidden = _network(folder).run(None, {"power": power})
    return shares @ logits, shares @ hidden


@cache
def _network(folder: Path) -> onnxruntime.InferenceSession:
    return open_network(folder / NETWORK)
