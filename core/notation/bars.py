"""Written time to bars of note values, tied and beamed so that the beats can be seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from humdex.core.arrays import Ints
from humdex.core.notation.metre import EIGHTH, QUARTER, TRIPLET_EIGHTH, Metre
from humdex.core.notation.rhythm import Rhythm

# By length in ticks, longest first: the note's type, and whether it is dotted.
VALUES = {
    48: ("whole", False),
    36: ("half", True),
    24: ("half", False),
    18: ("quarter", True),
    12: ("quarter", False),
    9: ("eighth", True),
    6: ("eighth", False),
    4: ("eighth", False),
    3: ("16th", False),
}


@dataclass(frozen=True)
class Symbol:
    """A note head, or a rest when `midi` is None. Its length is one of VALUES."""

    start: int
    length: int
    midi: int | None
    tied_back: bool = False
    tied_on: bool = False


def write_bars(midi: Ints, rhythm: Rhythm) -> list[list[Symbol]]:
    """Full bars, but for a pickup at the start. With no notes, one bar's rest."""
    metre, symbols = rhythm.metre, []
    now = int(rhythm.starts[0]) // metre.beat * metre.beat if len(midi) else 0
    for pitch, start, end in zip(midi.tolist(), rhythm.starts.tolist(), rhythm.ends.tolist(), strict=True):
        symbols += [*_spell_out(now, start, None, metre), *_spell_out(start, end, pitch, metre)]
        now = end
    symbols += _spell_out(now, max(now + -now % metre.bar, metre.bar), None, metre)
    return [list(bar) for _, bar in groupby(symbols, lambda symbol: symbol.start // metre.bar)]


def beam_groups(bar: list[Symbol], metre: Metre) -> Iterator[list[Symbol]]:
    """Every symbol of a bar, in order. Short notes side by side in one beat share a group; the others stand alone."""
    for _, group in groupby(bar, lambda s: s.start // metre.beat if s.midi is not None and s.length < QUARTER else s):
        yield list(group)


def _spell_out(start: int, end: int, midi: int | None, metre: Metre) -> Iterator[Symbol]:
    if end - start == TRIPLET_EIGHTH:
        yield Symbol(start, TRIPLET_EIGHTH, midi)
        return
    now, sounds = start, midi is not None
    while now < end:
        length = next(n for n in VALUES if n <= end - now and _reads_well(now % metre.bar, n, sounds, metre))
        yield Symbol(now, length, midi, tied_back=sounds and now > start, tied_on=sounds and now + length < end)
        now += length


def _reads_well(place: int, length: int, sounds: bool, metre: Metre) -> bool:
    last = place + length - 1
    if length == TRIPLET_EIGHTH or last >= metre.bar:
        return False
    if place // metre.beat == last // metre.beat:
        return True
    if not sounds or metre.beat != QUARTER:
        return length % metre.beat == 0 and place % length == 0
    # Across beats: from a beat, or as a syncopation that leaves the third beat in view.
    in_half_bar = place // (2 * QUARTER) == last // (2 * QUARTER)
    return place % QUARTER == 0 or (place % EIGHTH == length % EIGHTH == 0 and in_half_bar)
