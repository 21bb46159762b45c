"""Running the pitch network, which search and transcription share."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from humdex.core.arrays import Floats
from humdex.core.melody.types import PitchTrack
from humdex.core.onnx import open_network
from humdex.core.transcription.features import network_inputs
from humdex.core.transcription.frames import STEP_S, chunks

WEIGHTS = Path(__file__).with_name("pitch.onnx")
_VOICED_ABOVE = 0.4


@dataclass(frozen=True, eq=False)
class Hearing:
    """For each frame, the likeliest pitch and four probabilities."""

    midi: Floats
    certainty: Floats  # that the pitch is right
    voiced: Floats  # that a pitch can be heard; it dips between syllables
    sounding: Floats  # that a written note lasts through the frame
    onset: Floats  # that a note begins

    def track(self) -> PitchTrack:
        return PitchTrack(STEP_S, self.midi * (self.voiced > _VOICED_ABOVE))


@cache
def _network() -> onnxruntime.InferenceSession:
    return open_network(WEIGHTS)


def hear(blocks: Iterable[Floats]) -> Hearing:
    """From one or more samples at RATE_HZ, in blocks of any size. Keeps 20 bytes a frame."""
    return Hearing(*np.hstack([hear_chunk(samples)[:, kept] for samples, kept in chunks(blocks)]))


def hear_chunk(samples: Floats) -> Floats:
    """A row for each field of `Hearing`."""
    return _network().run(None, network_inputs(samples))[0]
