"""The tune that words are tried against: notes in beats, a score or a recording."""

from collections.abc import Sequence
from pathlib import Path, PurePath

import numpy as np

from humdex.core.errors import HumdexError
from humdex.core.melody.types import Melody
from humdex.core.scores.read import MAX_SCORE_BYTES, SCORE_SUFFIXES, looks_like_score, read_only_tune
from humdex.core.transcription.transcribe import transcribe

USUAL_TEMPO_BPM = 120
MAX_RECORDING_S = 600


def melody_of_beats(
    midi: Sequence[int],
    duration_beats: Sequence[float],
    rest_beats: Sequence[float],
    tempo_bpm: float = USUAL_TEMPO_BPM,
) -> Melody:
    """A rest comes before its note."""
    times_s = np.cumsum(np.column_stack([rest_beats, duration_beats])) * 60 / tempo_bpm
    return Melody(np.array(midi, np.int16), times_s[::2], times_s[1::2])


def read_melody(source: bytes | Path, name: str) -> Melody:
    """The melody of a score's one tune, or the notes heard in a recording."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            head = file.read(MAX_SCORE_BYTES + 1)
    else:
        head = source
    if not looks_like_score(head) and PurePath(name).suffix.lower() not in SCORE_SUFFIXES:
        melody = transcribe(source, max_s=MAX_RECORDING_S).melody()
        if not len(melody):
            raise HumdexError("no_melody", "No notes were heard in the recording.")
        return melody
    return read_only_tune(head, name, "Save one in a file of its own.").lines[0]
