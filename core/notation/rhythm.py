"""Times in seconds to a metre, a tempo and written time, which counts in ticks from the first bar line.

A hidden Markov model steps from onset to onset. Its state is a place in the bar and a tempo. Onsets favour strong
places and the tempo drifts slowly, so the best path follows a player with no metronome and prefers plain rhythms.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from numba.extending import register_jitable

from humdex.core.arrays import Floats, Ints
from humdex.core.melody.types import Melody
from humdex.core.notation.metre import EIGHTH, METRES, QUARTER, SIXTEENTH, TRIPLET_EIGHTH, Metre

MAX_GAP_BARS = 8  # a longer pause, or note, is written this long

BEATS_PER_MINUTE = np.geomspace(45, 200, 50)
USUAL_BEATS_PER_MINUTE = 100
JITTER_S = 0.03
JITTER_SHARE = 0.06  # of the time between two onsets
DRIFT_COSTS = (0.0, 1.5, 4.0)  # for moving by no, one or two steps of tempo
ECHO_BONUS = 0.5  # for each note that repeats a figure whole bars later
BEAM_COST = 10.0  # paths this much worse than the best are dropped
PICKUP_COST = 0.8  # for each beat before the first bar line


@dataclass(frozen=True, eq=False)
class Rhythm:
    """Each note's written start and end. Both lie on sixteenths, save in a triplet."""

    metre: Metre
    tempo_bpm: int  # quarter notes a minute, whatever the metre
    starts: Ints
    ends: Ints


def find_rhythm(melody: Melody) -> Rhythm:
    """The likeliest reading of a melody's times. With no notes, 4/4 at the usual tempo."""
    if not len(melody):
        return Rhythm(METRES[0], USUAL_BEATS_PER_MINUTE, np.zeros(0, int), np.zeros(0, int))
    return min((_read_in(metre, melody) for metre in METRES), key=lambda reading: reading[0])[1]


def _read_in(metre: Metre, melody: Melody) -> tuple[float, Rhythm]:
    """The best reading in one metre, and its cost."""
    gaps_s = np.diff(melody.onset_s).astype(float)
    ticks_s = 60 / BEATS_PER_MINUTE / metre.beat
    unusual = np.log2(BEATS_PER_MINUTE / USUAL_BEATS_PER_MINUTE) ** 2
    strengths = [metre.places % unit == 0 for unit in (metre.bar, metre.beat, EIGHTH, SIXTEENTH)]
    last_costs = np.select(strengths, [0, 0.4, 1, 2.5], np.inf)
    first_costs = 2 * unusual[:, None] + last_costs + PICKUP_COST * (-metre.places % metre.bar) / metre.beat
    note_costs = 0.3 * unusual + metre.cost_per_note
    cost, places, tempos = _best_path(
        gaps_s, ticks_s, metre.steps, metre.step_costs, note_costs, first_costs, last_costs
    )

    tick_s = ticks_s[tempos]
    steps = _with_whole_bars(metre.steps[places[:-1], places[1:]], gaps_s / tick_s[1:], metre.bar)
    starts = metre.places[places[0]] + np.append(0, np.cumsum(steps))
    tick_s[:-1] = gaps_s / steps
    typical_tick_s = _typical(tick_s, np.append(steps, 1).clip(max=metre.bar)).clip(ticks_s.min(), ticks_s.max())
    ends = _ends(starts, (melody.offset_s - melody.onset_s) / tick_s, metre)
    cost -= ECHO_BONUS * _echoes(melody.midi, starts, metre)
    return cost, Rhythm(metre, round(60 / (typical_tick_s * QUARTER)), starts, ends)


@njit(cache=True, nogil=True)
def _best_path(
    gaps_s: Floats,
    ticks_s: Floats,
    steps: Ints,
    step_costs: Floats,
    note_costs: Floats,
    costs: Floats,
    last_costs: Floats,
) -> tuple[float, Ints, Ints]:
    """Viterbi's search from `costs`, by tempo and place. Gives the least cost, and each note's place and tempo."""
    tempos, places = costs.shape
    bar = steps[0, 0]
    came_from = np.zeros((len(gaps_s), tempos, places), np.int16)
    timing = np.empty(bar + 1)
    for note, gap_s in enumerate(gaps_s):
        before, costs = costs, np.full((tempos, places), np.inf)
        hopeless = (before + last_costs).min() + BEAM_COST
        for tempo in range(tempos):
            timing[:] = -1  # worked out when first needed
            for place in range(places):
                cost, source = np.inf, tempo
                for earlier in range(max(tempo - 2, 0), min(tempo + 3, tempos)):
                    drifted = before[earlier, place] + DRIFT_COSTS[abs(tempo - earlier)]
                    if drifted < cost:
                        cost, source = drifted, earlier
                if cost > hopeless:
                    continue
                for onward in range(places):
                    step = steps[place, onward]
                    if timing[step] < 0:
                        timing[step] = _timing_cost(step, bar, ticks_s[tempo], gap_s) + note_costs[tempo]
                    total = cost + step_costs[place, onward] + timing[step]
                    if total < costs[tempo, onward]:
                        costs[tempo, onward] = total
                        came_from[note, tempo, onward] = source * places + place
    costs = costs + last_costs
    path = np.full(len(gaps_s) + 1, costs.argmin())
    for note in range(len(gaps_s) - 1, -1, -1):
        path[note] = came_from[note, path[note + 1] // places, path[note + 1] % places]
    return costs.min(), path % places, path // places


@register_jitable
def _timing_cost(step: int, bar: int, tick_s: float, gap_s: float) -> float:
    ticks = _with_whole_bars(step, gap_s / tick_s, bar)
    miss = (ticks * tick_s - gap_s) ** 2 / (JITTER_S**2 + (JITTER_SHARE * gap_s) ** 2)
    # Student's t, since now and then a note is held, rushed or misheard. A bar with no onset is rare too.
    return 3 * np.log1p(miss / 5) + 5 * (ticks > bar)


@register_jitable
def _with_whole_bars(steps: Any, played_ticks: Any, bar: int) -> Any:
    """A step within a bar, or an array of them, lengthened by the bars that bring it nearest to what was played."""
    bars = np.minimum(np.maximum(np.rint((played_ticks - steps) / bar), 0), MAX_GAP_BARS - 1)
    return steps + bar * np.int64(bars) * (steps % SIXTEENTH == 0)


def _echoes(midi: Ints, starts: Ints, metre: Metre) -> int:
    """Tunes repeat their figures whole bars later. Counts the notes that do, at the distance where most do."""
    figures = np.diff(starts) * 3 + np.sign(np.diff(midi))
    counts = []
    for bars in 1, 2, 4:
        later = np.searchsorted(starts[:-1], starts[:-1] + bars * metre.bar).clip(max=len(figures) - 1)
        counts.append(np.sum((starts[later] == starts[:-1] + bars * metre.bar) & (figures[later] == figures)))
    return max(counts)


def _typical(values: Floats, weights: Ints) -> np.floating:
    """The weighted mean of the values near the median, so that a pause does not slow the tempo."""
    median = np.quantile(values, 0.5, weights=weights, method="inverted_cdf")
    return np.average(values, weights=weights * (np.abs(np.log2(values / median)) < 0.4))


def _ends(starts: Ints, sounding_ticks: Floats, metre: Metre) -> Ints:
    """Players let go early and breathe, so an end rounds up: to an eighth, or for a long note to a beat."""
    sounding_ticks = sounding_ticks.clip(1, MAX_GAP_BARS * metre.bar)
    unit = np.where(sounding_ticks > 1.1 * metre.beat, metre.beat, EIGHTH)
    ends = np.ceil((starts + 0.97 * sounding_ticks) / unit).astype(int) * unit
    following = np.append(starts[1:], ends[-1])
    in_triplet = (following - starts) == TRIPLET_EIGHTH
    return np.where(in_triplet | (following - ends <= SIXTEENTH), following, ends)
