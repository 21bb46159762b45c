"""A recording as a song for the library."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.audio.decode import decode_blocks
from humdex.core.audio.labels import read_labels
from humdex.core.errors import HumdexError
from humdex.core.scores.text import described_tune
from humdex.core.scores.tune import Tune
from humdex.core.transcription import neural
from humdex.core.transcription.decoder import decode_notes
from humdex.core.transcription.frames import STEP_S
from humdex.core.transcription.hearing import hear
from humdex.core.transcription.tuning import tuning_cents

MIN_NOTES = 6


def read_recording(source: bytes | Path, max_s: float, listen: Callable[[Floats], None] | None = None) -> Tune:
    """Its melody, and the details in its tags. Raises `no_melody`, and as `decode` does.

    `listen` is handed each block of samples at RATE_HZ, so that other analyses need not decode the file again.
    """
    labels = read_labels(source)
    blocks = decode_blocks(source, max_s)
    hearing = hear(_overheard(blocks, listen) if listen else blocks)
    melody, _ = decode_notes(neural.evidence(hearing, tuning_cents(hearing.track())), STEP_S)
    if len(melody) < MIN_NOTES or not np.ptp(melody.midi):
        raise HumdexError("no_melody", f"No melody was heard: a song needs {MIN_NOTES} notes, not all alike.")
    return described_tune((melody,), labels)


def _overheard(blocks: Iterable[Floats], listen: Callable[[Floats], None]) -> Iterator[Floats]:
    for block in blocks:
        listen(block)
        yield block
