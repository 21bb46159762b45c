"""What describes a piece's style: musicnn's view of it, its rhythm and its harmony."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnxruntime
from scipy import fft
from scipy.ndimage import uniform_filter1d

from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.units import hz_to_midi
from humdex.core.onnx import open_network
from humdex.core.tagging.excerpts import EXCERPT_SAMPLES
from humdex.core.tagging.features import framed, mel_power, power_spectrum
from humdex.core.tagging.harmony import harmony

NETWORK = "style.onnx"
BANDS = 96
FRAMES = 187
_REGISTERS = (0, 6, 30, 64, 96)  # in bands: kick drum, bass and chords, voice, cymbals
_RATES = (2, 5, 8, 12, 17, 24, 34, 48, 70, 110)  # of loudness changes, in steps of 0.16 Hz
_BEAT_FRAMES = slice(12, 70)
_LONG_FRAME = 4096
_OCTAVES = (14, 64, 128, 256, 512, 1024)  # in its bins, 55 Hz to 4 kHz
_PITCHED = np.arange(14, 540)
_MIDI = hz_to_midi(_PITCHED * RATE_HZ / _LONG_FRAME)
_FINE = _PITCHED >= 74  # bins narrow enough to tell the tuning


def spectrograms(excerpts: list[Floats]) -> Floats:
    """(excerpts, FRAMES, BANDS), on musicnn's scale. A short excerpt is repeated."""
    frames = (framed(np.resize(excerpt, EXCERPT_SAMPLES)) for excerpt in excerpts)
    return np.log10(1 + 1e4 * np.array([mel_power(power_spectrum(each), BANDS) for each in frames]))


def hear_style(excerpts: list[Floats], folder: Path) -> list[Floats]:
    """musicnn's pooled channels, hidden layer and tags; then rhythm; then pitch."""
    mel = spectrograms(excerpts)
    # One at a time, so that the feature maps stay in the processor's cache.
    outputs = zip(*(_network(folder).run(None, {"mel": each[None]}) for each in mel), strict=True)
    return [*(np.concatenate(output).mean(axis=0) for output in outputs), _rhythm(mel), _pitch(excerpts)]


@cache
def _network(folder: Path) -> onnxruntime.InferenceSession:
    return open_network(folder / NETWORK)


def _rhythm(mel: Floats) -> Floats:
    """For each register: how strong its onsets are, how fast they come, and how regular they are."""
    rises = np.maximum(mel[:, 2:] - mel[:, :-2], 0)
    onsets = np.stack([rises[..., low:high].mean(axis=2) for low, high in pairwise(_REGISTERS)], axis=1)
    changes = (onsets - onsets.mean(axis=2, keepdims=True)) * np.hanning(onsets.shape[2])
    spectrum = np.square(np.abs(fft.rfft(changes, 384)))
    correlation = fft.irfft(spectrum)
    pulse = correlation[..., _BEAT_FRAMES].max(axis=2) / (correlation[..., 0] + 1e-9)
    rates = np.add.reduceat(spectrum.mean(axis=0), _RATES, axis=1)
    return np.concatenate([np.log(onsets.mean(axis=(0, 2)) + 1e-3), np.log(rates + 1e-3).ravel(), pulse.mean(axis=0)])


def _pitch(excerpts: list[Floats]) -> Floats:
    """How far partials stand out in each octave and how long they hold, how well in tune they are, and the harmony."""
    frames = [framed(np.resize(excerpt, EXCERPT_SAMPLES), _LONG_FRAME, _LONG_FRAME // 2) for excerpt in excerpts]
    magnitude = np.sqrt(power_spectrum(np.concatenate(frames))[:, : _OCTAVES[-1]])
    level = np.log(magnitude + 0.03)
    relief = level - uniform_filter1d(level, 25, axis=1)
    octaves = [relief[:, low:high] for low, high in pairwise(_OCTAVES)]
    contrast = [np.abs(octave).mean() for octave in octaves]
    holding = [(octave[1:] * octave[:-1]).mean() / (np.square(octave).mean() + 1e-9) for octave in octaves]
    peaks = np.maximum(relief[:, _PITCHED] - 0.3, 0) * np.cbrt(magnitude[:, _PITCHED])
    fine = peaks.sum(axis=0) * _FINE
    tuning = fine @ np.exp(2j * np.pi * _MIDI) / (fine.sum() + 1e-9)
    distance = np.abs((_MIDI[:, None] - np.angle(tuning) / (2 * np.pi) - np.arange(12) + 6) % 12 - 6)
    chroma = peaks @ (np.maximum(1 - distance / 0.7, 0) * np.minimum(60 / _PITCHED, 1)[:, None] ** 0.7)
    summary, _ = harmony(np.abs(uniform_filter1d(chroma, 4, axis=0)))
    return np.concatenate([contrast, holding, [abs(tuning)], summary])
