"""A synthetic singer, for people with no microphone and for tests."""

import io
import wave

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.melody.types import Melody
from humdex.core.melody.units import midi_to_hz

SILENCE_S = 0.3  # before the first note and after the last
HARMONICS = (1.0, 0.45, 0.2, 0.1, 0.05)  # closed lips pass little above these
GLIDE_S = 0.04
FADE_S = 0.025
GAP_S = 0.05  # between notes, so that repeated ones are heard apart
OFF_PITCH_SEMITONES = 0.08
VIBRATO_SEMITONES = 0.12
VIBRATO_HZ = 5.5


def hum_wav(melody: Melody, *, seed: int = 0, rate_hz: int = 16_000) -> bytes:
    """A 16-bit mono WAV file of a melody with one note or more, the same for the same seed."""
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setnchannels(1)
        wav.setsampwidth(2)
        wav.setframerate(rate_hz)
        wav.writeframes(np.rint(hum_samples(melody, seed=seed, rate_hz=rate_hz) * 32767).astype(np.int16).tobytes())
    return file.getvalue()


def hum_samples(melody: Melody, *, seed: int = 0, rate_hz: int = 16_000) -> Floats:
    """The melody hummed at its own pitch and tempo, its first note `SILENCE_S` in. Samples are within -1..1."""
    random = np.random.default_rng(seed)
    start_s = melody.onset_s[0] - SILENCE_S
    time_s = np.arange(start_s, melody.offset_s[-1] + SILENCE_S, 1 / rate_hz)
    note = (np.searchsorted(melody.onset_s, time_s, side="right") - 1).clip(0)
    age_s = time_s - melody.onset_s[note]

    aimed = melody.midi + random.normal(0, OFF_PITCH_SEMITONES, len(melody))
    leap = np.diff(aimed, prepend=aimed[0])
    midi = aimed[note] - leap[note] * (1 - age_s / GLIDE_S).clip(0, 1) ** 2
    midi += VIBRATO_SEMITONES * age_s.clip(0, 1) * np.sin(2 * np.pi * VIBRATO_HZ * time_s)
    hz = midi_to_hz(midi)
    phase = 2 * np.pi * np.cumsum(hz) / rate_hz
    voice = sum(level * np.sin(n * phase) * (n * hz < rate_hz / 2) for n, level in enumerate(HARMONICS, 1))

    length_s = melody.offset_s - melody.onset_s
    left_s = np.maximum(length_s - GAP_S, 0.7 * length_s)[note] - age_s
    loudness = (np.minimum(age_s, left_s) / FADE_S).clip(0, 1) * random.uniform(0.25, 0.35, len(melody))[note]
    return (voice * loudness + random.normal(0, 0.001, len(time_s))).astype(np.float32)
