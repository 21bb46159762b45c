"""Voices, whistles and plain tones made from sines. Their pitch is known exactly, and covers all 86 notes."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import gaussian_filter1d

from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.types import Melody
from humdex.core.melody.units import midi_to_hz
from humdex.training.transcription.rendered import random_tune
from humdex.training.transcription.takes import LABEL_HOP, LABEL_S, Take

_RANGES = {"voice": (34, 90), "whistle": (70, 108), "tone": (24, 108)}
_MOST_HARMONICS = 36


def performances(rng: np.random.Generator, count: int = 900) -> Iterator[Take]:
    for kind in rng.choice(list(_RANGES), count, p=[0.5, 0.25, 0.25]):
        melody = random_tune(rng, *_RANGES[kind], duration_s=3)
        take = Take.of_notes(np.zeros(round((melody.offset_s[-1] + 0.15) * RATE_HZ)), melody)
        note = (np.searchsorted(melody.onset_s, take.time_s) - 1).clip(0)
        expression = rng.uniform(0, 1.2) if kind != "tone" else float(rng.choice([0, 0.3]))
        midi = _pitch(rng, melody, note, expression)
        gain, voiced = _loudness(rng, take, melody, note, expression)
        partials = _timbre(rng, kind, midi_to_hz(midi), note) * gain
        take.samples[:] = _sines(rng, midi_to_hz(midi), partials) + _breath(rng, kind, midi_to_hz(midi), gain)
        take.labels["midi"], take.labels["exact"], take.labels["voiced"] = np.where(voiced, midi, np.nan), True, voiced
        yield take


def _wander(rng: np.random.Generator, count: int, smooth_s: float) -> Floats:
    drift = gaussian_filter1d(rng.standard_normal(count), smooth_s / LABEL_S)
    return drift / drift.std()


def _pitch(rng: np.random.Generator, melody: Melody, note: np.ndarray, expression: float) -> Floats:
    """Notes out of tune, slid between, scooped into and shaken."""
    time_s = np.arange(len(note)) * LABEL_S
    since_s = (time_s - melody.onset_s[note]).clip(0)
    aimed = melody.midi + rng.uniform(-0.5, 0.5) + rng.normal(0, 0.2 * expression, len(melody))
    slid = gaussian_filter1d(aimed[note], 0.01 + expression * rng.uniform(1, 7))
    scoop = rng.normal(-0.7, 0.9, len(melody))[note] * np.exp(-since_s / rng.uniform(0.02, 0.07))
    vibrato = np.sin(2 * np.pi * rng.uniform(4.5, 7) * time_s) * (since_s / 0.3).clip(0, 1) * rng.uniform(-0.4, 0.9)
    unsteady = 0.1 * _wander(rng, len(note), 0.06) + 0.04 * _wander(rng, len(note), 0.006)
    return slid + expression * (gaussian_filter1d(scoop, 2) + vibrato + unsteady)


def _loudness(
    rng: np.random.Generator, take: Take, melody: Melody, note: np.ndarray, expression: float
) -> tuple[Floats, np.ndarray]:
    """The gain, and where the voice is on. A repeated note always follows a dip; others do in some takes."""
    voiced = take.labels["sounding"] == 1
    gate = voiced.astype(float)
    dipped = (np.diff(melody.midi, prepend=0) == 0) | (rng.random(len(melody)) < rng.uniform(-0.3, 1.3))
    for onset_s in melody.onset_s[dipped]:
        dip = (take.time_s < onset_s) & (take.time_s >= onset_s - rng.uniform(0.016, 0.02 + 0.05 * expression))
        gate[dip] *= max(rng.uniform(-0.3, 0.35), 0)
        voiced[dip] = take.labels["sounding"][dip] = 0
    decay_db = rng.uniform(-15, 12) * np.sqrt((take.time_s - melody.onset_s[note]).clip(0))
    level_db = rng.normal(0, rng.uniform(1, 6), len(melody))[note] - decay_db.clip(0)
    level_db += 2 * expression * _wander(rng, len(note), 0.04)
    return gaussian_filter1d(gate * 10 ** (level_db / 20), rng.uniform(0.5, 1.5 + 2 * expression)), voiced


def _timbre(rng: np.random.Generator, kind: str, hz: Floats, note: np.ndarray) -> Floats:
    """Shape (harmonics, labels), of unit power."""
    count = 3 if kind == "whistle" else min(_MOST_HARMONICS, int(RATE_HZ / 2 / hz.min()))
    harmonic = np.arange(1, count + 1)[:, None]
    level_db = rng.normal(0, rng.uniform(0, 5), (count, 1)) + np.zeros_like(hz)
    if kind == "whistle":
        level_db -= (harmonic > 1) * rng.uniform(15, 80)
    elif kind == "tone":
        level_db -= rng.choice([3, 6, 6, 9, 12, 24, 120]) * np.log2(harmonic) + (harmonic % 2 == 0) * rng.choice(
            [0, 0, 60]
        )
    else:
        level_db -= rng.uniform(5, 20) * np.log2(harmonic)
        for lowest_hz, highest_hz in ((250, 950), (900, 2300), (2300, 3600)):
            centre_hz = rng.uniform(lowest_hz, highest_hz, note[-1] + 1)[note * (rng.random() < 0.5)]
            detuned = (harmonic * hz - gaussian_filter1d(centre_hz, 5)) / rng.uniform(80, 300)
            level_db += rng.uniform(0, 24) / (1 + detuned**2)
    partials = 10 ** (level_db / 20) * (harmonic * hz < 0.49 * RATE_HZ)
    return partials / np.linalg.norm(partials, axis=0)


def _per_sample(values: Floats) -> Floats:
    ramp = np.arange(LABEL_HOP, dtype=values.dtype) / LABEL_HOP
    return (values[:, None] + np.diff(values, append=values[-1])[:, None] * ramp).ravel()


def _sines(rng: np.random.Generator, hz: Floats, partials: Floats) -> Floats:
    phase = (2 * np.pi * (np.cumsum(_per_sample(hz)) / RATE_HZ % 1)).astype(np.float32)
    samples = np.zeros_like(phase)
    for harmonic, gain in enumerate(partials.astype(np.float32), 1):
        samples += _per_sample(gain) * np.sin(harmonic * phase + rng.uniform(0, 2 * np.pi))
    return samples


def _breath(rng: np.random.Generator, kind: str, hz: Floats, gain: Floats) -> Floats:
    """Hiss that follows the loudness. A whistle's lies around its pitch."""
    hiss = rng.standard_normal(len(hz) * LABEL_HOP)
    if kind == "whistle":
        carrier = np.sin(2 * np.pi * np.cumsum(_per_sample(hz)) / RATE_HZ)
        hiss = 0.2 * hiss + 4 * gaussian_filter1d(hiss, rng.uniform(4, 25)) * carrier
    return hiss * _per_sample(gain) * 10 ** (rng.uniform(-60, -12) / 20) * (kind != "tone")
