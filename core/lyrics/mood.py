"""The emotion of words, from a lexicon that owes nothing to the matcher or to its lyrics."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.lyrics.pronunciation import listed_form
from humdex.core.tagging.circle import EMOTIONS

LEXICON_FILE = "lexicon.npz"
NEGATIONS = frozenset({"no", "not", "never", "without", "cannot", "dont", "cant", "wont", "aint"})
NEGATION_REACH_WORDS = 2
# Row by row, what each emotion becomes when it is denied: "not happy" is rather sad, and "no fear" rather calm.
_DENIED = 0.5 * np.eye(len(EMOTIONS))[[EMOTIONS.index(name) for name in ("sad", "calm", "calm", "tense", "sad")]]


@dataclass(frozen=True)
class Lexicon:
    strengths: dict[str, Floats]  # of each emotion, for each word

    @classmethod
    def load(cls, folder: Path) -> Lexicon:
        with np.load(folder / LEXICON_FILE) as arrays:
            return cls(dict(zip(arrays["words"].tolist(), arrays["strengths"].astype(float), strict=True)))

    def weigh(self, keys: Sequence[str]) -> Floats:
        """The evidence for each emotion; all zero when no word has any."""
        total = np.zeros(len(EMOTIONS))
        for place, key in enumerate(keys):
            if (strengths := self.strengths.get(listed_form(key) or key)) is not None:
                before = keys[max(place - NEGATION_REACH_WORDS, 0) : place]
                denied = any(word in NEGATIONS or word.endswith("n't") for word in before)
                total += strengths @ _DENIED if denied else strengths
        return total

    def label(self, keys: Sequence[str]) -> str | None:
        evidence = self.weigh(keys)
        return EMOTIONS[evidence.argmax()] if evidence.any() else None
