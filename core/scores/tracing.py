"""Tracing the melody through a part that also holds its accompaniment.

A small convolutional network reads the notes in order, chords from the top down, and gives each the probability that
it is melody. docs/models/melody.md says how it was trained.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.melody.types import Melody
from humdex.core.scores.part import Part

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

WEIGHTS = Path(__file__).with_name("melody.onnx")
MELODY_PROBABILITY = 0.4  # a missing note costs a search a little more than a stray one
NEIGHBOURS = 12  # notes on each side among which a note's forerunner and successor are looked for


def traced_notes(part: Part) -> Ints:
    """The places of the melody's notes."""
    probability = _probabilities(part)
    return part.one_a_chord(probability > MELODY_PROBABILITY, probability)


def melody_shares(lines: list[Melody], whole: Part) -> list[float]:
    """How much of each line, whose notes are all in `whole`, the network takes for the melody of the whole."""
    probability = _probabilities(whole)
    order = np.lexsort((-probability, whole.midi, whole.onset_s))  # of notes in unison, the likeliest comes first
    notes = (whole.onset_s + 1j * whole.midi)[order]  # complex numbers sort as pairs do
    return [float(probability[order[np.searchsorted(notes, line.onset_s + 1j * line.midi)]].mean()) for line in lines]


def _probabilities(part: Part) -> Floats:
    order, features = note_features(part)
    probability = np.empty(len(part))
    probability[order] = _network().run(None, {"notes": features[None]})[0][0]
    return probability


def note_features(part: Part) -> tuple[Ints, Floats]:
    """The order in which the network reads the notes, and its input in that order, as (features, notes)."""
    order = np.lexsort((-part.midi, part.chord))
    midi, onset_s, length_s = part.midi[order].astype(float), part.onset_s[order], (part.offset_s - part.onset_s)[order]
    top, bottom = np.searchsorted(part.chord, part.chord), np.searchsorted(part.chord, part.chord, "right") - 1
    place = np.arange(len(part))
    since_s, until_s = onset_s - onset_s[np.maximum(top - 1, 0)], onset_s[np.minimum(bottom + 1, place[-1])] - onset_s
    velocity = part.velocity[order].astype(float)
    held = part.held_above[order]
    features = [
        (midi - np.percentile(midi, 75)) / 12,
        (midi - 66) / 12,
        (velocity - velocity.mean()) / (velocity.std() + 2),
        np.full(len(part), velocity.std() > 2),
        *map(_log_time, (length_s, since_s, until_s)),
        np.tanh(10 * (length_s - until_s)),
        np.tanh(50 * (onset_s - onset_s[top])),
        place == top,
        place == bottom,
        np.log1p(bottom - top),
        np.tanh((midi[top] - midi) / 12),
        midi[top] - midi == 12,
        np.where(held > 0, np.tanh((held - midi) / 6), -1),
        *_link_features(midi, onset_s, length_s, velocity, part.chord, -1),
        *_link_features(midi, onset_s, length_s, velocity, part.chord, 1),
    ]
    return order, np.array(features, np.float32)


def _link_features(
    midi: Floats, onset_s: Floats, length_s: Floats, velocity: Floats, chord: Ints, direction: int
) -> list[Floats]:
    """How each note joins the one before it, or after it, that is nearest in pitch and time."""
    place = np.arange(len(midi))
    others = (place[:, None] + direction * np.arange(1, NEIGHBOURS + 1)).clip(0, place[-1])
    distance = np.abs(midi[others] - midi[:, None]) + 4 * np.abs(onset_s[others] - onset_s[:, None])
    nearest = others[place, (distance + 100 * (chord[others] == chord[:, None])).argmin(axis=1)]
    step_s = np.abs(onset_s[nearest] - onset_s)
    earlier_length_s = length_s if direction > 0 else length_s[nearest]
    return [
        np.tanh((midi[nearest] - midi) / 4),
        np.tanh(np.abs(midi[nearest] - midi) / 4),
        _log_time(step_s),
        np.tanh(_log_time(earlier_length_s) - _log_time(step_s)),
        np.tanh((velocity[nearest] - velocity) / 12),
    ]


def _log_time(time_s: Floats) -> Floats:
    return np.log(time_s.clip(0.03, 8) / 0.3)


@cache
def _network() -> InferenceSession:
    from humdex.core.onnx import open_network  # plain tunes never load ONNX Runtime

    return open_network(WEIGHTS)
