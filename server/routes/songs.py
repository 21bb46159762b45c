"""The catalog: listing, adding, editing and removing songs."""

from dataclasses import dataclass

from pydantic import ConfigDict, Field

from humdex.core.melody.types import Note
from humdex.indexer.results import SimilarSong, Song, SongPage
from humdex.server.inputs import File, Form, Json, Options
from humdex.server.operation import Routes
from humdex.server.routes.search import TopOptions
from humdex.server.service import service
from humdex.server.tokens import Access

MAX_PAGE_SONGS = 1000

routes = Routes("songs")


class PageOptions(Options):
    q: str = Field("", max_length=1000, description="Text to look for.")
    limit: int = Field(50, ge=0, le=MAX_PAGE_SONGS, description="How many songs to list.")
    offset: int = Field(0, ge=0, lt=2**31, description="How many to skip.")


class Upload(Form):
    """A score or a sung recording. What is left out is taken from the file; the id is then generated."""

    file: File
    id: str | None = None
    title: str | None = None
    artist: str | None = None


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
class SimilarSongs:
    results: list[SimilarSong]


@routes.get("/songs")
@routes.operation(Access.READ)
def list_songs(options: PageOptions) -> SongPage:
    """List songs, a page at a time."""
    return service().library.songs(options.q, options.limit, options.offset)


@routes.post("/songs")
@routes.operation(Access.WRITE, queued=True, status=201, errors=["id_taken"])
def add_song(body: Upload) -> Added:
    """Add a file.

    Its songs can be found as soon as the reply comes.
    """
    songs = service().library.add(body.file.read(), body.file.filename or "", body.id, body.title, body.artist)
    return Added(**vars(songs[0]), songs=songs)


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
    """List songs whose melodies move like this one's."""
    return SimilarSongs(service().library.similar(id, options.top))
