"""A transcription with its key and rhythm worked out, and the files that it can be saved as."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property

from humdex.core.melody.key import Key, estimate_key
from humdex.core.melody.types import Melody
from humdex.core.notation.musicxml import musicxml_bytes
from humdex.core.notation.reference import Reference, Scores, score_notes
from humdex.core.notation.rhythm import Rhythm, find_rhythm
from humdex.core.synthesis.midi import midi_bytes
from humdex.core.transcription.transcribe import Transcription

STAFF_WIDTH_PX = 900


@dataclass(frozen=True)
class Transcript(Transcription):
    """The key, metre and tempo are estimates, and null when there are no notes. The tempo counts quarter notes."""

    key: str | None
    metre: str | None
    tempo_bpm: int | None

    def summary(self) -> str:
        if not self.notes:
            return "no notes"
        count = f"{len(self.notes):,} note{'s' * (len(self.notes) != 1)}"
        return f"{count}, {self.key}, {self.metre}, {self.tempo_bpm} bpm, tuning {self.tuning_cents:+} cents"


@dataclass(frozen=True)
class ScoredTranscript(Transcript):
    scores: Scores


@dataclass(frozen=True)
class Piece:
    heard: Transcription
    title: str = ""
    reference: Reference | None = None
    staff_width_px: int = STAFF_WIDTH_PX

    @cached_property
    def melody(self) -> Melody:
        return self.heard.melody()

    @cached_property
    def key(self) -> Key:
        return estimate_key(self.melody)

    @cached_property
    def rhythm(self) -> Rhythm:
        return find_rhythm(self.melody)

    @cached_property
    def transcript(self) -> Transcript:
        tuning_cents, notes = self.heard.tuning_cents, self.heard.notes
        plain = Transcript(tuning_cents, notes, None, None, None)
        if notes:
            plain = Transcript(tuning_cents, notes, self.key.name, self.rhythm.metre.name, self.rhythm.tempo_bpm)
        if self.reference is None:
            return plain
        return ScoredTranscript(**vars(plain), scores=score_notes(self.melody, self.reference))

    def json(self) -> bytes:
        return json.dumps(asdict(self.transcript)).encode() + b"\n"

    def csv(self) -> bytes:
        rows = (f"{note.onset_s},{note.offset_s},{note.midi},{note.confidence}\n" for note in self.heard.notes)
        return f"onset_s,offset_s,midi,confidence\n{''.join(rows)}".encode()

    def midi(self) -> bytes:
        return midi_bytes(self.melody, tempo_bpm=self.rhythm.tempo_bpm)

    def musicxml(self) -> bytes:
        return musicxml_bytes(self.melody.midi, self.rhythm, self.key, self.title)

    def svg(self) -> bytes:
        from humdex.core.notation.staff import staff_svg

        return staff_svg(self.musicxml(), self.staff_width_px)

    def png(self) -> bytes:
        from humdex.core.notation.roll import roll_png

        return roll_png(self.melody, self.reference, self.transcript.summary())


@dataclass(frozen=True)
class Format:
    write: Callable[[Piece], bytes]
    media_type: str
    suffixes: tuple[str, ...]


FORMATS = {
    "json": Format(Piece.json, "application/json", (".json",)),
    "csv": Format(Piece.csv, "text/csv", (".csv",)),
    "midi": Format(Piece.midi, "audio/midi", (".mid", ".midi")),
    "musicxml": Format(Piece.musicxml, "application/vnd.recordare.musicxml+xml", (".musicxml", ".xml")),
    "svg": Format(Piece.svg, "image/svg+xml", (".svg",)),
    "png": Format(Piece.png, "image/png", (".png",)),
}
