"""Batches of patches, as another player, room and microphone would give them.

Transposition and echo need the waveform, so a few versions of each take are made ahead. Colour and noise are drawn
afresh for every patch, on its spectrogram.
"""

import numpy as np
import torch
from scipy import fft
from scipy.signal import fftconvolve
from torch import Tensor
from torch.nn import functional

from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ
from humdex.core.tagging.excerpts import SILENT_PEAK
from humdex.core.tagging.timbre import BANDS, PATCH_FRAMES, SOURCES, spectrogram
from humdex.training.tagging.takes import Takes

# For each collection: its share of a label's patches, versions of a take, and semitones of transposition either way.
_COLLECTIONS = {
    "notes": (1.1, 6, 1.0),
    "joined": (0.2, 3, 1.0),
    "banks": (0.9, 3, 1.5),
    "songs": (0.5, 1, 0.0),
    "summed": (0.06, 1, 0.0),
    "recorded": (2.0, 3, 3.5),
    "made": (0.5, 1, 0.0),
}
_EMPHASIS = {"ensemble": 10.0, "piano": 1.5}
_LEAD_FRAMES = 8


class Patches:
    def __init__(self, takes: Takes, rng: np.random.Generator) -> None:
        self.rng = rng
        pieces, starts, labels, chances, frames = [], [], [], [], 0
        for (label, collection), group in takes.items():
            share, versions, semitones = _COLLECTIONS[collection]
            weights = []
            for take in (take for take in group if np.abs(take).max(initial=0) > SILENT_PEAK):
                for version in range(versions):
                    power = spectrogram(_varied(take, semitones, rng) if version else take)
                    power = np.pad(power / power.max(), ((_LEAD_FRAMES, PATCH_FRAMES // 4), (0, 0)))
                    energies = np.convolve(power.sum(axis=1), np.ones(PATCH_FRAMES), "valid")
                    heard = np.flatnonzero(energies > 0.02 * energies.max())
                    weights.append((weight := energies[heard] ** 0.25) / weight.sum())
                    starts.append(frames + heard)
                    pieces.append(torch.from_numpy(power).bfloat16())
                    frames += len(power)
            chances.append(np.concatenate(weights) / len(weights) * share * _EMPHASIS.get(label, 1))
            labels.append(np.full(len(chances[-1]), SOURCES.index(label)))
        self.power, self.starts, self.labels = torch.cat(pieces), np.concatenate(starts), np.concatenate(labels)
        self.cumulative = np.concatenate(chances).cumsum()
        self.noises = np.flatnonzero(self.labels == SOURCES.index("noise"))

    def batch(self, size: int) -> tuple[Tensor, Tensor]:
        places = np.searchsorted(self.cumulative, self.rng.random(size) * self.cumulative[-1])
        power, noise = self._cut(places), self._cut(self.rng.choice(self.noises, size))
        altered = _sometimes(size, 0.65)
        ratio = power.sum((1, 2), keepdim=True) / noise.sum((1, 2), keepdim=True)
        power += noise * (ratio * 10 ** _between(size, -5.5, -1) * _sometimes(size, 0.6) * altered)
        return power * 10 ** (_colour_db(size) * altered / 10), torch.from_numpy(self.labels[places])

    def _cut(self, places: np.ndarray) -> Tensor:
        return self.power[torch.from_numpy(self.starts[places, None] + np.arange(PATCH_FRAMES))].float()


def _varied(samples: Floats, semitones: float, rng: np.random.Generator) -> Floats:
    size = fft.next_fast_len(len(samples), real=True)
    length = fft.next_fast_len(round(size * 2 ** (rng.uniform(-semitones, semitones) / 12)))
    varied = fft.irfft(fft.rfft(samples, size), length)
    return in_a_room(varied, rng) if rng.random() < 0.5 else varied


def in_a_room(samples: Floats, rng: np.random.Generator) -> Floats:
    decay_s = rng.uniform(0.2, 1.4)
    time_s = np.arange(int(0.8 * decay_s * RATE_HZ)) / RATE_HZ
    response = rng.standard_normal(len(time_s)) * 1000 ** (-time_s / decay_s) * (time_s > 0.004)
    response *= 10 ** (rng.uniform(-14, 4) / 20) / np.linalg.norm(response)
    response[0] = 1
    return fftconvolve(samples, response.astype(np.float32))[: len(samples) + RATE_HZ // 4]


def _colour_db(size: int) -> Tensor:
    """A wavy response, sometimes without its lowest or highest bands."""
    band = torch.arange(BANDS)
    wavy = functional.interpolate(torch.randn(size, 1, 10), BANDS, mode="linear") * _between(size, 0, 5)
    tilt = torch.randn(size, 1, 1) * 8 * band / BANDS
    lows = (_between(size, 2, 18) - band).relu() * _between(size, 1, 3) * _sometimes(size, 0.25)
    highs = (band - _between(size, 112, BANDS)).relu() * _between(size, 1, 12) * _sometimes(size, 0.3)
    return wavy + tilt - lows - highs.clamp(max=70)


def _between(size: int, low: float, high: float) -> Tensor:
    return torch.empty(size, 1, 1).uniform_(low, high)


def _sometimes(size: int, chance: float) -> Tensor:
    return torch.rand(size, 1, 1) < chance
