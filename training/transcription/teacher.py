"""swift-f0, which refines and checks labels. It is trusted only on clean sound, and within its range."""

from functools import cache

import numpy as np
from swift_f0 import SwiftF0

from humdex.core.arrays import Bools, Floats
from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.units import hz_to_midi
from humdex.training.transcription.datasets import audible_s

_RANGE = range(36, 96)


@cache
def _tracker() -> SwiftF0:
    return SwiftF0(threads=1, spin=False)


def pitch_at(samples: Floats, time_s: Floats) -> tuple[Floats, Bools]:
    """Its best guess at each time, and whether it hears a pitch there at all."""
    heard = _tracker().detect(samples * (0.5 / np.abs(samples).max()), RATE_HZ)
    midi = np.interp(time_s, heard.timestamps, hz_to_midi(heard.pitch_hz))
    return midi, np.interp(time_s, heard.timestamps, heard.confidence) >= 0.5


def disputes(samples: Floats, midi: int) -> bool:
    """Whether a single note hardly ever has its label's pitch: some are misnamed."""
    return midi in _RANGE and bool(np.mean(np.abs(pitch_at(samples, audible_s(samples))[0] - midi) < 0.5) < 0.25)
