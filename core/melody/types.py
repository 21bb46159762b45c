"""Pitch is a MIDI number (69 is 440 Hz, 1 is a semitone) and time is in seconds."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from humdex.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Note:
    midi: int
    onset_s: float
    offset_s: float


@dataclass(frozen=True, eq=False)
class Melody:
    """One note at a time: onsets rise strictly, and a note ends no later than the next begins."""

    midi: Ints
    onset_s: Floats
    offset_s: Floats

    @classmethod
    def from_notes(cls, notes: Iterable[Note]) -> Melody:
        rows = np.array([(note.midi, note.onset_s, note.offset_s) for note in notes]).reshape(-1, 3)
        return cls.top_voice(rows[:, 0].astype(np.int16), rows[:, 1], rows[:, 2])

    @classmethod
    def top_voice(cls, midi: Ints, onset_s: Floats, offset_s: Floats) -> Melody:
        """From notes in any order: the highest at each onset, cut short where the next begins."""
        order = np.lexsort((-midi.astype(np.int16), onset_s))
        order = order[np.diff(onset_s[order], prepend=-np.inf) > 0]
        next_onset_s = np.append(onset_s[order][1:], np.inf)
        return cls(midi[order], onset_s[order], np.minimum(offset_s[order], next_onset_s))

    def __len__(self) -> int:
        return len(self.midi)

    def __getitem__(self, which: slice | Bools) -> Melody:
        return Melody(self.midi[which], self.onset_s[which], self.offset_s[which])

    @property
    def step_s(self) -> Floats:
        """From each onset to the next; the last note's own length."""
        return np.diff(self.onset_s, append=self.offset_s[-1:])

    def between(self, start_s: float, end_s: float) -> Melody:
        """The notes that sound in that time."""
        return self[(self.offset_s > start_s) & (self.onset_s < end_s)]

    def notes(self) -> list[Note]:
        columns = self.midi.tolist(), self.onset_s.round(3).tolist(), self.offset_s.round(3).tolist()
        return [Note(*row) for row in zip(*columns, strict=True)]


@dataclass(frozen=True, eq=False)
class PitchTrack:
    """Pitch at even steps from time 0, as fractional MIDI numbers; 0 is unvoiced."""

    step_s: float
    midi: Floats

    @property
    def duration_s(self) -> float:
        return len(self.midi) * self.step_s
