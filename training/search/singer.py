"""Simulated singers: a passage of a score in, the pitch that a tracker would hear out.

Each call draws a new singer. The spreads follow real hums aligned with their songs, and err on the wide side.
"""

import numpy as np
from numba import njit
from numpy.random import Generator

from humdex.core.arrays import Floats, Ints
from humdex.core.matching.contour import FRAME_S
from humdex.core.matching.typed import TYPED_STEP_S, frames_of_notes
from humdex.core.matching.windows import sung_length, usual_step

TYPED_SHARE = 0.12


@njit(cache=True, nogil=True)
def perform(midi: Ints, step_s: Floats, typed: bool, rng: Generator) -> tuple[Floats, Floats]:
    """Frames of pitch (0 where unvoiced), and the frame at which each note of the score starts and the last ends."""
    usual = usual_step(step_s)
    beats: Floats = np.array([sung_length(step, usual) / usual for step in step_s])
    pitch: Floats = midi - midi.mean() + 60.0
    if typed:
        errors = int(rng.integers(0, 2 + len(midi) // 6))
        pitch, lengths, score_note = mistype(pitch, beats * TYPED_STEP_S, errors, rng)
        frames = frames_of_notes(pitch, lengths)
    else:
        pitch, beats, score_note = _misremember(pitch, beats, rng)
        lengths = _time(beats, rng)
        frames = _voice(_tune(pitch, lengths, rng), lengths, rng)
    onsets = np.append(0.0, np.cumsum(lengths)) / FRAME_S
    return frames, np.interp(np.arange(len(midi) + 1), np.append(score_note, len(midi)), onsets)


@njit(cache=True, nogil=True)
def mistype(pitch: Floats, lengths: Floats, errors: int, rng: Generator) -> tuple[Floats, Floats, Floats]:
    """Negate an interval, insert a note or drop one, `errors` times. Also says where each note lies in the score."""
    notes = [(pitch[note], lengths[note], float(note)) for note in range(len(pitch))]
    for _ in range(errors):
        at, kind = rng.integers(1, len(notes)), rng.integers(0, 3)
        for _ in range(len(notes)):  # a repeated note has no interval to negate
            if kind == 0 and notes[at][0] == notes[at - 1][0]:
                at = rng.integers(1, len(notes))
        if kind == 0:
            shift = 2 * (notes[at - 1][0] - notes[at][0])
            notes[at:] = [(height + shift, length, place) for height, length, place in notes[at:]]
        elif kind == 1:
            height, length, place = notes[at - 1]
            notes.insert(at, (height + rng.integers(-4, 5), length, (place + notes[at][2]) / 2))
        elif len(notes) > 3:
            notes.pop(at)
    columns = np.array(notes).T.copy()
    return columns[0], columns[1], columns[2]


@njit(cache=True, nogil=True)
def _misremember(pitch: Floats, beats: Floats, rng: Generator) -> tuple[Floats, Floats, Floats]:
    """The singer's own version of the tune: other syllables, ornaments and dotted rhythms."""
    loose, swing = rng.exponential(1.0), rng.random() < 0.15
    notes = np.empty((3, 2 * len(pitch)))
    count = 0
    for note in range(len(pitch)):
        height, length = pitch[note], beats[note]
        if count:
            before = notes[1, count - 1]
            run_on = 0.06 if height == pitch[note - 1] else 0.05 if length < 0.65 else 0.008
            if rng.random() < run_on * loose:
                notes[1, count - 1] += length
                continue
            dotted = 1.8 < before / length < 3.3 and before + length < 3
            if rng.random() < (0.6 if swing and dotted else 0.1 * loose if dotted else 0.015 * loose):
                notes[1, count - 1] = (before + length) * (0.5 if dotted else rng.uniform(0.3, 0.78))
                length += before - notes[1, count - 1]
        if rng.random() < 0.025 * loose:
            height += rng.normal(0, 2.0)
        share = (0.5 if rng.random() < 0.6 else 0.75) if rng.random() < 0.045 * loose * min(length, 2.5) else 1.0
        notes[:, count] = height, length * share, float(note)
        count += 1
        if share < 1:
            passing = rng.random() < 0.35 and note + 1 < len(pitch)
            after = (height + pitch[note + 1]) / 2 + rng.normal(0, 0.7) if passing else height
            notes[:, count] = after, length * (1 - share), note + share
            count += 1
    return notes[0, :count], notes[1, :count], notes[2, :count]


@njit(cache=True, nogil=True)
def _time(beats: Floats, rng: Generator) -> Floats:
    beat_s = min(max(rng.lognormal(np.log(0.39), 0.33), 0.17), 1.0)
    evenness, unsteady = rng.normal(0.96, 0.06), rng.lognormal(np.log(0.055), 0.55)
    hurry = min(rng.normal(0.0, 0.2), 0.6)
    lengths = np.empty(len(beats))
    early_s = 0.0
    for note, beat in enumerate(beats):
        beat_s *= 1 + rng.normal(0, 0.25 * unsteady)
        length = beat_s * beat**evenness * (1 + rng.normal(0, unsteady))
        if beat > 1.7:
            length *= 1 - hurry * (1 - 1.4 / beat) + rng.normal(0, 1.3 * unsteady)
        if rng.random() < (0.12 if beat > 1.4 else 0.012):
            length += rng.exponential(0.22)
        late_s = rng.normal(0, 0.022)
        lengths[note] = min(max(length + late_s - early_s, 0.07), 3.0)
        early_s = late_s
    return lengths


@njit(cache=True, nogil=True)
def _tune(pitch: Floats, lengths: Floats, rng: Generator) -> Floats:
    """Narrowed intervals, notes off their mark, and a key that wanders."""
    error = rng.lognormal(np.log(0.27), 0.55)
    span = 1.03 - rng.exponential(0.18 * error) + rng.normal(0, 0.045)
    sung = np.empty(len(pitch))
    key = off = 0.0
    for note in range(len(pitch)):
        leap = pitch[note] - pitch[max(note - 1, 0)]
        if note and lengths[note - 1] > 0.7 and rng.random() < 0.25 * error:
            key += rng.normal(0, 1.6)
        key += rng.normal(0, error * (0.2 + 0.06 * abs(leap)))
        fresh = rng.normal(0, error * (1.4 if lengths[note] < 0.22 else 0.85))
        off = 0.8 * off + 0.5 * fresh if leap == 0 else fresh - 0.1 * error * leap
        sung[note] = 60 + (pitch[note] - 60) * max(span, 0.45) + key + off
    return sung


@njit(cache=True, nogil=True)
def _voice(pitch: Floats, lengths: Floats, rng: Generator) -> Floats:
    """Glides, scoops, consonants, breaths, vibrato, and the tracker's own slips."""
    onsets = np.rint(np.append(0.0, np.cumsum(lengths)) / FRAME_S).astype(np.int64)
    frames = np.zeros(onsets[-1], np.float32)
    detached, gap_s = rng.beta(1.2, 1.4), rng.lognormal(np.log(0.08), 0.45)
    staccato = rng.uniform(0.2, 0.6) if rng.random() < 0.1 else 0.0
    agility, scoop = rng.uniform(0.28, 0.7), rng.exponential(0.85)
    wobble, vibrato = rng.lognormal(np.log(0.085), 0.4), rng.exponential(0.1)
    cycle, slips = rng.uniform(0.95, 1.3), rng.exponential(0.016)
    level, wander, silent = pitch[0], 0.0, True
    for note in range(len(pitch)):
        start, end = onsets[note], onsets[note + 1]
        following = pitch[min(note + 1, len(pitch) - 1)]
        pause_s = staccato * lengths[note]
        if rng.random() < detached:
            pause_s += gap_s * rng.lognormal(0, 0.45)
        if lengths[note] > 0.55 and rng.random() < min(lengths[note] - 0.35, 0.85):
            pause_s = max(pause_s, lengths[note] * rng.uniform(0.2, 0.55))
        stop = max(end - round(pause_s / FRAME_S), min(start + 2, end))
        if silent:
            level = pitch[note] + rng.normal(-0.6, 1.3) * scoop + rng.uniform(0, 0.35) * (level - pitch[note])
        elif rng.random() < 0.45:
            level -= rng.exponential(0.8)  # a voiced consonant
        speed = min(agility * rng.lognormal(0, 0.3), 0.95)
        tilt, sag = rng.normal(0, 0.4), rng.normal(0.25, 0.6)
        silent = stop < end
        for frame in range(start, stop):
            aim = pitch[note] + tilt * ((frame - start) / (stop - start) - 0.5)
            if frame >= stop - 2:
                aim += (-sag if silent else 0.25 * (following - aim)) * (3 - stop + frame)
            level += speed * (aim - level)
            wander = 0.75 * wander + rng.normal(0, wobble)
            frames[frame] = level + wander + vibrato * np.sin(cycle * frame)
        if rng.random() < slips:
            at, kind = rng.integers(start, end), rng.random()
            slip = frames[at : at + 1 + int(rng.exponential(4))]
            slip[:] = 0.0 if kind < 0.6 else pitch[note] + (-12 if kind < 0.8 else rng.normal(0, 6))
    if rng.random() < 0.04:
        hum = frames[rng.integers(0, len(frames)) :][: rng.integers(3, 60)]
        hum[hum == 0] = 60 - rng.uniform(5, 15)  # a machine, heard in the pauses
    return frames
