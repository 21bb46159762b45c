"""Queries whose right answers are known."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from humdex.core.arrays import Bools, Ints
from humdex.core.matching.contour import FRAME_S, Contour, contour_of
from humdex.core.matching.kinship import kinship
from humdex.indexer.segment import Segment
from humdex.training.search.singer import TYPED_SHARE, perform
from humdex.training.search.transcriber import TRANSCRIBED_SHARE, mistranscribe

MAX_NOTES_PER_S = 5


class Trial(NamedTuple):
    contour: Contour
    answers: Ints  # song keys
    weight: float = 1.0

    def cut(self, length_s: float, rng: Generator) -> Trial:
        """A stretch from anywhere in it, if that holds enough singing."""
        frames = round(length_s / FRAME_S)
        start = rng.choice(max(len(self.contour.midi) - frames, 0) + 1)
        part = self.contour.part(start, start + frames)
        return self._replace(contour=part) if part.voiced.mean() > 0.3 else self

    def is_right(self, segment: Segment, lines: Ints) -> Bools:
        """Which of those lines belong to an answer, or to another version of its tune."""
        true = [
            segment.lines.midi_of(line) for line in np.flatnonzero(np.isin(segment.song_keys, self.answers)).tolist()
        ]
        return kinship([segment.lines.midi_of(line) for line in lines.tolist()], true).max(1, initial=0) > 0.5


def simulated_trial(segment: Segment, length_s: float, rng: Generator) -> Trial:
    """A passage from anywhere in any song. It falls short of `length_s` only if the songs are that short."""
    midi, step_s, bounds = segment.lines
    frames, typed = round(length_s / FRAME_S), rng.random() < TYPED_SHARE
    for _ in range(20):
        line = rng.integers(len(segment))
        first = rng.integers(bounds[line], max(bounds[line + 1] - 3 * int(length_s), bounds[line] + 1))
        passage = slice(first, min(first + round(MAX_NOTES_PER_S * length_s), bounds[line + 1]))
        notes = midi[passage], step_s[passage]
        if not typed and rng.random() < TRANSCRIBED_SHARE:  # the matchers see only how the two sides differ
            notes = mistranscribe(*notes, rng)
        contour = contour_of(perform(*notes, typed, rng)[0], typed)
        if len(contour.midi) >= frames:
            break
    return Trial(contour.part(0, frames), segment.song_keys[line : line + 1])
