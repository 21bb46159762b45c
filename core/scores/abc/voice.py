"""One voice of an ABC tune, read a symbol at a time."""

import re
from dataclasses import dataclass, field

from humdex.core.scores.abc.fields import ALTERATIONS
from humdex.core.scores.measure import Measure, WrittenNote, ending_passes, midi_number

LENGTH = r"\d{0,3}/{0,6}\d{0,3}"
NOTE = re.compile(rf"(\^\^?|__?|=)?([A-Ga-g])([,']{{0,9}})({LENGTH})(-?)")
_TUPLET_TIME = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}  # so many notes in the time of so many
_SLACK_BEATS = 1e-3


@dataclass
class Settings:
    """What fields set: in the header for every voice, in the body for one."""

    key: dict[str, int] = field(default_factory=dict)
    metre: tuple[int, int] | None = None
    unit_beats: float | None = None
    transposition: int = 0

    @property
    def bar_beats(self) -> float:
        return 4 * self.metre[0] / self.metre[1] if self.metre else 4


class Voice:
    def __init__(self, name: str, settings: Settings, label: str) -> None:
        self.name = name
        self.settings = settings
        self.measures = [Measure(label=label)]
        self.at = 0.0
        self._unit_beats = 0.25 if settings.bar_beats < 3 else 0.5  # the default follows the opening metre alone
        self._layer = name  # `&` lays further voices over a bar
        self._accidentals: dict[str, int] = {}
        self._last: list[WrittenNote] = []  # the latest note or chord
        self._last_letters: list[tuple[str, int]] = []
        self._last_beats = 0.0
        self._next_scale = 1.0
        self._tuplet = (0, 1.0)  # notes to come, and their scale
        self._bar_filled = 0.0

    def chord(self, text: str, length: str = "") -> None:
        """One note, or several; the first one's length is the step to whatever follows."""
        found = NOTE.findall(text)
        if not found:
            return
        scale = self._scaled(length)
        notes, letters = [], []
        for accidental, letter, marks, own_length, tie in found:
            letters.append((letter, 4 + letter.islower() + marks.count("'") - marks.count(",")))
            midi = self._pitch(accidental, *letters[-1])
            notes.append(WrittenNote(self._layer, midi, self.at, scale * _multiple(own_length), bool(tie)))
        self._advance(notes, notes[0].length)
        self._last_letters = letters

    def rest(self, length: str) -> None:
        self._advance([], self._scaled(length))

    def rest_bars(self, count: int) -> None:
        self._advance([], count * self.settings.bar_beats)

    def tie(self) -> None:
        self._rewrite_last([note._replace(tied=True) for note in self._last])

    def broken_rhythm(self, signs: str) -> None:
        short = 0.5 ** len(signs)
        scale, self._next_scale = (2 - short, short) if signs[0] == ">" else (short, 2 - short)
        if self.at:
            self._rewrite_last([note._replace(length=note.length * scale) for note in self._last])
            self.at += self._last_beats * (scale - 1)
            self._last_beats *= scale

    def tuplet(self, numbers: str) -> None:
        count, time, notes = (int(number or 0) for number in f"{numbers}::".split(":")[:3])
        compound = self.settings.metre is not None and self.settings.metre[0] in (6, 9, 12)
        self._tuplet = (notes or count, (time or _TUPLET_TIME.get(count, 3 if compound else 2)) / count)

    def overlay(self) -> None:
        self.measures[-1].length = max(self.measures[-1].length, self.at)
        self.at, self._layer = 0, f"{self._layer[:40]}&"

    def direction(self, words: str) -> None:
        """A sign that steers the player. On a bar line, all but a segno speak of the measure before it."""
        if words in ("segno", "S"):
            self.measures[-1].segno = True
            return
        measure = self.measures[-1 if self.at or len(self.measures) == 1 else -2]
        measure.follow_direction("to coda" if words in ("coda", "O") else words)

    def bar_line(self, signs: str) -> None:
        measure = self.next_measure()
        closing, opening = len(signs) - len(signs.lstrip(":")), len(signs) - len(signs.rstrip(":"))
        if closing and len(self.measures) > 1:
            self.measures[-2].plays = 2 if closing == len(signs) else closing + 1
        measure.opens_repeat |= opening > 0
        measure.after_double_bar |= len(signs.strip(":")) > 1

    def ending(self, numbers: str) -> None:
        self.next_measure().ending = ending_passes(numbers)

    def next_measure(self) -> Measure:
        """Closes the present measure, unless it is still empty."""
        measure = self.measures[-1]
        measure.length = max(measure.length, self.at)
        if measure.length:
            self._number(measure)
            self.measures.append(Measure(label=measure.label))
            self.at, self._layer, self._accidentals = 0, self.name, {}
        return self.measures[-1]

    def _number(self, measure: Measure) -> None:
        """An upbeat is bar 0, and the two halves of a bar that a repeat sign divides share a number."""
        full = self.settings.bar_beats
        if len(self.measures) == 1:
            measure.number = int(self.settings.metre is None or measure.length > full - _SLACK_BEATS)
            self._bar_filled = full
        elif self.settings.metre and self._bar_filled + measure.length < full + _SLACK_BEATS:
            measure.number = self.measures[-2].number
            self._bar_filled += measure.length
        else:
            before = self.measures[-2]
            measure.number = before.number + (1 if before.notes else max(round(before.length / (full or 4)), 1))
            self._bar_filled = measure.length

    def _pitch(self, accidental: str, letter: str, octave: int) -> int:
        if accidental:
            self._accidentals[letter.upper()] = ALTERATIONS[accidental]
        else:  # a tie carries its accidental over the bar line
            for note, written in zip(self._last, self._last_letters, strict=False):
                if note.tied and written == (letter, octave):
                    return note.midi
        alteration = self._accidentals.get(letter.upper(), self.settings.key.get(letter.upper(), 0))
        return midi_number(letter, octave, alteration) + self.settings.transposition

    def _scaled(self, length: str) -> float:
        beats = (self.settings.unit_beats or self._unit_beats) * _multiple(length) * self._next_scale
        self._next_scale = 1
        remaining, scale = self._tuplet
        self._tuplet = (max(remaining - 1, 0), scale)
        return beats * scale if remaining else beats

    def _advance(self, notes: list[WrittenNote], beats: float) -> None:
        self.measures[-1].notes += notes
        self._last, self._last_beats = notes, beats
        self.at += beats

    def _rewrite_last(self, notes: list[WrittenNote]) -> None:
        holder = next((measure for measure in self.measures[:-3:-1] if measure.notes), None)
        if holder and notes:
            holder.notes[-len(notes) :] = self._last = notes


def _multiple(length: str) -> float:
    """How many units "3", "/", "//" or "3/2" stands for."""
    above, slash, below = length.partition("/")
    if not slash:
        return int(above or 1)
    return int(above or 1) / (int(below.strip("/") or 2) or 2) / 2 ** below.count("/")
