"""One ABC tune: its fields, and its symbols handed to the voice that they belong to."""

import re
from dataclasses import replace

from humdex.core.errors import HumdexError
from humdex.core.scores.abc import fields
from humdex.core.scores.abc.voice import LENGTH, Settings, Voice
from humdex.core.scores.limits import MAX_BARS, MAX_NOTES, check_count
from humdex.core.scores.performance import Sheet

MAX_TUNE_CHARACTERS = 2 * MAX_NOTES
MAX_CHORD_CHARACTERS = 80
MAX_VOICES = 48
_FIELD = re.compile(r"([A-Za-z+]):(?![|:])(.*)")
_WRAPPED_CHORD = re.compile(r"(\[[^][|:\n]{0,40}?)\\?\n(?=[^][|:\n]{0,40}\])")
_DETAILS = {
    "T": "title",
    "C": "composer",
    "O": "origin",
    "R": "rhythm",
    "B": "book",
    "S": "source",
    "N": "notes",
    "H": "history",
    "W": "words",
}
# Whatever this does not match (slurs, ornaments, spaces) leaves the melody as it is.
_SYMBOL = re.compile(
    rf"""(?P<note>(?:\^\^?|__?|=)?[A-Ga-g][,']{{0,9}}{LENGTH})
    | "[\^_<>@](?P<annotation>[^"]*)" | "(?P<chord_symbol>[^"]*)"
    | \+(?![fF]+\+)(?P<old_chord>(?:[\^_=]?[A-Ga-g][,']?[\d/]{{0,3}}){{2,8}})\+
    | !(?P<decoration>[^!|\s]*|D\.[CS]\.[\w ]{{1,9}})! | \+(?P<old_decoration>[^+|\s]*)\+ | (?P<sign>[SO])
    | (?P<grace>\{{[^{{}}]*\}})
    | \[(?P<field>[A-Za-z]:[^\[\]|]*\|?)\]
    | (?:\[|(?<=\|)|(?<=\|\ ))(?P<ending>[1-9](?:[-,][1-9])*)
    | (?P<bar>:{{0,9}}\[?\|[|\]]*:*|:\]|::)
    | \[(?P<chord>[^\[\]|]{{1,{MAX_CHORD_CHARACTERS}}}\]-?{LENGTH})
    | [zx](?P<rest>{LENGTH}) | [ZX](?P<rest_bars>\d{{0,3}})
    | \((?P<tuplet>[2-9](?::\d?){{0,2}})
    | (?P<broken>>{{1,3}}|<{{1,3}}) | (?P<tie>-) | (?P<overlay>&)
    """,
    re.VERBOSE,
)


def read_sheet(lines: list[str]) -> Sheet:
    """From a tune's lines, which have lost their comments."""
    check_count(sum(map(len, lines)), MAX_TUNE_CHARACTERS, "characters in one tune")
    reader = _Reader()
    after_blank = False
    for line in _WRAPPED_CHORD.sub(r"\1", "\n".join(lines)).split("\n"):
        if field := _FIELD.match(line):
            reader.field(field[1], field[2].strip())
        elif not line:
            after_blank = reader.in_body
        # A blank line ends a tune, and prose may follow. But pasted tunes come double-spaced, so bars still count.
        elif "|" in line or (reader.in_body and not after_blank):
            reader.music(line)
    return reader.finished()


class _Reader:
    def __init__(self) -> None:
        self.sheet = Sheet()
        self.in_body = False
        self._defaults = Settings()
        self._voices: dict[str, Voice] = {}
        self._declared: dict[str, str] = {}  # the header's V: fields
        self._voice_id = ""
        self._label = ""
        self._tempo = 0.0
        self._last_field = ""

    def field(self, name: str, value: str) -> None:
        name = self._last_field = self._last_field if name == "+" else name
        if name in _DETAILS:
            self.sheet.details.append((_DETAILS[name], fields.plain_text(value)))
        elif name == "w":
            self.sheet.details.append(("words", fields.sung_words(value)))
            self.sheet.sung_voices.add(self._voice_id)
        elif name == "V" and value:
            self._change_voice(value[:200])
        elif name == "P":
            self._part(value)
        elif name == "Q" and self._voices:
            self._voice.measures[-1].set_tempo(self._voice.at, fields.beats_per_minute(value[:200]))
        elif name == "Q":
            self._tempo = fields.beats_per_minute(value[:200])
        elif name in "KLM":
            self._set(name, value[:200])

    def music(self, line: str) -> None:
        if not self.in_body:
            raise HumdexError("undecodable", "The music starts before a K: field gives its key.")
        for symbol in _SYMBOL.finditer(line):
            kind = symbol.lastgroup or ""
            if kind == "field":
                self.field(symbol[kind][0], symbol[kind][2:].strip())
            else:
                _play(self._voice, kind, symbol[kind])

    def finished(self) -> Sheet:
        if not self.in_body:
            raise HumdexError("undecodable", "The tune has no K: field.")
        for voice in self._voices.values():
            voice.next_measure()
            self.sheet.staves.append(voice.measures[:-1])
        check_count(sum(map(len, self.sheet.staves)), MAX_BARS, "bars")
        return self.sheet

    @property
    def _voice(self) -> Voice:
        if self._voice_id not in self._voices:
            check_count(len(self._voices) + 1, MAX_VOICES, "voices")
            shift = fields.transposition(self._declared.get(self._voice_id, ""), self._defaults.transposition)
            voice = Voice(self._voice_id, replace(self._defaults, transposition=shift), self._label)
            voice.measures[0].set_tempo(0, self._tempo)
            self._voices[self._voice_id] = voice
        return self._voices[self._voice_id]

    def _set(self, name: str, value: str) -> None:
        settings = self._voice.settings if self._voices else self._defaults
        if name == "K":
            settings.key = fields.key_signature(value, settings.key)
            settings.transposition = fields.transposition(value, settings.transposition)
            self.in_body = True
        elif name == "L":
            settings.unit_beats = fields.note_beats(value) or settings.unit_beats
        else:
            settings.metre = fields.metre(value)

    def _change_voice(self, value: str) -> None:
        voice_id = value.split()[0]
        name = re.search(r'\b(?:name|nm)=("[^"]*"|\S+)', value)
        if name or voice_id not in self.sheet.voice_names:
            self.sheet.voice_names[voice_id] = name[1] if name else voice_id
        if self.in_body:
            self._voice_id = voice_id
            self._voice.settings.transposition = fields.transposition(value, self._voice.settings.transposition)
        else:
            self._voice_id = self._voice_id or voice_id
            self._declared[voice_id] = value

    def _part(self, value: str) -> None:
        if not self.in_body:
            self.sheet.form = fields.form(value)
        elif re.fullmatch("[A-Z]", value):
            self._label = value
            for voice in self._voices.values():
                if not voice.at or self.sheet.form:
                    measure = voice.next_measure()
                    measure.label, measure.after_double_bar = value, True


def _play(voice: Voice, kind: str, text: str) -> None:
    match kind:
        case "note" | "old_chord":
            voice.chord(text)
        case "chord":
            notes, _, length = text.partition("]")
            voice.chord(re.sub(r'![^!]*!|"[^"]*"', "", notes), length.lstrip("-"))
            if length.startswith("-"):  # the tie belongs after the length, but is also typed before it
                voice.tie()
        case "rest":
            voice.rest(text)
        case "rest_bars":
            voice.rest_bars(int(text or 1))
        case "bar":
            voice.bar_line(text)
        case "ending":
            voice.ending(text)
        case "tie":
            voice.tie()
        case "broken":
            voice.broken_rhythm(text)
        case "tuplet":
            voice.tuplet(text)
        case "overlay":
            voice.overlay()
        case "annotation" | "chord_symbol" | "decoration" | "old_decoration" | "sign":
            voice.direction(text)
