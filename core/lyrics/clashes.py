"""Where a setting is awkward, in terms that a songwriter can act on."""

from typing import Literal

import numpy as np

from humdex.core.lyrics.features import timing_of
from humdex.core.lyrics.matcher import Verdict
from humdex.core.lyrics.pronunciation import PRIMARY, UNSTRESSED
from humdex.core.lyrics.text import Word
from humdex.core.melody.types import Melody

Clash = Literal["crowded", "stretched", "broken_word", "weak_on_long", "strong_on_short", "awkward"]

ADVICE: dict[Clash, str] = {
    "crowded": "no note of its own",
    "stretched": "stretched over many notes",
    "broken_word": "cut off from the start of its word by a rest",
    "weak_on_long": "a weak syllable on a long note",
    "strong_on_short": "a stressed syllable hurried past",
    "awkward": "seldom sung on a note like this",
}
# The dictionary stresses every word of one syllable, but these are weak in a sentence.
WEAK_WORDS = frozenset("a an and as at but for from if in is its my of or than the to was with your".split())  # noqa: SIM905
MAX_MELISMA_NOTES = 4
# In the tune's usual notes.
LONG, SHORT, BREAK = 1.5, 0.7, 0.9
# A rule alone would mark much that real songs do, so the network must doubt the syllable too. These are log odds.
DOUBTED, AWKWARD = -0.4, -1.5


def stresses(words: list[Word]) -> list[int]:
    return [UNSTRESSED if word.key in WEAK_WORDS else sound.stress for word in words for sound in word.sounds]


def find_clashes(words: list[Word], melody: Melody, verdict: Verdict) -> list[Clash | None]:
    """For each syllable, the first kind of clash that it has."""
    length, rest = timing_of(melody)
    first, stress = verdict.first_notes, np.array(stresses(words))
    inside_word = np.array([place > 0 for word in words for place in range(len(word.sounds))])
    sung = np.add.reduceat(length + rest, first)  # until the next syllable
    doubted = verdict.affinities < DOUBTED
    found: dict[Clash, np.ndarray] = {
        "crowded": np.diff(first, prepend=-1) == 0,
        "stretched": verdict.note_counts > MAX_MELISMA_NOTES,
        "broken_word": doubted & inside_word & (rest[first - 1] >= BREAK),
        "weak_on_long": doubted & (stress == UNSTRESSED) & (sung >= LONG),
        "strong_on_short": doubted & (stress == PRIMARY) & (sung <= SHORT),
        "awkward": verdict.affinities < AWKWARD,
    }
    return [next((clash for clash, where in found.items() if where[place]), None) for place in range(len(first))]
