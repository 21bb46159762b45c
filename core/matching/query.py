"""Whatever a user searches with, checked and turned into frames of pitch."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.audio.decode import decode
from humdex.core.errors import HumdexError
from humdex.core.matching.confidence import EARLY_S, SURE, SURE_EARLY
from humdex.core.matching.contour import FRAME_S, Contour, contour_of, frames_of
from humdex.core.matching.typed import frames_of_melody
from humdex.core.melody.types import Melody, PitchTrack
from humdex.core.scores.read import looks_like_score, read_score
from humdex.core.transcription.pitch import track_pitch

MIN_QUERY_S = 2
MAX_QUERY_S = 60
MAX_QUERY_BYTES = 32 * 2**20
MAX_QUERY_NOTES = 1000
SLACK_S = 0.25  # codecs pad a recording
MIN_SUNG_S = 0.7
MIN_NOTES = 3
ENOUGH_NOTES = 10  # this many notes make a query however fast they go by
SILENT_PEAK = 1e-4


@dataclass(frozen=True)
class Query:
    contour: Contour
    sure_from: float  # the confidence that a match needs
    stage_ms: dict[str, float]


def read_query(source: bytes | Melody | PitchTrack) -> Query:
    """Bytes hold audio or a short score."""
    if isinstance(source, Melody):
        return _from_notes(source)
    if isinstance(source, PitchTrack):
        return _from_pitch(source)
    if not source:
        raise HumdexError("empty", "The file is empty.")
    if len(source) > MAX_QUERY_BYTES:
        raise HumdexError("too_large", f"A query may be at most {MAX_QUERY_BYTES // 2**20} MiB.")
    return _from_score(source) if looks_like_score(source) else _from_audio(source)


def _from_score(data: bytes) -> Query:
    return _from_notes(read_score(data, enough=1)[0].lines[0])


def _from_audio(data: bytes) -> Query:
    started = perf_counter()
    audio = decode(data, MAX_QUERY_S + SLACK_S)
    _check_length(len(audio.samples) / audio.rate_hz)
    if np.ptp(audio.samples) < SILENT_PEAK:
        raise HumdexError("silent", "The recording is silent. Check the microphone, and hum closer to it.")
    decoded = perf_counter()
    contour = _sung(frames_of(track_pitch(audio)))
    stage_ms = {"decode": 1000 * (decoded - started), "pitch": 1000 * (perf_counter() - decoded)}
    return Query(contour, _sure_from(audio.duration_s), stage_ms)


def _from_pitch(track: PitchTrack) -> Query:
    if not len(track.midi):
        raise HumdexError("empty", "The pitch track is empty.")
    if not 0 < track.step_s < np.inf:
        raise HumdexError("invalid", "The pitch track's step must be a positive number of seconds.")
    _check_pitches(track.midi)
    _check_length(track.duration_s)
    return Query(_sung(frames_of(track)), _sure_from(track.duration_s), {})


def _from_notes(melody: Melody) -> Query:
    if not len(melody):
        raise HumdexError("empty", "There are no notes.")
    _check_pitches(melody.midi)
    if not (np.isfinite(melody.step_s) & (melody.offset_s > melody.onset_s)).all():
        raise HumdexError("invalid", "Every note must end after it starts.")
    if len(melody) > MAX_QUERY_NOTES:
        raise HumdexError("too_long", f"A query may hold at most {MAX_QUERY_NOTES} notes.")
    _check_length(max(float(melody.step_s.sum()), MIN_QUERY_S * (len(melody) >= ENOUGH_NOTES)))
    if len(melody) < MIN_NOTES:
        raise HumdexError("no_melody", f"A tune needs at least {MIN_NOTES} notes.")
    # At a singer's pace, a minute of fast notes would last six, and cost as much to search.
    return Query(_sung(frames_of_melody(melody)[: round(MAX_QUERY_S / FRAME_S)], typed=True), SURE, {})


def _sure_from(length_s: float) -> float:
    return SURE_EARLY if length_s < EARLY_S else SURE


def _check_pitches(midi: Floats | Ints) -> None:
    if not ((midi >= 0) & (midi <= 127)).all():
        raise HumdexError("invalid", "Pitches must be MIDI numbers from 0 to 127.")


def _check_length(length_s: float) -> None:
    if length_s < MIN_QUERY_S - 1e-3:
        raise HumdexError("too_short", f"The query lasts {length_s:.1f} s. Give at least {MIN_QUERY_S} s of the tune.")
    if length_s > MAX_QUERY_S + SLACK_S:
        raise HumdexError("too_long", f"The query lasts over {MAX_QUERY_S} s. Give a shorter passage.")


def _sung(frames: Floats, typed: bool = False) -> Contour:
    contour = contour_of(frames, typed)
    if contour.voiced.sum() * FRAME_S < MIN_SUNG_S:
        raise HumdexError(
            "no_melody", "Too little of it has a steady pitch. Hum or sing the tune clearly, somewhere quiet."
        )
    return contour
