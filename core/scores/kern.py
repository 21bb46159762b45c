"""Humdrum kern: a column (spine) for each voice, a line for each moment."""

import html
import re
from dataclasses import dataclass, field, replace

from humdex.core.errors import HumdexError
from humdex.core.scores.limits import MAX_BARS, MAX_NOTES, MAX_PARTS, check_count
from humdex.core.scores.measure import Measure, WrittenNote, midi_number
from humdex.core.scores.performance import Sheet, perform
from humdex.core.scores.text import joined_syllables, text_lines
from humdex.core.scores.tune import Tune

MAX_TOKENS = 4 * MAX_NOTES
MAX_LINE_CHARACTERS = 20_000
_REFERENCES = {
    "OTL": "title",
    "OTA": "title",
    "OTP": "title",
    "COM": "composer",
    "LYR": "lyricist",
    "OPR": "book",
    "ARE": "origin",
    "AGN": "genre",
    "YEC": "copyright",
}
_TEXT_SPINES = ("**text", "**silbe")
_LENGTH = re.compile(r"(\d{1,4})(?:%(\d{1,4}))?")
_PITCH = re.compile(r"([A-Ga-g])\1*")


@dataclass
class _Spine:
    kind: str
    voice: str  # a spine of words has the voice to its left
    at: float = 0
    syllables: list[str] = field(default_factory=list)


def read_kern(data: bytes) -> Tune:
    check_count(sum(map(data.count, b"\r\n\t ")), MAX_TOKENS, "notes and signs")
    reader = _Reader()
    for number, line in enumerate(text_lines(data), 1):
        try:
            reader.read(line.strip())
        except HumdexError as error:
            raise HumdexError(error.code, f"Line {number}: {error.message}") from error
    return perform(reader.finished())


class _Reader:
    def __init__(self) -> None:
        self.sheet = Sheet()
        self.measures = [Measure()]
        self.spines: list[_Spine] = []
        self.verses: list[list[str]] = []
        self.note_count = 0

    def read(self, line: str) -> None:
        check_count(len(line), MAX_LINE_CHARACTERS, "characters in one line")
        if line.startswith("!"):
            key, _, text = line.partition(":")
            if key.startswith("!!!") and key[3:6] in _REFERENCES:
                self.sheet.details.append((_REFERENCES[key[3:6]], html.unescape(text[:1000])))
        elif line.startswith("**") and not self.spines:
            self._open(line.split())
        elif line and self.spines:
            tokens = [token.strip() for token in re.split("\t+", line)]
            if len(tokens) != len(self.spines):
                raise HumdexError(
                    "undecodable", f"Expected {len(self.spines)} tab-separated spines, not {len(tokens)}."
                )
            if line.startswith("*"):
                self._interpret(tokens)
            elif line.startswith("="):
                self._bar_line(tokens[0])
            else:
                for spine, token in zip(self.spines, tokens, strict=True):
                    self._datum(spine, token)

    def finished(self) -> Sheet:
        if self.sheet.form:  # the list of sections already plays the repeats out
            self.measures = [replace(measure, plays=1) for measure in self.measures]
        self.sheet.staves.append(self.measures)
        self.sheet.details += [("words", joined_syllables(verse)) for verse in self.verses]
        return self.sheet

    def _open(self, kinds: list[str]) -> None:
        check_count(len(kinds), MAX_PARTS, "spines")
        voice = ""
        for place, kind in enumerate(kinds):
            voice = str(place) if kind == "**kern" else voice
            self.spines.append(_Spine(kind, voice, self.measures[-1].length))
            self.verses.append(self.spines[-1].syllables)

    def _interpret(self, tokens: list[str]) -> None:
        spines: list[_Spine] = []
        for spine, token, before in zip(self.spines, tokens, ["", *tokens], strict=False):
            if token == "*-" or token == before == "*v":
                continue
            spines.append(spine)
            if token in ("*^", "*+"):
                spines.append(replace(spine))
            elif token.startswith("**"):
                spine.kind = token
            elif token.startswith('*I"'):
                self.sheet.voice_names[spine.voice] = token[3:]
            elif tempo := re.match(r"\*MM(\d{1,4}(\.\d+)?)", token):
                self.measures[-1].set_tempo(spine.at, float(tempo[1]))
            elif token.startswith("*>["):
                self.sheet.form = [label for label in token[3:].rstrip("]").split(",") if label]
                check_count(len(self.sheet.form), MAX_BARS, "sections")
            elif token.startswith("*>") and "[" not in token:
                self._next_measure().label = token[2:]
        if tokens.count("*x") == 2 and len(spines) == len(tokens):
            first, second = (place for place, token in enumerate(tokens) if token == "*x")
            spines[first], spines[second] = spines[second], spines[first]
        check_count(len(spines), MAX_PARTS, "spines")
        self.spines = spines

    def _next_measure(self) -> Measure:
        """A new measure, unless the present one is still empty."""
        if (last := self.measures[-1]).length:
            check_count(len(self.measures), MAX_BARS, "bars")
            self.measures.append(Measure(last.number, label=last.label))
            for spine in self.spines:
                spine.at = 0
        return self.measures[-1]

    def _bar_line(self, token: str) -> None:
        measure = self._next_measure()
        if re.search(r":[|!]", token) and len(self.measures) > 1:
            self.measures[-2].plays = 2
        measure.opens_repeat |= re.search(r"[|!]:", token) is not None
        if number := re.search(r"\d{1,6}", token):
            measure.number = int(number[0])
        elif token == "=" and len(self.measures) > 1:
            measure.number += 1

    def _datum(self, spine: _Spine, token: str) -> None:
        if token == ".":
            return
        if spine.kind in _TEXT_SPINES:
            spine.syllables.append(html.unescape(token[:100]).strip("|"))
            self.sheet.sung_voices.add(spine.voice)
        elif spine.kind == "**kern" and "q" not in token.lower():
            measure, chord = self.measures[-1], token.split()
            step = _length(token)
            self.note_count += len(chord)
            check_count(self.note_count, MAX_NOTES, "notes")
            for note in chord:
                if "r" not in note and (pitch := _PITCH.search(note)):
                    octave = 3 + len(pitch[0]) if pitch[0].islower() else 4 - len(pitch[0])
                    midi = midi_number(pitch[1], octave, note.count("#") - note.count("-"))
                    tied = "[" in note or "_" in note
                    measure.notes.append(WrittenNote(spine.voice, midi, spine.at, _length(note) or step, tied))
            spine.at += step
            measure.length = max(measure.length, spine.at)


def _length(token: str) -> float:
    """In beats. The number says how many such notes fill a whole note; each zero doubles a whole note."""
    found = _LENGTH.search(token)
    if not found:
        return 0
    beats = 4 * int(found[2] or 1) / int(found[1]) if int(found[1]) else 4 * 2 ** len(found[1])
    return beats * (2 - 0.5 ** token.partition(" ")[0].count("."))
