"""Melodies for notation to write down."""

import io
import wave

import numpy as np
from hypothesis import strategies as st

from humdex.core.melody.types import Melody, Note
from humdex.core.notation.piece import Piece
from humdex.core.transcription.transcribe import HeardNote, Transcription


def played(melody, seed=0):
    """Onsets off by 20 ms or so, a tempo that wanders by 8%, and notes let go a little early."""
    random = np.random.default_rng(seed)
    pace = 1 + 0.08 * np.sin(melody.onset_s / 4 + random.uniform(0, 2 * np.pi))
    onset_s = 1 + np.cumsum(np.append(0, (melody.step_s * pace)[:-1])) + random.normal(0, 0.02, len(melody))
    length_s = (melody.offset_s - melody.onset_s) * pace * random.uniform(0.8, 1, len(melody))
    order = np.argsort(onset_s)
    return Melody.top_voice(melody.midi, onset_s[order], onset_s[order] + length_s)


def timed(midi, beats, tempo_bpm=100):
    """Notes back to back, of so many beats each. A pitch of None is a rest."""
    edges_s = np.cumsum([0, *beats]) * 60 / tempo_bpm
    return Melody.from_notes(Note(m, *edges_s[i : i + 2]) for i, m in enumerate(midi) if m is not None)


SCALE = timed([55, 57, 59, 60, 62, 64, 66, 67], [1] * 8)


def silence_wav(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, 8000, 0, "NONE", ""))
        wav.writeframes(bytes(16_000 * seconds))
    return file.getvalue()


def piece_of(melody, **options):
    heard = [HeardNote(note.onset_s, note.offset_s, note.midi, 0.9) for note in melody.notes()]
    return Piece(Transcription(0, heard), **options)


@st.composite
def melodies(draw):
    """Any notes at all, from a blur to long pauses."""
    seconds = st.floats(0.01, 1.5) | st.floats(0.01, 100)
    rows = draw(st.lists(st.tuples(st.integers(12, 127), seconds, st.floats(0.2, 1)), max_size=25))
    onsets_s = np.cumsum([0, *(step_s for _, step_s, _ in rows)])
    return Melody.from_notes(
        Note(m, t, t + step_s * share) for (m, step_s, share), t in zip(rows, onsets_s[:-1], strict=True)
    )
