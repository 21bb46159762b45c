"""A recording to notes."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from humdex.core.audio.decode import decode_blocks
from humdex.core.errors import HumdexError
from humdex.core.melody.types import Melody, Note
from humdex.core.progress import Progress, unreported
from humdex.core.transcription import bayes, neural, peaks, svm, windows
from humdex.core.transcription.decoder import decode_notes
from humdex.core.transcription.frames import STEP_S
from humdex.core.transcription.hearing import hear
from humdex.core.transcription.lead import follow
from humdex.core.transcription.tuning import tuning_cents

CLASSIFIERS: dict[str, windows.Classifier] = {"peaks": peaks.classify, "bayes": bayes.classify, "svm": svm.classify}
METHODS = ("auto", *CLASSIFIERS, "neural")  # `auto` is `neural` for a solo, and follows the lead of a band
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
    """Reads a recording piece by piece. Silence and noise give no notes; faults are those of `decode`."""
    if method not in METHODS:
        raise HumdexError("invalid", f"There is no method {method!r}; choose from {', '.join(METHODS)}.")
    blocks = decode_blocks(source, max_s, partial(progress, "listening"))
    hearing = follow(blocks).main() if method == "auto" else hear(blocks)
    cents = tuning_cents(hearing.track())
    if method in CLASSIFIERS:
        # Their bands must be tuned, and the tuning is known only at the end of the first reading.
        blocks = decode_blocks(source, max_s, partial(progress, "naming notes"))
        evidence = windows.evidence(CLASSIFIERS[method], blocks, cents)
    else:
        evidence = neural.evidence(hearing, cents)
    melody, confidences = decode_notes(evidence, STEP_S)
    notes = [
        HeardNote(note.onset_s, note.offset_s, note.midi, round(confidence, 3))
        for note, confidence in zip(melody.notes(), confidences.tolist(), strict=True)
    ]
    return Transcription(cents if notes else 0, notes)
