"""Music as it is written, whatever the notation. Times and lengths are in beats (quarter notes)."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_JUMP = re.compile(r"(?i)\W*(d\. ?[cs]\b|d[cs]( al|$)|da ?capo|dal ?segno)")
_WAY_OUT = re.compile(r"(?i)\W*(fine|(to|al|da) ?coda)\W*$")


class WrittenNote(NamedTuple):
    voice: str
    midi: int
    start: float  # from the start of its measure
    length: float
    tied: bool = False  # to the next note of its pitch


@dataclass(eq=False)
class Measure:
    number: int = 0
    length: float = 0.0
    notes: list[WrittenNote] = field(default_factory=list)
    beat_s_from: dict[float, float] = field(default_factory=dict)  # changes of tempo
    label: str = ""  # of the section that it is in, for scores that list their sections' order
    after_double_bar: bool = False
    opens_repeat: bool = False
    plays: int = 1  # above 1 where it closes a repeat
    ending: tuple[int, ...] = ()  # on the first measure of an ending, the passes that take it
    segno: bool = False
    jump: str = ""  # "start" or "segno": where the player goes back to after it
    way_out: bool = False  # Fine or To Coda: the replay after a jump stops here

    def follow_direction(self, words: str) -> None:
        """Take note of D.C., D.S., Fine and To Coda; other words do not change the order of play."""
        if jump := _JUMP.match(words[:40]):
            self.jump = "segno" if "s" in jump[1].lower() else "start"
        elif _WAY_OUT.match(words[:40]):
            self.way_out = True

    def set_tempo(self, at: float, beats_per_minute: float) -> None:
        if 1 <= beats_per_minute <= 2000:  # anything else is a slip, and the notes are still good
            self.beat_s_from[at] = 60 / beats_per_minute


def midi_number(letter: str, octave: int, alteration: int) -> int:
    """Middle C is in octave 4."""
    return 12 * (octave + 1) + SEMITONES[letter.upper()] + alteration


def ending_passes(text: str) -> tuple[int, ...]:
    """The numbers over an ending: "1", "1, 3" or "1-3"."""
    spans = re.findall(r"(\d)(?:-(\d))?", text[:20])
    return tuple(sorted({turn for first, last in spans for turn in range(int(first), int(last or first) + 1)}))
