"""Finding a song from a recording, from notes or from a pitch track."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from humdex.core.matching.match import METHODS
from humdex.core.melody.types import Melody, Note, PitchTrack
from humdex.indexer.results import SearchResult
from humdex.server.inputs import Json, Options, Recording
from humdex.server.monitor import record_stages
from humdex.server.operation import Routes
from humdex.server.service import service
from humdex.server.tokens import Access

MAX_TOP = 100

Midi = Annotated[float, Field(ge=0, le=127)]
Seconds = Annotated[float, Field(ge=0, le=1e6)]

routes = Routes("search")


class TopOptions(Options):
    top: int = Field(10, ge=1, le=MAX_TOP, description="How many tunes to list.")


class FilterOptions(Options):
    where: list[Annotated[str, Field(pattern="^[^:]+:")]] = Field(
        [], max_length=20, description="KEY:VALUE. Only songs whose metadata or tags have them all."
    )

    def filters(self) -> dict[str, str]:
        return dict(pair.split(":", 1) for pair in self.where)


class SearchOptions(FilterOptions, TopOptions):
    method: Literal[METHODS] = Field("auto", description="How candidates are ranked.")  # type: ignore[valid-type]


class PlayedNote(Json):
    midi: Midi
    onset_s: Seconds
    offset_s: Seconds

    @model_validator(mode="after")
    def _lasts(self) -> Self:
        if self.offset_s <= self.onset_s:
            raise ValueError("offset_s must come after onset_s")
        return self


class Pitch(Json):
    """Pitch at even steps; 0 is unvoiced."""

    step_s: float = Field(gt=0, le=1)
    midi: list[Midi] = Field(fail_fast=True)


class Tune(Json):
    """Either notes or a pitch track."""

    notes: list[PlayedNote] | None = Field(None, fail_fast=True)
    pitch: Pitch | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.notes is None) == (self.pitch is None):
            raise ValueError("give either notes or pitch")
        return self

    def source(self) -> Melody | PitchTrack:
        if self.pitch:
            return PitchTrack(self.pitch.step_s, np.array(self.pitch.midi))
        return Melody.from_notes(Note(round(note.midi), note.onset_s, note.offset_s) for note in self.notes or ())


@routes.post("/search")
@routes.operation(Access.SEARCH, queued=True)
def search(options: SearchOptions, body: Recording | Tune) -> SearchResult:
    """Find a song.

    Takes a recording or a short score as multipart, or notes or a pitch track as JSON. The nearest tunes are listed
    even when `match` is false. Nothing that is sent is kept.
    """
    source = body.audio.read() if isinstance(body, Recording) else body.source()
    result = service().library.search(source, options.top, options.method, options.filters())
    record_stages(result.stage_ms)
    return result
