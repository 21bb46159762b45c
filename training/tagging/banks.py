"""Instruments played from Debian's sample banks."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import symusic

from humdex.core.arrays import Floats, Ints
from humdex.core.audio.decode import RATE_HZ
from humdex.core.errors import HumdexError
from humdex.core.melody.types import Melody
from humdex.core.synthesis.midi import midi_bytes
from humdex.core.tagging.tags import CHORDAL
from humdex.training.transcription.datasets import samples_of
from humdex.training.transcription.rendered import SOUNDFONTS, random_tune

FREEPATS = Path("/etc/timidity/freepats.cfg")
BANKS = (*SOUNDFONTS, Path("/usr/share/sounds/sf2/sf_GMbank.sf2"), FREEPATS)
_NOT_IN_FREEPATS = (41, 43, 52, 105)

# For each instrument: General MIDI programs counted from 0, each with its lowest and highest note.
PROGRAMS = {
    "accordion": ((21, 50, 88), (23, 50, 88)),
    "banjo": ((105, 48, 86),),
    "bass_clarinet": ((71, 36, 49),),
    "bassoon": ((70, 35, 74),),
    "cello": ((42, 36, 78),),
    "clarinet": ((71, 50, 91),),
    "contrabassoon": ((70, 23, 33),),
    "double_bass": ((43, 28, 60), (32, 28, 55)),
    "electric_guitar": ((27, 40, 84), (29, 40, 84), (30, 40, 84)),
    "english_horn": ((69, 52, 81),),
    "flute": ((73, 60, 96), (72, 74, 100)),
    "french_horn": ((60, 38, 77),),
    "guitar": ((24, 40, 83), (25, 40, 83)),
    "harpsichord": ((6, 33, 88),),
    "oboe": ((68, 58, 91),),
    "organ": ((16, 40, 90), (19, 36, 90)),
    "piano": ((0, 28, 100), (1, 36, 90)),
    "saxophone": ((64, 56, 86), (65, 49, 81), (66, 44, 76)),
    "trombone": ((57, 40, 74),),
    "trumpet": ((56, 54, 84),),
    "viola": ((41, 48, 84),),
    "violin": ((40, 55, 98),),
    "voice": ((52, 48, 79), (53, 48, 79)),
}
_CHORDS = ((-12, -5), (-8, -5), (-9, -5, -17), (-24, -17, -8), (-3, -7, -12, -19), (-12,), (-4, -16))
NOTES = 14
PHRASE_S = 7
_NOTE_SLOT_S = 2.2


def performances(bank: Path, rng: np.random.Generator) -> Iterator[tuple[str, list[Floats], list[Floats]]]:
    """For each program: its instrument, single notes across its range, and phrases."""
    for instrument, programs in PROGRAMS.items():
        for program, lowest, highest in programs:
            if bank == FREEPATS and program in _NOT_IN_FREEPATS:
                continue
            pitches = np.linspace(lowest, highest, NOTES).round().astype(int)
            pieces = [np.array([[midi, 0.05, rng.uniform(0.3, 1.7)]]) for midi in pitches]
            for number in range(4):
                tune = random_tune(rng, lowest, highest, PHRASE_S - 2)
                notes = np.column_stack([tune.midi, tune.onset_s, tune.offset_s.clip(max=PHRASE_S - 0.6)])
                pieces.append(_harmonized(notes, lowest, rng) if instrument in CHORDAL and number % 2 else notes)
            starts_s = np.cumsum([0, *[_NOTE_SLOT_S] * NOTES, *[PHRASE_S] * 4])
            notes = np.vstack(
                [piece + np.array([0, at_s, at_s]) for piece, at_s in zip(pieces, starts_s, strict=False)]
            )
            samples = play(notes, rng.integers(50, 120, len(notes)), program, bank)
            cut = np.split(samples, (starts_s[1:] * RATE_HZ).astype(int))
            yield instrument, cut[:NOTES], cut[NOTES:-1]


def _harmonized(notes: Floats, lowest: int, rng: np.random.Generator) -> Floats:
    """With a chord, strummed or not, under every second note."""
    spread_s = rng.choice([0, 0.015, 0.12])
    chords = [
        (midi + step, onset_s + spread_s * place, min(onset_s + 0.5 + rng.random(), PHRASE_S - 0.5))
        for midi, onset_s, _ in notes[::2]
        for place, step in enumerate(_CHORDS[rng.integers(len(_CHORDS))])
        if midi + step >= lowest
    ]
    return np.vstack([notes, *chords])


def play(notes: Floats, velocities: Ints, program: int, bank: Path) -> Floats:
    """`notes` has rows of MIDI number, onset_s and offset_s."""
    if not bank.is_file():
        raise HumdexError("not_found", f"The sample bank {bank} is not installed.")
    order = np.argsort(notes[:, 1], kind="stable")
    score: Any = symusic.Score.from_midi(midi_bytes(Melody(*notes[order].T)))
    score.tracks[0].program = program
    for note, velocity in zip(score.tracks[0].notes, velocities[order], strict=False):
        note.velocity = int(velocity)
    with tempfile.TemporaryDirectory() as folder:
        midi, sound = Path(folder, "notes.mid"), Path(folder, "notes.wav")
        score.dump_midi(midi)
        fluidsynth = ["fluidsynth", "-niq", "-g0.7", "-r32000", "-C0", "-o", "synth.dynamic-sample-loading=1", "-F"]
        timidity = ["timidity", "-c", str(bank), "--preserve-silence", "-EFreverb=0", "-s32000", "-OwM", "-o"]
        command = [*timidity, sound, midi] if bank == FREEPATS else [*fluidsynth, sound, bank, midi]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return samples_of(sound)
