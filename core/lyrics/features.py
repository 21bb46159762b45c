"""What the network is shown of words and of notes. Neither case, key nor tempo reaches it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.lyrics.text import Word
from humdex.core.melody.types import Melody

VOCABULARY_FILE = "vocabulary.npz"
WORD, CHUNK, VOWEL, STRESS, PLACE = range(5)  # the columns of a syllable
OPENS_WORD, CLOSES_WORD = 1, 2  # the bits of its place
NOTE_FEATURES = 14
LOG_STEP, INTERVAL = 2, 6  # two of them
TRAILING_BLANKS = 2  # rows after the last note, as a shorter tune has in a training batch


@dataclass(frozen=True)
class Vocabulary:
    """Numbers from 1, in alphabetical order; 0 is anything unknown."""

    words: dict[str, int]
    chunks: dict[str, int]

    @classmethod
    def of(cls, words: list[str], chunks: list[str]) -> Vocabulary:
        return cls(*({name: number for number, name in enumerate(sorted(names), 1)} for names in (words, chunks)))

    @classmethod
    def load(cls, folder: Path) -> Vocabulary:
        with np.load(folder / VOCABULARY_FILE) as arrays:
            return cls.of(arrays["words"].tolist(), arrays["chunks"].tolist())

    def save(self, folder: Path) -> Path:
        np.savez_compressed(path := folder / VOCABULARY_FILE, words=list(self.words), chunks=list(self.chunks))
        return path

    def encode(self, words: list[Word]) -> Ints:
        """A row for each syllable."""
        rows = [
            (
                self.words.get(entry(word.key), 0),
                self.chunks.get(entry(word.key[sound.letters]), 0),
                sound.vowel,
                sound.stress,
                OPENS_WORD * (place == 1) + CLOSES_WORD * (place == len(word.sounds)),
            )
            for word in words
            for place, sound in enumerate(word.sounds, 1)
        ]
        return np.array(rows, np.int64)


def entry(letters: str) -> str:
    """People leave apostrophes out, so the vocabulary does too."""
    return letters.replace("'", "")


class Timing(NamedTuple):
    """In units of the tune's usual time from note to note."""

    length: Floats
    rest: Floats  # after the note


def timing_of(melody: Melody) -> Timing:
    lengths_s = melody.offset_s - melody.onset_s
    steps_s = melody.step_s
    ordered = np.sort(steps_s)
    usual_s = ordered[len(ordered) // 4 : len(ordered) - len(ordered) // 3].mean()
    return Timing(lengths_s / usual_s, (steps_s - lengths_s).clip(0) / usual_s)


def note_features(melody: Melody) -> Floats:
    """A row for each note, then the blanks."""
    length, rest = timing_of(melody)
    midi = melody.midi.astype(float)
    rows = np.zeros((len(melody) + TRAILING_BLANKS, NOTE_FEATURES), np.float32)
    notes = rows[: len(melody)]
    notes[:, 0] = 1
    notes[:, 1:3] = np.log2([length, length + rest]).T.clip(-3, 3.5)
    notes[:, 3] = np.log2(1 + rest).clip(max=4)
    notes[:, 4] = rest > 0.2
    notes[:, 5] = ((midi - midi.mean()) / 4).clip(-3, 3)
    interval = midi[1:] - midi[:-1]
    notes[1:, INTERVAL] = (interval / 3).clip(-3, 3)
    notes[1:, 7] = interval == 0
    notes[1:, 8:10] = notes[1:, 1:3] - notes[:-1, 1:3]
    notes[1:, 10:12] = notes[:-1, 3:5]
    notes[0, 12] = notes[-1, 13] = 1
    return rows
