"""A recording to notes, and notes to a file."""

from itertools import pairwise
from typing import Literal, Self

from flask import Response
from pydantic import Field, model_validator

from humdex.core.notation.piece import FORMATS, STAFF_WIDTH_PX, Piece, Transcript
from humdex.core.transcription.transcribe import METHODS, HeardNote, Transcription, transcribe
from humdex.server.inputs import Json, Options, Recording
from humdex.server.operation import Routes
from humdex.server.routes.search import PlayedNote
from humdex.server.tokens import Access

# Searches wait behind this work, so longer recordings are left to the command line.
MAX_TRANSCRIBE_S = 600
MAX_NOTES = 6000

routes = Routes("transcribe")


class TranscribeOptions(Options):
    method: Literal[METHODS] = Field("auto", description="How notes are found.")  # type: ignore[valid-type]


class NotationOptions(Options):
    format: Literal[tuple(FORMATS)] = Field(description="svg is the staff; png is a piano roll.")  # type: ignore[valid-type]
    width_px: int = Field(STAFF_WIDTH_PX, ge=240, le=4000, description="The staff's width, for svg.")


class WrittenNote(PlayedNote):
    midi: int = Field(ge=12, le=127)
    confidence: float = Field(1, ge=0, le=1)


class Notes(Json):
    """A transcription, as it came or corrected. The title heads a MusicXML score."""

    notes: list[WrittenNote] = Field(max_length=MAX_NOTES, fail_fast=True)
    tuning_cents: int = Field(0, ge=-50, le=50)
    title: str = Field("", max_length=300)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if any(later.onset_s <= note.onset_s for note, later in pairwise(self.notes)):
            raise ValueError("give one note at a time, in order: each onset_s must come after the last")
        return self


@routes.post("/transcribe")
@routes.operation(Access.READ, queued=True)
def transcribe_recording(options: TranscribeOptions, body: Recording) -> Transcript:
    """Transcribe a recording.

    Takes up to 10 minutes of one voice or instrument. Silence and noise give no notes. Nothing that is sent is kept.
    """
    return Piece(transcribe(body.audio.read(), options.method, max_s=MAX_TRANSCRIBE_S)).transcript


@routes.post("/notation")
@routes.operation(Access.READ, queued=True, media=[kind.media_type for kind in FORMATS.values()])
def write_notation(options: NotationOptions, body: Notes) -> Response:
    """Write notes as a file.

    Takes what transcribing answers, and estimates its key, metre and tempo afresh.
    """
    heard = Transcription(body.tuning_cents, [HeardNote(**note.model_dump()) for note in body.notes])
    kind = FORMATS[options.format]
    content = kind.write(Piece(heard, body.title, staff_width_px=options.width_px))
    disposition = f"attachment; filename=notes{kind.suffixes[0]}"
    return Response(content, mimetype=kind.media_type, headers={"Content-Disposition": disposition})
