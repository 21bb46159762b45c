"""The songs of `DIR/lyrics`, read as a user would type them: whole words, divided by our own dictionary."""

import json
import lzma
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from humdex.core.arrays import Ints
from humdex.core.errors import HumdexError
from humdex.core.lyrics.text import Word, read_stanzas
from humdex.core.lyrics.tune import melody_of_beats
from humdex.core.melody.types import Melody


@dataclass(frozen=True, eq=False)
class Song:
    words: list[Word]
    true_notes: Ints  # where each syllable starts, as far as the data tells; then the count of notes
    melody: Melody

    @cached_property
    def word_starts(self) -> Ints:
        """Each word's first syllable; then the count of syllables."""
        return np.cumsum([0, *(len(word.sounds) for word in self.words)])

    @cached_property
    def opens_phrase(self) -> Ints:
        """The words that follow a rest."""
        rested = np.append(True, self.melody.onset_s[1:] > self.melody.offset_s[:-1])
        return np.flatnonzero(rested[self.true_notes[self.word_starts[:-1]]])

    def verse(self, first_word: int, syllables: int) -> Verse | None:
        """The passage of exactly that many syllables, if a word ends there."""
        start = self.word_starts[first_word]
        end_word = int(np.searchsorted(self.word_starts, start + syllables))
        if end_word == len(self.word_starts) or self.word_starts[end_word] != start + syllables:
            return None
        notes = self.true_notes[start : start + syllables + 1]
        if notes[-1] == notes[-2]:  # its last note is the next word's too
            return None
        melody = self.melody[notes[0] : notes[-1]]
        return Verse(self, self.words[first_word:end_word], int(start), notes[:-1] - notes[0], melody)


@dataclass(frozen=True, eq=False)
class Verse:
    song: Song
    words: list[Word]
    first_syllable: int
    true_notes: Ints
    melody: Melody


def read_songs(data: Path, split: str) -> list[Song]:
    path = data / "lyrics" / "songs.jsonl.xz"
    if not path.is_file():
        raise HumdexError("missing_data", f"There is no {path}.")
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        songs = [_song(row) for row in map(json.loads, lines) if row["split"] == split]
    if not (worded := [song for song in songs if song.words]):
        raise HumdexError("missing_data", f"{path} has no songs whose split is {split!r}.")
    return worded


def _song(row: dict[str, Any]) -> Song:
    words: list[Word] = []
    true_notes: list[int] = []
    for _, group in groupby(range(len(row["words"])), row["words"].__getitem__):
        notes = list(group)
        typed = "".join(row["syllables"][note] for note in notes)
        for word in (word for stanza in read_stanzas(typed) for word in stanza):
            words.append(word)
            for _ in word.sounds:
                true_notes.append(notes.pop(0) if len(notes) > 1 else notes[0])
    melody = melody_of_beats(row["pitch"], row["duration"], row["rest"])
    return Song(words, np.array([*true_notes, len(melody)]), melody)
