"""What the library answers with. The command line and the API both serialize these, with `dataclasses.asdict`."""

from dataclasses import dataclass
from typing import Literal

from humdex.core.melody.types import Note


@dataclass(frozen=True)
class SongName:
    id: str
    title: str
    artist: str


@dataclass(frozen=True)
class Song(SongName):
    metadata: dict[str, str]
    url: str | None  # `metadata["url"]`, when that is an http(s) address
    duration_s: float
    tags: dict[str, str]  # model-labelled genre, instrument and emotion, less those that `metadata` names
    recorded: bool  # it came from a recording, not a score


@dataclass(frozen=True)
class SongPage:
    songs: list[Song]
    total: int


@dataclass(frozen=True)
class SimilarSong(Song):
    score: float


@dataclass(frozen=True)
class Recommendation(SimilarSong):
    because: SongName  # the liked or played song that did most for it


@dataclass(frozen=True)
class MetSong(Song):
    opinion: Literal["like", "dismiss", "none"]
    plays: int


@dataclass(frozen=True)
class History:
    songs: list[MetSong]
    total: int


@dataclass(frozen=True)
class PlaysReport:
    imported: int
    unknown_songs: list[str]  # their rows were left out


@dataclass(frozen=True)
class Job:
    """The analysis of an upload. `ahead` counts the unfinished jobs before it."""

    id: str
    state: Literal["queued", "running", "done", "failed"]
    ahead: int
    songs: list[Song]
    error: dict[str, str] | None  # `code` and `message`

    @property
    def finished(self) -> bool:
        return self.state in ("done", "failed")


@dataclass(frozen=True)
class Contour:
    """Pitch at even steps; 0 is unvoiced."""

    step_s: float
    midi: list[float]


@dataclass(frozen=True)
class Result(Song):
    confidence: float
    start_s: float
    end_s: float
    transpose_semitones: float  # hum minus song
    key: str  # the song's, such as "G major"
    bar: int | None  # where the passage starts, for songs from notation
    also: list[SongName]
    notes: list[Note]  # the song's passage
    hum: Contour  # the hum moved into the song's key and time, from `start_s` on


@dataclass(frozen=True)
class SearchResult:
    match: bool
    results: list[Result]
    elapsed_ms: float
    stage_ms: dict[str, float]
