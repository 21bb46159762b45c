"""Standard MIDI files."""

from typing import Any

import numpy as np
import symusic

from humdex.core.melody.types import Melody

TICKS_PER_BEAT = 960
VELOCITY = 90


def midi_bytes(melody: Melody, *, tempo_bpm: float = 120) -> bytes:
    """One track that plays the notes at their own times. The tempo says only where the beats fall among them."""
    onsets, offsets = np.rint(np.array([melody.onset_s, melody.offset_s]) * TICKS_PER_BEAT * tempo_bpm / 60)
    track: Any = symusic.Track("Melody")
    track.notes = symusic.Note.from_numpy(
        time=onsets.astype(np.int32),
        duration=(offsets - onsets).clip(1).astype(np.int32),
        pitch=melody.midi.astype(np.int8),
        velocity=np.full(len(melody), VELOCITY, np.int8),
    )
    score: Any = symusic.Score(TICKS_PER_BEAT)
    score.tempos.append(symusic.Tempo(0, tempo_bpm))
    score.tracks.append(track)
    return score.dumps_midi()
