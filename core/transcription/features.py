"""What the pitch network is shown. All of it is relative to nearby sound, so loudness does not matter."""

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.transcription.frames import HOP, TREBLE, band_power, loudest_near

_NOTE_REACH_FRAMES = 8
_PHRASE_REACH_FRAMES = 96
_BANDS_PER_LEVEL = 12
_SLICES = 4  # of a hop: the gap between two tongued notes is too short to show in a spectrum
_FLOOR = np.float32(1e-7)

LEVELS = TREBLE.bands // _BANDS_PER_LEVEL + 2 * _SLICES


def network_inputs(samples: Floats) -> dict[str, Floats]:
    """`spectrum` (frames, BANDS) and `levels` (frames, LEVELS), for an even number of frames."""
    samples = np.pad(samples, (0, -len(samples) % (2 * HOP)))
    power = band_power(samples)
    peak = power.max(axis=1)
    phrase = loudest_near(peak, _PHRASE_REACH_FRAMES)[:, None]
    note = loudest_near(peak, _NOTE_REACH_FRAMES)[:, None] + _FLOOR * phrase

    broad = np.einsum("ijk->ij", power[:, : TREBLE.bands].reshape(len(power), -1, _BANDS_PER_LEVEL))
    levels = np.hstack([broad, _envelope(samples), _envelope(np.diff(samples, prepend=samples[:1]))])
    power /= note
    for _ in range(3):  # the fourth root of the magnitude; far quicker than a power
        np.sqrt(power, out=power)
    return {"spectrum": power, "levels": np.log10(levels / phrase + _FLOOR) / 2 + 1.5}


def _envelope(samples: Floats) -> Floats:
    slices = samples.reshape(-1, _SLICES, HOP // _SLICES)
    return np.einsum("ijk,ijk->ij", slices, slices) / slices.shape[2]
