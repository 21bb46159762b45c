"""A score's emotion, from its pace, register, touch, mode and chords."""

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.scores.part import TOGETHER_S, Part
from humdex.core.scores.tune import Tune
from humdex.core.tagging.circle import EMOTIONS, of_quadrants, valence_and_arousal
from humdex.core.tagging.classifier import shipped
from humdex.core.tagging.harmony import harmony
from humdex.core.tagging.tags import Tags, ranked

TEXTURES = ("played", "written", "melody")  # each has a model of its own
MIN_NOTES = 6
MAX_NOTES = 1500
_PLAYED_VELOCITIES = 12  # a sequencer or a notation program uses fewer
_MELODY_SHARE = 0.9  # of notes that start alone
_HARMONY_S = 0.5
_LONGEST_GAP_S = 3.0


def tag_score(tune: Tune) -> Tags:
    """Only the emotion: a score does not say how it sounds."""
    notes = tune.parts[0] if len(tune.parts) == 1 else Part.merged(list(tune.parts))
    if len(notes) < MIN_NOTES:
        return Tags()
    emotions = emotions_of(notes, _texture(notes, len(tune.parts)))
    valence, arousal = valence_and_arousal(emotions).round(3).tolist()
    return Tags(emotion=ranked(EMOTIONS, emotions), valence=valence, arousal=arousal)


def emotions_of(notes: Part, texture: str) -> Floats:
    """The probability of each of EMOTIONS."""
    rows = np.concatenate(score_blocks(notes, texture))[None]
    return of_quadrants(shipped(f"score_{texture}").probabilities(rows))


def _texture(notes: Part, parts: int) -> str:
    if notes.chord[-1] + 1 >= _MELODY_SHARE * len(notes) and _is_one_voice(notes):
        return "melody"
    # Loudness was learned from pianists, and means something else in a band's tracks.
    return "played" if parts <= 2 and len(np.unique(notes.velocity)) >= _PLAYED_VELOCITIES else "written"


def _is_one_voice(notes: Part) -> bool:
    return bool((notes.offset_s[:-2] <= notes.onset_s[2:]).mean() >= _MELODY_SHARE)


def score_blocks(notes: Part, texture: str) -> list[Floats]:
    """Features, in blocks of a kind. Of a long piece, they describe the middle."""
    start = max(len(notes) - MAX_NOTES, 0) // 2
    some = slice(start, start + MAX_NOTES)
    midi, onset_s = notes.midi[some], notes.onset_s[some]
    length_s = np.minimum(np.maximum(notes.offset_s[some] - onset_s, 0.03), 2.0)
    gaps_s = np.minimum(onset_s[1:] - onset_s[:-1], _LONGEST_GAP_S)
    chords = np.concatenate(([0], np.flatnonzero(gaps_s > TOGETHER_S) + 1))
    steps_s = np.concatenate((gaps_s[chords[1:] - 1], length_s[-1:]))
    time_s = np.concatenate(([0], gaps_s.cumsum()))
    rates = np.log(np.array([len(midi), len(chords), length_s.sum()]) / (time_s[-1] + length_s[-1]))
    top = np.maximum.reduceat(midi, chords)
    manner = [*rates, *_moments(np.log(length_s)), *_moments(np.log(steps_s)), *_moments(midi), *_moments(top)]
    if texture == "melody":
        # Written notes are held to the next, as played ones are not, and a tune is set in any octave.
        manner = [rates[1], *_moments(np.log(steps_s)), _moments(midi)[1]]
    summary, degrees = harmony(_chroma(midi, time_s, np.sqrt(steps_s.mean() if texture == "melody" else length_s)))
    if texture == "played":
        velocity = notes.velocity[some].astype(float)
        manner += [*_moments(velocity), *_moments(np.maximum.reduceat(velocity, chords))]
    return [np.array(manner), summary, degrees]


def _moments(values: Floats | Ints) -> tuple[float, float]:
    mean = float(values.sum()) / len(values)
    centred = values - mean
    return mean, (float(centred @ centred) / len(values)) ** 0.5


def _chroma(midi: Ints, time_s: Floats, weights: Floats) -> Floats:
    window = (time_s / _HARMONY_S).astype(int)
    weights = weights * np.exp2((60 - midi) / 24)  # the bass names the chord
    chroma = np.bincount(12 * window + midi % 12, weights, 12 * window[-1] + 24).reshape(-1, 12)
    chroma[1:] += 0.7 * chroma[:-1]  # broken chords
    return chroma
