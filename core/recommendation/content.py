"""What a song is like, as one vector: its melody's habits, its tags and its sound.

Libraries store these vectors, so a change to `PARTS` needs a migration. No search network is involved, and they stay
valid when one is retrained. A histogram is kept as the roots of its shares, which makes it a unit vector.
"""

from typing import NamedTuple

import numpy as np

from humdex.core.arrays import Bools, Floats, Ints
from humdex.core.melody.sequence import STEP, UNITS_PER_DOUBLING, WHOLE_STEP
from humdex.core.tagging.circle import EMOTIONS
from humdex.core.tagging.tags import GENRES, SOUND_DIMENSIONS, Tag, Tags


class Part(NamedTuple):
    size: int
    weight: float


PARTS = {
    "moves": Part(75, 1.0),  # intervals, pairs of steps, and pairs of duration ratios
    "pace": Part(9, 0.45),
    "rests": Part(5, 0.45),
    "length": Part(6, 0.3),
    "emotion": Part(len(EMOTIONS), 0.4),
    "genre": Part(len(GENRES), 1.0),
    "sound": Part(SOUND_DIMENSIONS, 1.0),
}
_EDGES = np.cumsum([0, *(part.size for part in PARTS.values())])
DIMENSIONS = int(_EDGES[-1])


def content_vector(sequence: bytes, tags: Tags) -> Floats:
    """A part that the song lacks, as a score lacks a sound, is all zeros."""
    steps = np.frombuffer(sequence, STEP)
    doublings = np.cumsum(steps["log_ratio"]) / UNITS_PER_DOUBLING  # of each note's duration, from one second
    parts: dict[str, Floats | list[float]] = {
        "moves": _shares(np.bincount(_moves(steps[1:]), minlength=PARTS["moves"].size)),
        "pace": _spread(doublings * 1.5 + 5.5, PARTS["pace"].size),
        "rests": _spread(steps["sounding"] * (4 / WHOLE_STEP), PARTS["rests"].size),
        "length": _spread(np.log2([len(steps)]) - 4, PARTS["length"].size),
        "emotion": _by_label(tags.emotion),
        "genre": _by_label(tags.genre),
        "sound": tags.sound,
    }
    return np.concatenate([parts[name] if len(parts[name]) else np.zeros(size) for name, (size, _) in PARTS.items()])


def contrasted(vectors: Floats) -> Floats:
    """Unit vectors of what sets each song apart from the others, so that what all of them share counts for nothing."""
    apart = vectors.astype(np.float32)
    for start, (size, weight) in zip(_EDGES, PARTS.values(), strict=False):
        part = apart[:, start : start + size]
        present = part.any(axis=1, keepdims=True)
        # One more than the count, or a library's only recording would have nothing left of its sound.
        np.subtract(part, part.sum(axis=0) / np.float32(present.sum() + 1), out=part, where=present)
        part *= weight
    return unit(apart)


def has_sound(vectors: Floats) -> Bools:
    return np.asarray(vectors[:, -SOUND_DIMENSIONS:].any(axis=1))


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)[:, None]


def _moves(steps: np.ndarray) -> Ints:
    semitones = steps["semitones"].astype(np.int64)
    contour = np.sign(semitones) * (1 + (np.abs(semitones) > 2)) + 2
    rhythm = np.rint(steps["log_ratio"] / UNITS_PER_DOUBLING).clip(-2, 2).astype(np.int64) + 2
    pairs = 25 + contour[:-1] * 5 + contour[1:], 50 + rhythm[:-1] * 5 + rhythm[1:]
    return np.concatenate((semitones.clip(-12, 12) + 12, *pairs))


def _spread(places: Floats, size: int) -> Floats:
    """A histogram in which a value is shared between the two bins beside it."""
    return _shares(np.maximum(1 - np.abs(places.clip(0, size - 1) - np.arange(size)[:, None]), 0).sum(axis=1))


def _shares(counts: np.ndarray) -> Floats:
    return np.sqrt(counts / max(counts.sum(), 1))


def _by_label(tags: list[Tag]) -> Floats:
    return np.sqrt([tag.probability for tag in sorted(tags, key=lambda tag: tag.label)])
