"""The catalog: listing, adding, editing and removing songs."""

from dataclasses import dataclass

from flask import Response
from pydantic import ConfigDict, Field

from humdex.core.audio.excerpt import MEDIA_TYPE
from humdex.core.errors import HumdexError
from humdex.core.melody.types import Note
from humdex.indexer.analysis import is_recording
from humdex.indexer.results import Job, SimilarSong, Song, SongPage
from humdex.server.access import to_hear
from humdex.server.inputs import File, Form, Json, Options
from humdex.server.operation import Routes, in_turn
from humdex.server.routes.search import FilterOptions, Seconds, TopOptions
from humdex.server.service import service
from humdex.server.tokens import Access

MAX_PAGE_SONGS = 1000
EXCERPT_S = 30

routes = Routes("songs")


class PageOptions(Options):
    limit: int = Field(50, ge=0, le=MAX_PAGE_SONGS, description="How many songs to list.")
    offset: int = Field(0, ge=0, lt=2**31, description="How many to skip.")


class ListOptions(FilterOptions, PageOptions):
    q: str = Field("", max_length=1000, description="Text to look for.")


class ExcerptOptions(Options):
    start_s: Seconds = Field(0, description="Where to start, in the song's time.")
    end_s: Seconds | None = Field(None, description=f"Where to end: {EXCERPT_S} s later, at most and by default.")


class Upload(Form):
    """A score or a recording. What is left out is taken from the file; the id is then generated."""

    file: File
    id: str | None = None
    title: str | None = None
    artist: str | None = None

    def arguments(self) -> tuple[bytes, str, str | None, str | None, str | None]:
        return self.file.read(), self.file.filename or "", self.id, self.title, self.artist


class Changes(Json):
    """What is left out stays as it is. `metadata` replaces all of the song's."""

    model_config = ConfigDict(extra="forbid")

    title: str | None = None
    artist: str | None = None
    metadata: dict[str, str] | None = None


@dataclass(frozen=True)
class Added(Song):
    """The file's first song, and in `songs` all of them: a tunebook holds many."""

    songs: list[Song]


@dataclass(frozen=True)
class SongNotes:
    notes: list[Note]


@dataclass(frozen=True)
class TagCounts:
    """How many songs each label selects."""

    genre: dict[str, int]
    instrument: dict[str, int]
    emotion: dict[str, int]


@dataclass(frozen=True)
class SimilarSongs:
    results: list[SimilarSong]


@routes.get("/songs")
@routes.operation(Access.READ)
def list_songs(options: ListOptions) -> SongPage:
    """List songs, a page at a time."""
    return service().library.songs(options.q, options.limit, options.offset, options.filters())


@routes.get("/tags")
@routes.operation(Access.SEARCH)
def count_tags() -> TagCounts:
    """List the tags that songs can be filtered by."""
    return TagCounts(**service().library.tags())


@routes.post("/songs")
@routes.operation(Access.WRITE, status=201, errors=["id_taken", "busy"])
def add_song(body: Upload) -> Added:
    """Add a file.

    Its songs can be found as soon as the reply comes. A recording is analysed as a job, and this waits for it.
    """
    library, arguments = service().library, body.arguments()
    if is_recording(*arguments[:2]):
        job = service().awaited.run(lambda: library.job(library.submit(*arguments).id, wait=True))
        if not job.songs:
            raise HumdexError(**job.error or {"code": "not_found", "message": "The song was removed at once."})
        songs = job.songs
    else:
        songs = in_turn(lambda: library.add(*arguments))
    return Added(**vars(songs[0]), songs=songs)


@routes.post("/jobs")
@routes.operation(Access.WRITE, status=202, errors=["id_taken", "busy"])
def start_job(body: Upload) -> Job:
    """Add a file without waiting for its analysis.

    The file is safe in the library as soon as the reply comes.
    """
    return service().library.submit(*body.arguments())


@routes.get("/jobs/<text:id>")
@routes.operation(Access.WRITE, errors=["not_found"])
def get_job(id: str) -> Job:
    """Get the state of an upload's analysis."""
    return service().library.job(id)


@routes.get("/songs/<text:id>")
@routes.operation(Access.READ, errors=["not_found"])
def get_song(id: str) -> Song:
    """Get a song."""
    return service().library.song(id)


@routes.patch("/songs/<text:id>")
@routes.operation(Access.WRITE, errors=["not_found"])
def edit_song(id: str, body: Changes) -> Song:
    """Change a song's title, artist or metadata."""
    return service().library.edit(id, body.title, body.artist, body.metadata)


@routes.delete("/songs/<text:id>")
@routes.operation(Access.WRITE, status=204, errors=["not_found"])
def remove_song(id: str) -> None:
    """Delete a song."""
    service().library.remove([id])


@routes.get("/songs/<text:id>/notes")
@routes.operation(Access.READ, errors=["not_found"])
def get_notes(id: str) -> SongNotes:
    """Get a song's melody."""
    return SongNotes(service().library.melody(id).notes())


@routes.get("/songs/<text:id>/similar")
@routes.operation(Access.READ, queued=True, errors=["not_found"])
def similar_songs(id: str, options: TopOptions) -> SimilarSongs:
    """List the songs whose melody, tags and sound are most like this one's."""
    return SimilarSongs(service().library.similar(id, options.top))


@routes.get("/songs/<text:id>/excerpt")
@routes.operation(to_hear, queued=True, media=[MEDIA_TYPE], errors=["not_found", "no_recording"])
def get_excerpt(id: str, options: ExcerptOptions) -> Response:
    """Get a passage of a song's recording.

    For the owner alone, unless previews are on.
    """
    latest_s = options.start_s + EXCERPT_S
    end_s = latest_s if options.end_s is None else min(options.end_s, latest_s)
    return Response(service().library.excerpt(id, options.start_s, end_s), mimetype=MEDIA_TYPE)
