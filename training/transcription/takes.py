"""Labelled sound. Labels come every 4 ms, so that they survive resampling; NaN means "not known"."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.types import Melody, PitchTrack

LABEL_HOP = 64
LABEL_S = LABEL_HOP / RATE_HZ
LABEL = np.dtype(
    [
        ("midi", "f4"),
        ("exact", "?"),  # else `midi` is the written note, which the player may have missed by half a semitone
        ("voiced", "f4"),  # a pitch can be heard; falls to 0 between syllables
        ("sounding", "f4"),  # a written note lasts
        ("onset", "f4"),
    ]
)
_ONSET_SPREAD_S = 0.018


@dataclass(frozen=True, eq=False)
class Take:
    samples: Floats
    labels: np.ndarray

    @classmethod
    def unpitched(cls, samples: Floats) -> Take:
        """Labelled as having no notes; callers fill in what it has."""
        labels = np.zeros(len(samples) // LABEL_HOP, LABEL)
        labels["midi"] = np.nan
        return cls(samples[: len(labels) * LABEL_HOP].astype(np.float32), labels)

    @classmethod
    def of_notes(cls, samples: Floats, notes: Melody) -> Take:
        take = cls.unpitched(samples)
        for midi, onset_s, offset_s in zip(notes.midi, notes.onset_s, notes.offset_s, strict=True):
            take.between(onset_s, offset_s)[:] = (midi, False, 1, 1, 0)
        distance_s = np.abs(take.time_s[:, None] - notes.onset_s).min(axis=1)
        take.labels["onset"] = np.exp(-0.5 * (distance_s / _ONSET_SPREAD_S) ** 2)
        return take

    @classmethod
    def joined(cls, takes: Iterable[Take]) -> Take:
        """End to end, at one peak level."""
        takes = list(takes)
        samples = [take.samples / (np.abs(take.samples).max() + np.float32(1e-9)) for take in takes]
        return cls(np.concatenate(samples), np.concatenate([take.labels for take in takes]))

    @property
    def time_s(self) -> Floats:
        return np.arange(len(self.labels)) * LABEL_S

    def track(self) -> PitchTrack:
        return PitchTrack(LABEL_S, np.nan_to_num(self.labels["midi"]))

    def between(self, start_s: float, end_s: float) -> np.ndarray:
        """The labels of that time, to write to."""
        return self.labels[max(round(start_s / LABEL_S), 0) : round(end_s / LABEL_S)]
