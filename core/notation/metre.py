"""Written time, in ticks, and how likely a note is at each place in a bar. Costs are negative log probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from humdex.core.arrays import Floats, Ints

QUARTER, EIGHTH, TRIPLET_EIGHTH, SIXTEENTH = 12, 6, 4, 3  # ticks
TRIPLET_COST = 3.5


@dataclass(frozen=True)
class Metre:
    name: str
    beat: int  # ticks
    chances: tuple[float, ...]  # that a note starts on each eighth of the bar
    cost_per_note: float  # settles doubtful cases in favour of the commoner metre

    @property
    def bar(self) -> int:
        return len(self.chances) * EIGHTH

    @cached_property
    def places(self) -> Ints:
        """The ticks of a bar at which a note may start."""
        ticks = np.arange(self.bar)
        return ticks[(ticks % SIXTEENTH == 0) | (ticks % TRIPLET_EIGHTH == 0) & (self.beat == QUARTER)]

    @cached_property
    def steps(self) -> Ints:
        """The ticks from one place (row) on to the next time another (column) comes round."""
        return (self.places - self.places[:, None] - 1) % self.bar + 1

    @cached_property
    def step_costs(self) -> Floats:
        """For each of `steps`: a note starts where it ends, and none on the way."""
        chance = np.full(self.bar, 1e-9)
        chance[SIXTEENTH::EIGHTH] = 0.03
        chance[self.beat - SIXTEENTH :: self.beat] = 0.08
        chance[::EIGHTH] = self.chances
        passed = np.cumsum(-np.log1p(-np.tile(chance, 2)))
        origin = self.places[:, None]
        costs = passed[origin + self.steps - 1] - passed[origin] - np.log(chance[self.places])
        # Triplets come only whole, three eighths to a beat: any other kind is hard to read.
        in_triplet = (origin % SIXTEENTH != 0) | (self.places % SIXTEENTH != 0)
        triplet_costs = np.where(self.steps == TRIPLET_EIGHTH, TRIPLET_COST * (origin % QUARTER == 0), np.inf)
        return np.where(in_triplet, triplet_costs, costs)


METRES = (
    Metre("4/4", QUARTER, (0.93, 0.25, 0.65, 0.3, 0.9, 0.25, 0.68, 0.33), 0.0),
    Metre("3/4", QUARTER, (0.96, 0.22, 0.62, 0.28, 0.7, 0.3), 0.02),
    Metre("6/8", 3 * EIGHTH, (0.93, 0.25, 0.64, 0.91, 0.25, 0.64), 0.06),
)
