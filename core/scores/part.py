"""What every reader makes of a file before the tune is looked for."""

from dataclasses import dataclass, field

import numpy as np

from humdex.core.arrays import Floats, Ints

TOGETHER_S = 0.035  # a player's chord is spread over about this long


@dataclass(frozen=True, eq=False)
class Part:
    """A track or a written voice: one note or more, by onset, any number of them at a time."""

    midi: Ints
    onset_s: Floats
    offset_s: Floats
    velocity: Ints
    name: str = ""
    syllables_s: Floats = field(default_factory=lambda: np.empty(0))  # when words that may be its own are sung

    def __len__(self) -> int:
        return len(self.midi)
