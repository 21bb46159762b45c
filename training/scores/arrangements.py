"""POP909's arrangements, whose MELODY track tells which notes are the tune, and new ones made from them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import symusic

from humdex.core.arrays import Floats, Ints
from humdex.core.errors import HumdexError
from humdex.core.scores.part import Part

PLACES_IN_BAR = 96


@dataclass(frozen=True)
class Arrangement:
    parts: dict[str, Part]  # MELODY, BRIDGE and PIANO, at an even tempo
    beat_s: float


def arrangement_files(data: Path, split: str) -> list[Path]:
    """Every fourth file is `valid`, and the rest are `train`."""
    files = sorted((data / "scores" / "pop909").glob("*.mid"))
    if not files:
        raise HumdexError("invalid", f"There are no MIDI files in {data / 'scores' / 'pop909'}.")
    return [file for place, file in enumerate(files) if (place % 4 == 3) == (split == "valid")]


def read_arrangement(file: Path) -> Arrangement:
    score: Any = symusic.Score(file, "quarter")
    beat_s = float(np.median([60 / tempo.qpm for tempo in score.tempos]))
    parts = {}
    for track in score.tracks:
        if track.note_num():
            notes = track.notes.numpy()
            onset_s, offset_s = notes["time"] * beat_s, (notes["time"] + notes["duration"]) * beat_s
            parts[track.name] = Part(notes["pitch"].astype(np.int16), onset_s, offset_s, notes["velocity"])
    return Arrangement(parts, beat_s)


def with_piano_of(song: Arrangement, other: Arrangement) -> Arrangement:
    """The song over another's accompaniment, in its own key, bar lines, tempo and loudness.

    The chords no longer fit, but a network that has learned a hundred songs by heart cannot tell these apart by it.
    """
    own, piano = song.parts["PIANO"], other.parts["PIANO"]
    own_places, places = (
        np.rint(part.onset_s / beat_s * PLACES_IN_BAR / 4)
        for part, beat_s in ((own, song.beat_s), (piano, other.beat_s))
    )
    delay_s = _best_turn(own_places, places, period=PLACES_IN_BAR) * 4 / PLACES_IN_BAR * song.beat_s
    pace = song.beat_s / other.beat_s
    borrowed = Part(
        piano.midi + (_best_turn(own.midi, piano.midi, period=12) + 6) % 12 - 6,
        piano.onset_s * pace + delay_s,
        piano.offset_s * pace + delay_s,
        piano.velocity + round(own.velocity.mean() - piano.velocity.mean()),
    )
    end_s = min(own.onset_s[-1], borrowed.onset_s[-1])
    parts = song.parts | {"PIANO": borrowed}
    kept = {name: part.without(np.flatnonzero(part.onset_s > end_s)) for name, part in parts.items()}
    return replace(song, parts=kept)


def varied(song: Arrangement, rng: np.random.Generator) -> Arrangement:
    """Another player's version, so that the network cannot lean on one collection's loudness, register or touch."""
    shift, pace, even = rng.integers(-5, 6), rng.uniform(0.8, 1.25), rng.random() < 0.3
    parts = {}
    for name, part in song.parts.items():
        if name == "BRIDGE" and rng.random() < 0.15:
            continue
        midi, offset_s = part.midi + shift, part.offset_s
        if name == "MELODY":
            midi += rng.choice((-12, 0, 12), p=(0.1, 0.82, 0.08))
            if rng.random() < 0.25:  # legato
                offset_s = np.maximum(offset_s, np.minimum(np.append(part.onset_s[1:], 0), offset_s + 0.5))
        velocity = np.full(len(part), 80) if even else part.velocity + round(rng.normal(0, 4))
        parts[name] = Part(midi, part.onset_s * pace, offset_s * pace, velocity)
    return Arrangement(parts, song.beat_s * pace)


def _best_turn(wanted: Floats | Ints, values: Floats | Ints, period: int) -> int:
    """What to add to the values so that, modulo the period, they fall most where the wanted ones do."""
    target, counts = (np.bincount(row.astype(int) % period, minlength=period) for row in (wanted, values))
    return int(np.argmax([target @ np.roll(counts, turn) for turn in range(period)]))
