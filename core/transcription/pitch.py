"""Following the pitch of one voice."""

from functools import cache

import numpy as np
from swift_f0 import SwiftF0

from humdex.core.audio.decode import Audio
from humdex.core.melody.types import PitchTrack
from humdex.core.melody.units import hz_to_midi

STEP_S = 0.016


@cache
def _tracker() -> SwiftF0:
    return SwiftF0(threads=1, spin=False)


def track_pitch(audio: Audio) -> PitchTrack:
    """The same at any loudness."""
    found = _tracker().detect(audio.samples * (0.5 / max(np.abs(audio.samples).max(), 1e-9)), audio.rate_hz)
    return PitchTrack(STEP_S, np.where(found.confidence >= 0.5, hz_to_midi(found.pitch_hz), 0).astype(np.float32))
