"""What every reader makes of a file before the tune is looked for."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from humdex.core.arrays import Bools, Floats, Ints
from humdex.core.melody.types import Melody

TOGETHER_S = 0.03  # a player's chord is spread over about this long


@dataclass(frozen=True, eq=False)
class Part:
    """A track or a written voice: one note or more, by onset, any number of them at a time."""

    midi: Ints
    onset_s: Floats
    offset_s: Floats
    velocity: Ints
    name: str = ""
    syllables_s: Floats = field(default_factory=lambda: np.empty(0))  # when words that may be its own are sung

    @classmethod
    def merged(cls, parts: list[Part]) -> Part:
        columns = zip(*((part.midi, part.onset_s, part.offset_s, part.velocity) for part in parts), strict=True)
        midi, onset_s, offset_s, velocity = map(np.concatenate, columns)
        order = np.argsort(onset_s, kind="stable")
        return cls(midi[order], onset_s[order], offset_s[order], velocity[order])

    @classmethod
    def of_line(cls, line: Melody) -> Part:
        return cls(line.midi, line.onset_s, line.offset_s, np.ones_like(line.midi))

    def __len__(self) -> int:
        return len(self.midi)

    @cached_property
    def chord(self) -> Ints:
        """For each note, the number of the chord that it is struck in. A note alone is a chord too."""
        return np.cumsum(np.diff(self.onset_s, prepend=self.onset_s[0]) > TOGETHER_S)

    @cached_property
    def held_above(self) -> Ints:
        """For each note, the highest pitch of an earlier chord that rings through much of it; 0 if there is none."""
        # Legato notes overlap a little, and that must not hide the next one.
        ringing_until_s = self.offset_s - 0.1 * (self.offset_s - self.onset_s)
        checked_at_s = self.onset_s + np.minimum(0.5 * (self.offset_s - self.onset_s), 0.15)
        chord_start = np.searchsorted(self.chord, self.chord)
        highest = np.zeros_like(self.midi)
        for midi in np.unique(self.midi):
            latest_s = np.maximum.accumulate(np.where(self.midi == midi, ringing_until_s, 0))
            highest[np.append(0, latest_s)[chord_start] > checked_at_s] = midi
        return highest

    def one_a_chord(self, eligible: Bools, preference: Floats | Ints) -> Ints:
        """The places of the eligible notes; of several in one chord, the one most preferred."""
        order = np.lexsort((-preference, self.chord))
        order = order[eligible[order]]
        return order[np.diff(self.chord[order], prepend=-1) > 0]

    def top_notes(self) -> Ints:
        """The places of the notes with nothing sounding above them."""
        return self.one_a_chord(self.held_above <= self.midi, self.midi)

    def line(self, places: Ints) -> Melody:
        return Melody.top_voice(self.midi[places], self.onset_s[places], self.offset_s[places])

    def without(self, places: Ints) -> Part:
        kept = np.delete(np.arange(len(self)), places)
        return Part(self.midi[kept], self.onset_s[kept], self.offset_s[kept], self.velocity[kept])
