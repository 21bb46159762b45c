"""Many melodic lines, laid end to end for the compiled kernels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.melody.sequence import unpack_many


class Lines(NamedTuple):
    midi: Ints
    step_s: Floats  # from each onset to the next
    bounds: Ints  # line i holds notes bounds[i] to bounds[i + 1]

    @classmethod
    def of(cls, sequences: Sequence[bytes]) -> Lines:
        midi, step_s, _, bounds = unpack_many(sequences)
        return cls(midi, step_s.astype(np.float32, copy=False), bounds)

    def line_of(self, notes: Ints) -> Ints:
        return np.searchsorted(self.bounds, notes, side="right") - 1

    def midi_of(self, line: int) -> Ints:
        return self.midi[self.bounds[line] : self.bounds[line + 1]]

    def onsets_s(self, line: int) -> Floats:
        """Every onset of the line, counted from its first, and then its end."""
        return np.append(0, self.step_s[self.bounds[line] : self.bounds[line + 1]].cumsum(dtype=float))

    def then(self, other: Lines) -> Lines:
        return Lines(
            np.append(self.midi, other.midi),
            np.append(self.step_s, other.step_s),
            np.append(self.bounds, other.bounds[1:] + self.bounds[-1]),
        )

    def notes_of(self, which: Ints) -> tuple[Ints, Ints]:
        """The numbers of those lines' notes, and the bounds that they would have on their own."""
        counts = self.bounds[which + 1] - self.bounds[which]
        bounds = np.append(0, np.cumsum(counts))
        return np.arange(bounds[-1]) + np.repeat(self.bounds[which] - bounds[:-1], counts), bounds

    def take(self, which: Ints) -> Lines:
        notes, bounds = self.notes_of(which)
        return Lines(self.midi[notes], self.step_s[notes], bounds)
