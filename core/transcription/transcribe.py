"""A recording to notes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from humdex.core.audio.decode import Audio, decode_blocks
from humdex.core.melody.types import Melody, Note
from humdex.core.progress import Progress, unreported
from humdex.core.transcription.pitch import track_pitch
from humdex.core.transcription.segment import notes_from_pitch
from humdex.core.transcription.tuning import tuning_cents

METHODS = ("auto", "peaks", "bayes", "svm", "neural")
MAX_RECORDING_S = 4 * 3600


@dataclass(frozen=True)
class HeardNote:
    onset_s: float
    offset_s: float
    midi: int
    confidence: float


@dataclass(frozen=True)
class Transcription:
    tuning_cents: int  # positive when sharp; the notes are already corrected for it
    notes: list[HeardNote]

    def melody(self) -> Melody:
        return Melody.from_notes(Note(note.midi, note.onset_s, note.offset_s) for note in self.notes)


def transcribe(
    source: bytes | Path, method: str = "auto", progress: Progress = unreported, max_s: float = MAX_RECORDING_S
) -> Transcription:
    track = track_pitch(Audio(np.concatenate(list(decode_blocks(source, max_s, progress)))))
    notes = notes_from_pitch(track).notes()
    return Transcription(tuning_cents(track), [HeardNote(n.onset_s, n.offset_s, n.midi, 1.0) for n in notes])
