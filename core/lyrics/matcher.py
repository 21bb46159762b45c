"""Runs the shipped network on one stanza and one tune."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.lyrics.features import Vocabulary, note_features, timing_of
from humdex.core.lyrics.mood import Lexicon
from humdex.core.lyrics.setting import note_counts, set_syllables, setting_features
from humdex.core.lyrics.text import Word
from humdex.core.melody.types import Melody
from humdex.core.onnx import open_network

WEIGHTS = Path(__file__).with_name("weights")
LYRICS_FILE, MELODY_FILE, MEMORY_FILE = "lyrics.onnx", "melody.onnx", "memory.onnx"
PASSAGE_SYLLABLES = 48  # the memory learned from verses, so it takes a longer text passage by passage


@dataclass(frozen=True, eq=False)
class Verdict:
    """Log odds, and for each syllable its notes and its affinity with the first of them."""

    order: float
    rhythm: float
    emotion: float
    first_notes: Ints
    note_counts: Ints
    affinities: Floats


class Matcher:
    def __init__(self, folder: Path) -> None:
        self.vocabulary, self.lexicon = Vocabulary.load(folder), Lexicon.load(folder)
        self._lyrics, self._melody, self._memory = (
            open_network(folder / name) for name in (LYRICS_FILE, MELODY_FILE, MEMORY_FILE)
        )

    def read(self, syllables: Ints) -> tuple[Floats, Floats]:
        """Each syllable's code and fluency, which owe nothing to the tune."""
        codes, fluency = self._lyrics.run(None, {"syllables": syllables[None]})
        return codes[0], fluency[0]

    def judge(self, words: list[Word], melody: Melody) -> Verdict:
        syllables = self.vocabulary.encode(words)
        codes, fluency = self.read(syllables)
        features = note_features(melody)
        notes = self._melody.run(None, {"notes": features[None]})[0][0, : len(melody)]
        lines = np.repeat([word.line for word in words], [len(word.sounds) for word in words])
        opens_line = np.diff(lines, prepend=lines[0]) > 0
        first_notes = set_syllables(codes @ notes.T, syllables, timing_of(melody), opens_line)
        counts = note_counts(first_notes, len(melody))
        setting = np.column_stack([fluency, setting_features(syllables, features, first_notes, counts)])
        inputs = {"words": codes, "notes": notes[first_notes], "setting": setting}
        answers = [
            self._memory.run(None, {name: rows[None, passage] for name, rows in inputs.items()})[0][0]
            for passage in np.array_split(np.arange(len(codes)), -(-len(codes) // PASSAGE_SYLLABLES))
        ]
        order, rhythm, emotion = np.mean(answers, 0).tolist()
        return Verdict(order, rhythm, emotion, first_notes, counts, (codes * inputs["notes"]).sum(1))


@cache
def shipped_matcher() -> Matcher:
    return Matcher(WEIGHTS)
