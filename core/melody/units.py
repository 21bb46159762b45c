"""Conversions between units of pitch."""

import numpy as np
from numpy.typing import ArrayLike

from humdex.core.arrays import Floats

A4_HZ = 440.0
A4_MIDI = 69


def hz_to_midi(hz: ArrayLike) -> Floats:
    return A4_MIDI + 12 * np.log2(np.asarray(hz) / A4_HZ)


def midi_to_hz(midi: ArrayLike) -> Floats:
    return A4_HZ * 2 ** ((np.asarray(midi, dtype=float) - A4_MIDI) / 12)
