"""A made-up band for any tune: chords that fit it, a bass, drums, and lines that compete with it.

Programs are General MIDI's, counted from 0.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import symusic
from numpy.random import Generator

from humdex.core.arrays import Floats, Ints
from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.types import Melody
from humdex.training.transcription import datasets, rendered

# By the middle of their range. Left out: bells, drums and effects, whose pitch is not the written one.
LEADS = {
    54: (26, 27, 32, 42, 42, 57, 58, 60, 66, 67, 70),
    62: (0, 4, 24, 25, 26, 27, 28, 29, 30, 41, 52, 53, 54, 57, 60, 61, 62, 63, 65, 66, 69, 71, 80, 81, 85, 87, 105),
    70: (0, 0, 1, 2, 3, 4, 5, 6, 7, 11, 12, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 27, 29, 30, 40, 40, 41, 46, 48),
    72: (49, 50, 52, 53, 54, 56, 56, 59, 64, 65, 68, 68, 71, 71, 73, 75, 77, 80, 81, 82, 83, 84, 104, 106, 107, 111),
    80: (0, 8, 10, 11, 13, 40, 45, 72, 73, 73, 74, 75, 76, 78, 79, 80, 108, 109, 110, 114),
}
_STRUCK = (0, 0, 0, 0, 1, 2, 3, 4, 4, 5, 6, 7, 11, 12, 24, 24, 25, 25, 25, 26, 27, 27, 28, 29, 30, 45, 46, 61, 105)
_HELD = (0, 4, 16, 17, 18, 19, 20, 21, 29, 30, 44, 48, 48, 48, 49, 49, 50, 51, 52, 53, 61, 62, 88, 89, 90, 91, 94, 95)
_BASSES = (0, 32, 32, 33, 33, 34, 35, 36, 37, 38, 39, 43, 58)
_KITS = (0, 0, 0, 8, 16, 24, 25, 32, 40)
_TRIADS = (np.arange(12)[:, None, None] + np.array([[0, 4, 7], [0, 3, 7]])).reshape(-1, 3) % 12
_TICKS_PER_S = 1000

Notes = list[tuple[float, float, int]]  # onset and length in beats, and pitch


@dataclass(frozen=True, eq=False)
class Part:
    """Notes that may overlap."""

    program: int
    midi: Ints
    onset_s: Floats
    offset_s: Floats
    velocity: float
    is_drum: bool = False


def play(parts: Iterable[Part], soundfont: Path, duration_s: float, rng: Generator) -> Floats:
    """Samples, with each note struck a little harder or softer than its part."""
    score: Any = symusic.Score(_TICKS_PER_S // 2)  # at MIDI's default of two beats a second
    for part in parts:
        track: Any = symusic.Track("", part.program, part.is_drum)
        track.notes = symusic.Note.from_numpy(
            time=(part.onset_s.clip(0) * _TICKS_PER_S).astype(np.int32),
            duration=((part.offset_s - part.onset_s) * _TICKS_PER_S - 2).clip(1).astype(np.int32),
            pitch=part.midi.clip(0, 127).astype(np.int8),
            velocity=rng.normal(part.velocity, rng.uniform(0, 9), len(part.midi)).clip(20, 127).astype(np.int8),
        )
        score.tracks.append(track)
    samples = datasets.samples_of(rendered.synthesize(score, soundfont, RATE_HZ))
    length = round(duration_s * RATE_HZ)
    return np.pad(samples[:length], (0, max(length - len(samples), 0)))


def lead_player(rng: Generator) -> tuple[int, int]:
    """A program, and the middle of its range."""
    players = [(program, middle) for middle, programs in LEADS.items() for program in programs]
    return players[rng.integers(len(players))]


def comping_player(rng: Generator) -> int:
    return int(rng.choice(_STRUCK + _HELD))


def arrange(tune: Melody, duration_s: float, rng: Generator, lead_program: int | None = None) -> list[Part]:
    """Parts that play from 0 s to `duration_s`, through the tune's rests too."""
    beat_s = float(np.median(tune.step_s))
    beat_s *= 2.0 ** np.rint(np.log2(rng.uniform(0.45, 0.65) / beat_s))
    origin_s = tune.onset_s[0] % beat_s - beat_s
    span = int(rng.choice([2, 2, 3, 4, 4]))
    chords = _chords(tune, np.arange(origin_s, duration_s + span * beat_s, span * beat_s), rng)
    middle = int(np.median(tune.midi))

    def part(program: int | np.integer, notes: Notes, velocity: float, *, is_drum: bool = False) -> Part:
        onset, length, midi = np.array(notes).T
        onset_s = origin_s + onset * beat_s + rng.normal(0, rng.uniform(0, 0.008), len(onset))
        return Part(int(program), midi.astype(int), onset_s, onset_s + length * beat_s, velocity, is_drum)

    parts = []
    for number in range(rng.choice([1, 1, 2, 2, 2, 3])):
        lowest = int(np.clip(rng.choice([middle - 14, middle - 8, 52, 57]) + rng.integers(-5, 7), 43, 74))
        style, programs = ((_pad, _HELD), (_strums, _STRUCK), (_arpeggio, _STRUCK))[rng.integers(3)]
        program = int(rng.choice(programs))
        if lead_program in _STRUCK and not number and rng.random() < 0.25:  # one player's two hands
            program, lowest = lead_program, max(middle - 20, 36)
        parts.append(part(program, style(lowest + (chords - lowest) % 12, span, rng), rng.uniform(55, 95)))
    if rng.random() < 0.85:
        parts.append(part(rng.choice(_BASSES), _bass(chords, span, rng), rng.uniform(70, 110)))
    if rng.random() < 0.7:
        parts.append(part(rng.choice(_KITS), _drums(len(chords), span, rng), rng.uniform(60, 115), is_drum=True))
    if rng.random() < 0.3:
        lowest = middle + int(rng.integers(-14, 8))
        line = _descant(lowest + (chords - lowest) % 12, span, rng)
        parts.append(part(lead_player(rng)[0], line, rng.uniform(45, 72)))
    if rng.random() < 0.15:
        doubled = tune.midi + rng.choice([0, 0, -12, 12])
        parts.append(Part(lead_player(rng)[0], doubled, tune.onset_s, tune.offset_s, rng.uniform(40, 70)))
    return parts


def _chords(tune: Melody, edges_s: Floats, rng: Generator) -> Ints:
    """Shape (spans, 3 or 4): pitch classes, root first, that fit both the notes of the span and the whole tune."""
    overlap_s = np.minimum(tune.offset_s, edges_s[1:, None]) - np.maximum(tune.onset_s, edges_s[:-1, None])
    time_s = overlap_s.clip(0) @ np.eye(12)[tune.midi % 12]
    in_key = np.sqrt(time_s.sum(axis=0) / time_s.sum())
    fit = (time_s / (edges_s[1] - edges_s[0]) + 1.5 * in_key)[:, _TRIADS].sum(axis=2)
    chords = _TRIADS[(fit + 0.12 * rng.gumbel(size=fit.shape)).argmax(axis=1)]
    if rng.random() < 0.7:
        return chords
    sevenths = (chords[:, :1] + np.array([10, 11])) % 12
    return np.column_stack([chords, sevenths[np.arange(len(chords)), in_key[sevenths].argmax(axis=1)]])


def _rhythm(span: int, rng: Generator) -> list[tuple[float, float]]:
    """Onsets and lengths within a span, in beats."""
    step = rng.choice([1, 1, 0.5, 0.5, 0.5, 0.25])
    places = np.arange(0, span, step)
    kept = rng.random(len(places)) < rng.uniform(0.4, 1.4)
    kept[rng.integers(2)] = True
    return list(zip(places[kept], np.diff(places[kept], append=span) * rng.choice([0.4, 0.7, 0.9, 1]), strict=True))


def _pad(chords: Ints, span: int, rng: Generator) -> Notes:
    doubling = rng.choice([0, 12, -12])
    return [(bar * span, span, midi) for bar, chord in enumerate(chords) for midi in {*chord, chord[0] + doubling}]


def _strums(chords: Ints, span: int, rng: Generator) -> Notes:
    rhythm, spread = _rhythm(span, rng), rng.choice([0, 0, 0.02])
    return [
        (bar * span + onset + string * spread, length - string * spread, midi)
        for bar, chord in enumerate(chords)
        for onset, length in rhythm
        for string, midi in enumerate(sorted(chord))
    ]


def _arpeggio(chords: Ints, span: int, rng: Generator) -> Notes:
    step, ring = float(rng.choice([0.5, 0.5, 0.5, 1 / 3, 0.25, 1])), float(rng.choice([0.9, 1, 2]))
    order = ([0, 1, 2, 1], [0, 2, 1, 2], [0, 1, 2, 3], [0, 1, 2, 3, 2, 1], rng.permutation(4))[rng.integers(5)]
    tones = np.sort(np.column_stack([chords, chords.min(axis=1) + 12]))
    return [
        (bar * span + place * step, step * ring, chord[order[place % len(order)]])
        for bar, chord in enumerate(tones)
        for place in range(round(span / step))
    ]


def _bass(chords: Ints, span: int, rng: Generator) -> Notes:
    rhythm = _rhythm(span, rng) if rng.random() < 0.7 else [(0, span)]
    lowest, leaps = rng.integers(28, 41), rng.choice([0, 0, 0, 7, 7, 12], len(rhythm))
    return [
        (bar * span + onset, length, lowest + (chord[0] - lowest) % 12 + leap * (onset > 0))
        for bar, chord in enumerate(chords)
        for (onset, length), leap in zip(rhythm, leaps, strict=True)
    ]


def _descant(chords: Ints, span: int, rng: Generator) -> Notes:
    moves = rng.choice([1, 1, 2, span])
    return [
        (bar * span + move * span / moves, span / moves, rng.choice(chord))
        for bar, chord in enumerate(chords)
        for move in range(moves)
    ]


def _drums(bars: int, span: int, rng: Generator) -> Notes:
    kick, snare, cymbal = rng.choice([35, 36]), rng.choice([37, 38, 38, 39, 40]), rng.choice([42, 42, 46, 51, 54, 70])
    hits = [(float(beat), snare if beat % 2 else kick) for beat in range(span)]
    hits += [(onset, cymbal) for onset, _ in _rhythm(span, rng)]
    hits += [(rng.integers(4 * span) / 4, drum) for drum in rng.choice([kick, *range(41, 70)], rng.integers(4))]
    return [(bar * span + onset, 0.2, int(drum)) for bar in range(bars) for onset, drum in hits]
