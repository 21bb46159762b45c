"""Whether words suit a tune."""

from pydantic import Field

from humdex.core.lyrics.fit import MAX_NOTES, LyricsFit, lyrics_fit
from humdex.core.lyrics.tune import USUAL_TEMPO_BPM, melody_of_beats, read_melody
from humdex.server.inputs import File, Form, Json
from humdex.server.operation import Routes
from humdex.server.tokens import Access

MAX_BEATS = 100_000

routes = Routes("lyrics")


class BeatNote(Json):
    midi: int = Field(ge=0, le=127)
    duration_beats: float = Field(ge=0.001, le=MAX_BEATS)
    rest_beats: float = Field(0, ge=0, le=MAX_BEATS, description="The rest before this note.")


class LyricsAndNotes(Json):
    """Plain text, and a tune in beats."""

    lyrics: str
    notes: list[BeatNote] = Field(max_length=MAX_NOTES, fail_fast=True)
    tempo_bpm: float = Field(USUAL_TEMPO_BPM, ge=10, le=1000)


class LyricsAndFile(Form):
    """Plain text, and a score or a recording of up to 10 minutes."""

    lyrics: str = ""
    melody: File


@routes.post("/lyrics-fit")
@routes.operation(Access.READ, queued=True)
def fit_lyrics(body: LyricsAndNotes | LyricsAndFile) -> LyricsFit:
    """Judge whether lyrics fit a melody.

    Takes English, with more or fewer syllables than notes. Stanzas that are each about the tune's length are sung to
    it in turn. Nothing that is sent is kept.
    """
    if isinstance(body, LyricsAndFile):
        return lyrics_fit(body.lyrics, read_melody(body.melody.read(), body.melody.filename or ""))
    notes = body.notes
    columns = (
        [note.midi for note in notes],
        [note.duration_beats for note in notes],
        [note.rest_beats for note in notes],
    )
    return lyrics_fit(body.lyrics, melody_of_beats(*columns, body.tempo_bpm))
