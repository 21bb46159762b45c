"""The re-ranker: a network in which each eighth of a second of the hum attends to the notes of a passage.

The DTW path tells it where to look, and the DTW score where to start. What it adds is a learned sense of which errors
singers make and which they do not.
"""

import numpy as np
from numba import njit

from humdex.core.arrays import Floats
from humdex.core.matching.contour import Contour
from humdex.core.matching.dtw import STEP_S, Path, dtw_paths
from humdex.core.matching.encoder import model_folder, network
from humdex.core.matching.passages import Passages
from humdex.core.matching.windows import SEMITONES_PER_UNIT

ATTENTION = "attention.onnx"
FRAMES_PER_TOKEN = 4
# Tokens and notes both begin with a time on the passage's clock and a pitch in the song's key.
TOKEN_FEATURES = 23
NOTE_FEATURES = 6
NOWHERE_S = 1000.0


def attention_scores(contour: Contour, passages: Passages) -> Floats:
    return network(model_folder() / ATTENTION).run(None, attention_inputs(contour, passages))[0]


def attention_inputs(contour: Contour, passages: Passages) -> dict[str, Floats]:
    count = len(passages.key)
    hum = np.zeros((count, len(contour.midi) // FRAMES_PER_TOKEN, TOKEN_FEATURES), np.float32)
    notes = np.zeros((count, np.diff(passages.notes.bounds).max(), NOTE_FEATURES), np.float32)
    notes[:, :, 0] = NOWHERE_S
    path = dtw_paths(contour, passages)
    key, level = path.key.mean(1), contour.midi.mean()
    _draw_notes(passages, level - key, notes)
    _draw_hum(contour, path, key, level, notes, hum)
    return {"hum": hum, "notes": notes, "warped": path.score}


@njit(cache=True, nogil=True, fastmath=True)
def _draw_notes(passages: Passages, level: Floats, out: Floats) -> None:
    midi, step_s, bounds = passages.notes
    for row in range(len(out)):
        at_s = passages.start_s[row]
        for note in range(bounds[row], bounds[row + 1]):
            before, after = midi[max(note - 1, bounds[row])], midi[min(note + 1, bounds[row + 1] - 1)]
            drawn = out[row, note - bounds[row]]
            drawn[0], drawn[1] = at_s, (midi[note] - level[row]) / SEMITONES_PER_UNIT
            drawn[2], drawn[3] = step_s[note], np.log(step_s[note] / 0.35)
            drawn[4], drawn[5] = _softened(midi[note] - before), _softened(after - midi[note])
            at_s += step_s[note]


@njit(cache=True, nogil=True, fastmath=True)
def _draw_hum(contour: Contour, path: Path, key: Floats, level: np.floating, notes: Floats, out: Floats) -> None:
    """Each token has five features of its own, then nine for each of its two DTW steps."""
    for row in range(len(out)):
        note = 0
        for step in range(2 * out.shape[1]):
            song_s, before = path.song_s[row, step], note
            while note + 1 < notes.shape[1] and notes[row, note + 1, 0] < song_s + STEP_S / 2:
                note += 1
            beyond = not -STEP_S <= song_s - notes[row, note, 0] <= notes[row, note, 2]
            aim = notes[row, note, 1] * SEMITONES_PER_UNIT + level + path.key[row, step] - key[row]
            token, frame = out[row, step // 2], 2 * step
            token[0], token[1] = song_s, (contour.midi[frame - step % 2] - level) / SEMITONES_PER_UNIT
            token[2], token[3], token[4] = path.key[row, step] - key[row], path.used[row, step], beyond
            part = token[5 + 9 * (step % 2) :]
            for half in range(2):
                part[half] = contour.voiced[frame + half]
                part[2 + half] = contour.voiced[frame + half] * _softened(contour.midi[frame + half] - aim)
            part[4] = _softened(contour.midi[frame + 1] - contour.midi[max(frame - 1, 0)])
            part[5] = max(contour.edge[frame], contour.edge[frame + 1])
            part[6] = note > before and step > 0
            part[7] = (song_s - path.song_s[row, step - 1]) / STEP_S - 1 if step else 0
            part[8] = (abs(part[2]) + abs(part[3])) / 2


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _softened(semitones: float) -> float:
    return semitones / (1 + abs(semitones) / 3)
