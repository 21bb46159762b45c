"""What a search finds, before songs are named."""

from dataclasses import dataclass

from humdex.core.melody.types import PitchTrack

METHODS = ("auto", "edit", "dtw", "oscm", "attention")


@dataclass(frozen=True)
class Match:
    """A passage of a line that resembles the hum. Times count from the line's first onset."""

    line_id: int
    confidence: float
    start_s: float
    end_s: float
    transpose_semitones: float  # hum minus song
    hum: PitchTrack  # the hum moved into the song's key and time, from `start_s` on


@dataclass(frozen=True)
class Ranking:
    """The best matches, one for each song and for each distinct melody, best first."""

    matches: list[Match]
    sure: bool
    stage_ms: dict[str, float]
