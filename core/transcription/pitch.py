"""Following the pitch of one voice, whistle or instrument, alone or over music."""

from humdex.core.audio.decode import Audio
from humdex.core.melody.types import PitchTrack
from humdex.core.transcription.lead import follow


def track_pitch(audio: Audio) -> PitchTrack:
    """Every 16 ms, from C1 to C♯8, and the same at any loudness. Takes audio as `decode` gives it."""
    return follow([audio.samples]).main().track()
