"""Solos played by FluidSynth."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import symusic

from humdex.core.audio.decode import RATE_HZ
from humdex.core.errors import HumdexError
from humdex.core.melody.types import Melody
from humdex.core.synthesis.midi import midi_bytes
from humdex.training.transcription.datasets import samples_of
from humdex.training.transcription.takes import Take

# Where Debian installs them. The first two share many samples, so it is the third that is held out.
SOUNDFONTS = (Path("/usr/share/sounds/sf2/FluidR3_GM.sf2"), Path("/usr/share/sounds/sf3/MuseScore_General_Lite.sf3"))
HELD_OUT_SOUNDFONT = Path("/usr/share/sounds/sf2/TimGM6mb.sf2")

# General MIDI programs, counted from 0, by the range of notes that they play.
_PROGRAMS = {
    (28, 100): (0, 0, 0, 1),  # pianos
    (43, 88): (4, 5, 6, 7, 20, 21, 46, 80, 81),  # other keyboards, harp, synthesizers
    (55, 91): (11, 12, 22, 40, 40, 45, 68, 110),  # mallets, harmonica, violins, oboe
    (40, 81): (24, 25, 26, 27, 28),  # guitars
    (28, 57): (32, 33, 34, 35, 38, 43, 58),  # basses, tuba
    (37, 70): (42, 42, 57, 60, 67, 70),  # cello, low winds
    (52, 81): (41, 48, 52, 53, 56, 59, 64, 65, 69, 71, 71, 105),  # viola, ensembles, winds, banjo
    (45, 74): (66,),  # tenor saxophone
    (62, 96): (73, 73, 74, 75, 77, 79),  # flutes
    (74, 105): (72, 78),  # piccolo, whistle
}
_RELEASE_S = 0.08
_RING_S = 0.4


def random_tune(rng: np.random.Generator, lowest: int, highest: int, duration_s: float) -> Melody:
    """Mostly steps and repeated notes, with some leaps and rests. It starts after a short silence."""
    step_s = np.exp(rng.uniform(np.log(0.11), np.log(0.45))) * rng.choice([1, 1, 1, 1, 1.5, 2, 2, 3, 4], 100)
    step_s[rng.random(100) < 0.02] = 1.8
    leaps = rng.choice([0, 0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5, 5, 7, 9, 12], 100) * rng.choice([-1, 1], 100)
    span = highest - lowest
    midi = lowest + np.abs((rng.integers(2 * span) + np.cumsum(leaps)) % (2 * span) - span)
    onset_s = 0.2 + np.cumsum(step_s) - step_s
    held = np.where(rng.random(100) < 0.12, rng.uniform(0.4, 0.8, 100), rng.choice([1, 1, 0.95, 0.9, 0.8]))
    return Melody(midi, onset_s, onset_s + np.maximum(step_s * held, 0.08)).between(0, duration_s)


def render(melody: Melody, program: int, soundfont: Path, velocities: int | np.ndarray = 90) -> bytes:
    """A WAV file."""
    score: Any = symusic.Score.from_midi(midi_bytes(melody))
    score.tracks[0].program = program
    for note, velocity in zip(score.tracks[0].notes, np.broadcast_to(velocities, len(melody)), strict=True):
        note.velocity = int(velocity)
    return synthesize(score, soundfont)


def synthesize(score: Any, soundfont: Path, rate_hz: int = 32_000) -> bytes:
    """A symusic score as a WAV file."""
    if not soundfont.is_file():
        raise HumdexError("not_found", f"The soundfont {soundfont} is not installed.")
    with tempfile.TemporaryDirectory() as folder:
        midi, sound = Path(folder, "solo.mid"), Path(folder, "solo.wav")
        score.dump_midi(midi)
        options = ["-niq", "-g", "0.7", "-r", str(rate_hz), "-o", "synth.dynamic-sample-loading=1", "-F", str(sound)]
        subprocess.run(["fluidsynth", *options, soundfont, midi], check=True, capture_output=True)
        return sound.read_bytes()


def solos(rng: np.random.Generator, duration_s: float = 28) -> Iterator[Take]:
    """Every program on each training soundfont."""
    for soundfont in SOUNDFONTS:
        for (lowest, highest), programs in _PROGRAMS.items():
            for program in programs:
                phrases = [random_tune(rng, lowest, highest, duration_s / 4) for _ in range(4)]
                melody = in_turn(phrases)
                samples = samples_of(render(melody, program, soundfont, rng.integers(60, 115, len(melody))))
                yield with_releases(
                    Take.of_notes(samples[: round((melody.offset_s[-1] + 0.6) * RATE_HZ)], melody), melody
                )


def in_turn(phrases: list[Melody]) -> Melody:
    starts_s = np.cumsum([0, *(phrase.offset_s[-1] for phrase in phrases[:-1])])
    shift_s = np.repeat(starts_s, [len(phrase) for phrase in phrases])
    midi, onset_s, offset_s = np.hstack([(phrase.midi, phrase.onset_s, phrase.offset_s) for phrase in phrases])
    return Melody(midi.astype(int), onset_s + shift_s, offset_s + shift_s)


def with_releases(take: Take, melody: Melody) -> Take:
    """A released note rings on for a time that the score does not tell."""
    for offset_s in melody.offset_s:
        for event, unknown_s in (("sounding", _RELEASE_S), ("voiced", _RING_S)):
            after = take.between(offset_s, offset_s + unknown_s)[event]
            after[after == 0] = np.nan
    return take
