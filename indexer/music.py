"""A tune as the library stores it."""

from typing import NamedTuple

import numpy as np

from humdex.indexer.details import Details

BAR = np.dtype([("number", "<i4"), ("onset_s", "<f4")])
EMBEDDING = np.dtype("<f2")


class Line(NamedTuple):
    fingerprint: int
    first_onset_s: float
    sequence: bytes


class Music(NamedTuple):
    lines: list[Line]
    details: Details
    tags: Details
    recorded: bool
    duration_s: float
    stages: str
    embedding: bytes
    bars: bytes
