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
from humdex.core.transcription.lead import follow
from humdex.core.transcription.tuning import tuning_cents

MIN_NOTES = 6
_FULLER = 1.1  # times the notes, from which the line with the instruments' fills is kept too


def read_recording(source: bytes | Path, max_s: float, listen: Callable[[Floats], None] | None = None) -> Tune:
    """Its melody, and the details in its tags. Raises `no_melody`, and as `decode` does.

    `listen` is handed each block of samples at RATE_HZ, so that other analyses need not decode the file again.
    """
    labels = read_labels(source)
    blocks = decode_blocks(source, max_s)
    lead = follow(_overheard(blocks, listen) if listen else blocks)
    hearings = [lead.main(), lead.everything] if lead.accompanied else [lead.everything]
    cents = tuning_cents(hearings[0].track())
    main, *others = (decode_notes(neural.evidence(hearing, cents), STEP_S)[0] for hearing in hearings)
    lines = [main, *(other for other in others if len(other) > _FULLER * len(main))]
    lines = [line for line in lines if len(line) >= MIN_NOTES and np.ptp(line.midi)]
    if not lines:
        raise HumdexError("no_melody", f"No melody was heard: a song needs {MIN_NOTES} notes, not all alike.")
    return described_tune(tuple(lines), labels)


def _overheard(blocks: Iterable[Floats], listen: Callable[[Floats], None]) -> Iterator[Floats]:
    for block in blocks:
        listen(block)
        yield block
