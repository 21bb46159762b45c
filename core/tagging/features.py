"""The classical features of sound, a row for each frame. Samples are mono at RATE_HZ.

The mel scale is librosa's, and a test holds it to that; librosa itself takes too long to start.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ

FRAME = 512
HOP = 256
BANDS = 40
CEPSTRA = 13
PRE_EMPHASIS = 0.97
LISTENING_LEVEL_DB = 100  # the sound pressure level that a full-scale sine stands for
_TINY = 1e-10


def pre_emphasized(samples: Floats) -> Floats:
    return np.append(samples[:1], samples[1:] - PRE_EMPHASIS * samples[:-1])


def framed(samples: Floats, size: int = FRAME, hop: int = HOP) -> Floats:
    """(frames, size). A sound shorter than one frame is padded to it."""
    return sliding_window_view(np.pad(samples, (0, max(size - len(samples), 0))), size)[::hop]


def windowed(frames: Floats) -> Floats:
    """Through a periodic Hann window."""
    return frames * np.hanning(frames.shape[1] + 1)[:-1].astype(np.float32)


def power_spectrum(frames: Floats) -> Floats:
    return np.square(np.abs(fft.rfft(windowed(frames))))


def short_time_energy(frames: Floats) -> Floats:
    return np.square(frames).mean(axis=1)


def zero_crossing_rate(frames: Floats) -> Floats:
    """Crossings a sample."""
    return np.diff(np.signbit(frames), axis=1).mean(axis=1)


def spectral_centroid_hz(power: Floats) -> Floats:
    magnitude = np.sqrt(power)
    return magnitude @ np.linspace(0, RATE_HZ / 2, power.shape[1]) / (magnitude.sum(axis=1) + _TINY)


def spectral_energy(power: Floats) -> Floats:
    return power.sum(axis=1)


def decibels(power: Floats) -> Floats:
    return 10 * np.log10(np.maximum(power, _TINY))


def mel_edges_hz(bands: int) -> Floats:
    """Slaney's scale: even steps up to 1 kHz, which is 15 mels, and even ratios above."""
    mels = np.linspace(0, 15 + 27 * np.log(RATE_HZ / 2000) / np.log(6.4), bands + 2)
    return np.where(mels < 15, mels * 1000 / 15, 1000 * 6.4 ** ((mels - 15) / 27))


@cache
def mel_filters(bands: int, bins: int) -> Floats:
    """(bins, bands): triangles of equal area."""
    edges_hz, hz = mel_edges_hz(bands), np.linspace(0, RATE_HZ / 2, bins)
    triangles = [np.interp(hz, edges, (0, 2 / np.ptp(edges), 0)) for edges in sliding_window_view(edges_hz, 3)]
    return np.array(triangles, np.float32).T


def mel_power(power: Floats, bands: int = BANDS) -> Floats:
    return power @ mel_filters(bands, power.shape[1])


def mfcc(power: Floats, count: int = CEPSTRA) -> Floats:
    return fft.dct(decibels(mel_power(power)), norm="ortho")[:, :count]


def with_deltas(values: Floats) -> Floats:
    """Beside their slopes over five frames, and the slopes of those."""

    def slope(rows: Floats) -> Floats:
        return sliding_window_view(np.pad(rows, ((2, 2), (0, 0)), "edge"), 5, axis=0) @ (np.arange(-2, 3) / 10)

    return np.hstack([values, first := slope(values), slope(first)])


def lpc(frames: Floats, order: int = CEPSTRA) -> Floats:
    """The weights that best predict a sample from those before it, by Levinson's recursion on all frames at once."""
    spectrum = fft.rfft(windowed(frames).astype(float), 2 * frames.shape[1])
    correlation = fft.irfft(np.square(np.abs(spectrum)))[:, : order + 1]
    error = correlation[:, 0] * (1 + 1e-7) + _TINY
    weights = np.zeros((len(frames), order))
    for n in range(order):
        reflection = (correlation[:, n + 1] - (weights[:, :n] * correlation[:, n:0:-1]).sum(axis=1)) / error
        weights[:, :n] -= reflection[:, None] * weights[:, :n][:, ::-1]
        weights[:, n] = reflection
        error = error * (1 - reflection**2)
    return weights


def lpcc(frames: Floats, order: int = CEPSTRA) -> Floats:
    """The cepstrum of the predictor's filter, from its first coefficient."""
    weights = lpc(frames, order)
    cepstrum = weights.copy()
    for n in range(1, order):
        cepstrum[:, n] += (cepstrum[:, :n] * weights[:, :n][:, ::-1]) @ (np.arange(1, n + 1) / (n + 1))
    return cepstrum


def phon(level_db: Floats, hz: Floats) -> Floats:
    """The level of a 1 kHz tone that sounds as loud; 0 below hearing.

    The contours follow Terhardt's threshold of hearing at 0 phon, and flatten evenly to a fifth of its shape at 100.
    """

    def threshold_db(khz: Floats | float) -> Floats:
        return 3.64 * khz**-0.8 - 6.5 * np.exp(-0.6 * (khz - 3.3) ** 2) + 1e-3 * khz**4

    handicap_db = threshold_db(hz / 1000) - threshold_db(1.0)
    return np.maximum((level_db - handicap_db) / (1 - 0.008 * handicap_db), 0)


def mel_phon(power: Floats) -> Floats:
    """Each mel band's loudness level."""
    filters = mel_filters(BANDS, power.shape[1])
    full_scale = 3 / 32 * (2 * (power.shape[1] - 1)) ** 2  # a sine's power through the window
    level_db = decibels(power @ (filters / filters.max(axis=0)) / full_scale) + LISTENING_LEVEL_DB
    return phon(level_db, mel_edges_hz(BANDS)[1:-1])
