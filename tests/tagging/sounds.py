"""Small sounds and scores to tag."""

import numpy as np

from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.types import Melody
from humdex.core.synthesis.midi import midi_bytes

MAJOR = [60, 64, 67, 72, 67, 64, 65, 69, 72, 67, 71, 74, 72, 67, 64, 60] * 2
MINOR = [57, 60, 64, 69, 64, 60, 62, 65, 69, 64, 68, 71, 69, 64, 60, 57] * 2


def noise(duration_s, seed=0):
    return np.random.default_rng(seed).normal(0, 0.1, round(duration_s * RATE_HZ)).astype(np.float32)


def tone(hz, harmonics, duration_s=0.8, decay=0):
    time_s = np.arange(round(duration_s * RATE_HZ)) / RATE_HZ
    partials = sum(np.sin(2 * np.pi * hz * number * time_s) / number for number in harmonics)
    return (0.3 * partials * np.exp(-decay * time_s)).astype(np.float32)


def plucked(hz):
    return tone(hz, range(1, 12), decay=6)


def blown(hz):
    return tone(hz, (1, 3, 5))


def melody(pitches, step_s):
    onset_s = step_s * np.arange(len(pitches))
    return Melody(np.array(pitches), onset_s, onset_s + step_s)


def score(pitches, step_s):
    return midi_bytes(melody(pitches, step_s))
