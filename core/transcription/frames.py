"""The framing that every method shares: zero-padded Hamming windows, pooled into thirds of a semitone.

Frame `t` is centred on sample `t * HOP`. Bass notes, whose harmonics lie too close for the usual window, are
read from a second spectrum with a window twice as long.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from humdex.core.arrays import Floats, Ints
from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.units import midi_to_hz

HOP = 256
STEP_S = HOP / RATE_HZ
NOTES = np.arange(24, 24 + 86)  # from C1
BANDS_PER_SEMITONE = 3

_LOWEST_TREBLE_NOTE = 40
_BASS_DECIMATION = 8
_TAPS = np.arange(-4 * _BASS_DECIMATION, 4 * _BASS_DECIMATION + 1)
BASS_FILTER = (np.sinc(_TAPS / _BASS_DECIMATION) * np.hamming(len(_TAPS)) / _BASS_DECIMATION).astype(np.float32)
_CACHED_SAMPLES = 64 * 1280  # transformed at a time, to stay in the processor's cache
_CHUNK_FRAMES = 2048
_MARGIN_FRAMES = 160  # beyond what any frame's result depends on; even, as the network pairs frames


@dataclass(frozen=True)
class Analysis:
    rate_hz: int
    window: int
    padded: int
    lowest_midi: int
    bands: int
    first_band: int  # its place among all the BANDS

    def band_at(self, midi: Floats) -> Ints:
        band = np.rint((midi - self.lowest_midi) * BANDS_PER_SEMITONE).astype(np.int64)
        return np.where((band >= 0) & (band < self.bands), self.first_band + band, BANDS - 1)

    def measure(self, samples: Floats, tuning_cents: int, power: Floats) -> None:
        """Fills `power`, of shape (frames, bands)."""
        hop = HOP * self.rate_hz // RATE_HZ
        windows = sliding_window_view(np.pad(samples, (self.window // 2, self.window)), self.window)[::hop]
        taper, octaves = tables(self, tuning_cents)
        padded = np.zeros((_CACHED_SAMPLES // self.padded, self.padded), np.float32)
        for first in range(0, len(power), len(padded)):
            rows = power[first : first + len(padded)]
            np.einsum("ij,j->ij", windows[first : first + len(rows)], taper, out=padded[: len(rows), : self.window])
            spectra = np.abs(np.fft.rfft(padded[: len(rows)], norm="ortho"))
            spectra *= spectra
            np.concatenate([spectra[:, bins] @ weights for bins, weights in octaves], axis=1, out=rows)


TREBLE = Analysis(RATE_HZ, window=960, padded=1280, lowest_midi=27, bands=276, first_band=0)
BASS = Analysis(RATE_HZ // _BASS_DECIMATION, window=240, padded=320, lowest_midi=18, bands=192, first_band=TREBLE.bands)
BANDS = TREBLE.bands + BASS.bands + 1  # the last is always zero, and stands for all that is out of range


@cache
def tables(analysis: Analysis, tuning_cents: int) -> tuple[Floats, list[tuple[slice, Floats]]]:
    """The window, and triangular bands an octave at a time: as one matrix they would be nearly all zeros."""
    bin_hz = analysis.rate_hz / analysis.padded
    centre_hz = midi_to_hz(analysis.lowest_midi + np.arange(analysis.bands) / BANDS_PER_SEMITONE + tuning_cents / 100)
    width_hz = np.maximum(centre_hz * (2 ** (1 / 12 / BANDS_PER_SEMITONE) - 1), bin_hz)
    distance_hz = np.abs(np.arange(analysis.padded // 2 + 1)[:, None] * bin_hz - centre_hz)
    weights = np.maximum(1 - distance_hz / width_hz, 0).astype(np.float32)
    octaves = []
    for octave in np.array_split(weights, analysis.bands // (12 * BANDS_PER_SEMITONE), axis=1):
        used = np.flatnonzero(octave.any(axis=1))
        bins = slice(used[0], used[-1] + 1)
        octaves.append((bins, octave[bins].copy()))
    taper = np.hamming(analysis.window)
    return (taper * (2 * analysis.padded**0.5 / taper.sum())).astype(np.float32), octaves


def frame_count(samples: Floats) -> int:
    return -(-len(samples) // HOP)


def band_power(samples: Floats, tuning_cents: int = 0) -> Floats:
    """Shape (frames, BANDS), with the bands moved to the given tuning. A full-scale sine gives about 1."""
    power = np.zeros((frame_count(samples), BANDS), np.float32)
    TREBLE.measure(samples, tuning_cents, power[:, : TREBLE.bands])
    BASS.measure(_decimated(samples), tuning_cents, power[:, TREBLE.bands : -1])
    return power


def _decimated(samples: Floats) -> Floats:
    windows = sliding_window_view(np.pad(samples, _TAPS[-1]), len(_TAPS))[::_BASS_DECIMATION]
    return np.einsum("ij,j->i", windows, BASS_FILTER)


def _harmonic_stack() -> Ints:
    wide = 12 * np.log2([*range(1, 11), 1 / 3, 1 / 2, 3 / 2])[:, None] + np.array([-1, 0, 1]) / BANDS_PER_SEMITONE
    between = 12 * np.log2([2 / 3, 4 / 3, 2.5, 3.5, 4.5, 5.5, 7.5])
    midi = NOTES[:, None] + np.concatenate([wide.ravel(), between, [-1, 1]])
    return np.where(NOTES[:, None] < _LOWEST_TREBLE_NOTE, BASS.band_at(midi), TREBLE.band_at(midi))


# Each note's bands at its harmonics, between them and below them: what tells a note from its octave and fifth.
# A model that reads these learns one pattern for all 86 notes.
HARMONIC_STACK = _harmonic_stack()


def loudest_near(power: Floats, reach_frames: int) -> Floats:
    """For each frame, the largest of `power` within reach; never zero."""
    return sliding_window_view(np.pad(power, reach_frames), 2 * reach_frames + 1).max(axis=1) + np.float32(1e-16)


def chunks(blocks: Iterable[Floats]) -> Iterator[tuple[Floats, slice]]:
    """A stream of samples as overlapping chunks, each with the frames to keep of it: these join up seamlessly."""
    held, first = np.zeros(0, np.float32), 0
    for block in blocks:
        held = np.concatenate([held, block])
        while len(held) >= (_CHUNK_FRAMES + _MARGIN_FRAMES) * HOP:
            yield held[: (_CHUNK_FRAMES + _MARGIN_FRAMES) * HOP], slice(first, _CHUNK_FRAMES)
            held, first = held[(_CHUNK_FRAMES - _MARGIN_FRAMES) * HOP :], _MARGIN_FRAMES
    yield held, slice(first, frame_count(held))
