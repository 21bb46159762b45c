"""Which major or minor key a melody is in, and what its notes are called there."""

from dataclasses import dataclass

import numpy as np

from humdex.core.melody.types import Melody

LETTERS = "FCGDAEB"  # by fifths
SIGNS = {-1: "♭", 0: "", 1: "♯", 2: "♯♯"}
# Roughly how much of a tune's time is spent on each semitone above its tonic, in percent.
MAJOR_SHARES = (21, 0.2, 15, 0.3, 19, 10, 0.6, 21, 0.3, 7, 0.6, 5)
MINOR_SHARES = (21, 0.5, 14, 16, 0.6, 13, 0.5, 21, 4, 1.4, 5, 3)
NOTES_OF_EVIDENCE = 24  # a longer tune repeats itself, and says no more about its key than this many notes
LAST_NOTE_BONUS = 2.5  # log odds for ending on the tonic


@dataclass(frozen=True)
class Spelling:
    letter: str
    alter: int  # semitones above the letter
    octave: int  # middle C begins the fourth

    @property
    def name(self) -> str:
        return f"{self.letter}{SIGNS[self.alter]}{self.octave}"


@dataclass(frozen=True)
class Key:
    sharps: int  # in its signature; flats are negative
    minor: bool

    @property
    def name(self) -> str:
        tonic = self.spell(self.tonic)
        return f"{tonic.letter}{SIGNS[tonic.alter]} {'minor' if self.minor else 'major'}"

    @property
    def tonic(self) -> int:
        """The pitch class: 0 is C."""
        return (7 * self.sharps + 9 * self.minor) % 12

    def spell(self, midi: int) -> Spelling:
        """The name nearest the key on the line of fifths: C major has E♭ and G♯, and A minor D♯ instead of E♭."""
        flattest = self.sharps - 2 + self.minor  # counted in fifths from F
        alter, letter = divmod(flattest + (7 * midi + 1 - flattest) % 12, 7)
        return Spelling(LETTERS[letter], alter, (midi - alter) // 12 - 1)

    def alter(self, letter: str) -> int:
        """The semitones by which the signature raises a letter."""
        return (self.sharps + 6 - LETTERS.index(letter)) // 7


C_MAJOR = Key(0, minor=False)
KEYS = [Key(sharps, minor) for minor in (False, True) for sharps in range(-5 - minor, 7 - minor)]
_LOG_SHARES = np.log([np.roll(MINOR_SHARES if key.minor else MAJOR_SHARES, key.tonic) for key in KEYS])
_ENDING = LAST_NOTE_BONUS * (np.arange(12)[:, None] == [key.tonic for key in KEYS])


def estimate_key(melody: Melody) -> Key:
    """The key that makes the notes likeliest; C major when there are none."""
    if not len(melody):
        return C_MAJOR
    classes = melody.midi % 12
    time_s = np.bincount(classes, melody.offset_s - melody.onset_s + 1e-3, minlength=12)
    evidence = min(len(melody), NOTES_OF_EVIDENCE) / time_s.sum()
    return KEYS[(_LOG_SHARES @ time_s * evidence + _ENDING[classes[-1]]).argmax()]


def key_name(melody: Melody) -> str:
    """Such as "G major" or "F♯ minor"."""
    return estimate_key(melody).name
