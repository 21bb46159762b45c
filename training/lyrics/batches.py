"""Batches of verses of one syllable count: each verse's words are a fluent counterexample to the others' tunes."""

from dataclasses import dataclass

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.errors import HumdexError
from humdex.core.lyrics.features import NOTE_FEATURES, OPENS_WORD, PLACE, Timing, Vocabulary, note_features, timing_of
from humdex.core.lyrics.mood import Lexicon
from humdex.core.melody.types import Melody
from humdex.core.tagging.circle import EMOTIONS
from humdex.training.lyrics.corpus import Song, Verse

BATCH_VERSES = 64
SYLLABLE_RANGE = (6, 64)
UNLABELLED = -1


@dataclass(frozen=True, eq=False)
class Batch:
    syllables: Ints  # (2 * verses, syllables, columns): as written, then shuffled
    timings: list[Timing]
    notes: Floats  # (verses, notes, features)
    true_notes: Ints  # (verses, syllables)
    emotions: Ints  # of the words


class Batches:
    def __init__(self, songs: list[Song], vocabulary: Vocabulary, lexicon: Lexicon, rng: np.random.Generator) -> None:
        self.songs, self.lexicon, self.rng = songs, lexicon, rng
        self.encoded = {song: vocabulary.encode(song.words) for song in songs}

    def draw(self) -> Batch:
        count = int(self.rng.triangular(SYLLABLE_RANGE[0], 14, SYLLABLE_RANGE[1]))
        verses = self._verses(count)
        written = [self.encoded[verse.song][verse.first_syllable :][:count] for verse in verses]
        melodies, true_notes = zip(*(performed(verse, self.rng) for verse in verses), strict=True)
        features = [note_features(melody) for melody in melodies]
        notes = np.zeros((len(verses), max(map(len, features)), NOTE_FEATURES), np.float32)
        for padded, rows in zip(notes, features, strict=True):
            padded[: len(rows)] = rows
        labels = (self.lexicon.label([word.key for word in verse.words]) for verse in verses)
        emotions = np.array([EMOTIONS.index(label) if label else UNLABELLED for label in labels])
        syllables = np.array(written + [shuffled(rows, self.rng) for rows in written])
        return Batch(syllables, list(map(timing_of, melodies)), notes, np.array(true_notes), emotions)

    def _verses(self, syllables: int) -> list[Verse]:
        verses: list[Verse] = []
        for choice in self.rng.integers(len(self.songs), size=100 * BATCH_VERSES):
            song = self.songs[choice]
            starts = song.opens_phrase if len(song.opens_phrase) and self.rng.random() < 0.5 else range(len(song.words))
            if verse := song.verse(starts[self.rng.integers(len(starts))], syllables):
                verses.append(verse)
            if len(verses) == BATCH_VERSES:
                return verses
        raise HumdexError("missing_data", f"Too few of the songs have {syllables} syllables.")


def shuffled(syllables: Ints, rng: np.random.Generator) -> Ints:
    """The words in another order, each kept whole."""
    word_of = np.cumsum(syllables[:, PLACE] & OPENS_WORD) - 1
    return syllables[np.argsort(rng.permutation(word_of[-1] + 1)[word_of], kind="stable")]


def performed(verse: Verse, rng: np.random.Generator) -> tuple[Melody, Ints]:
    """The tune as scores and singers give it. The data has no melismas, and short rests where a score has none."""
    melody, true_notes = verse.melody, verse.true_notes
    midi, length_s = melody.midi, melody.offset_s - melody.onset_s
    rest_s = melody.step_s - length_s
    if rng.random() < 0.25:  # legato
        closed = rest_s <= rng.choice([0.5, 1, 2])
        length_s, rest_s = length_s + closed * rest_s * rng.choice([0.3, 1]), ~closed * rest_s
    if rng.random() < 0.15:  # melismas, mostly on long notes
        parts = 1 + (rng.random(len(midi)) < rng.uniform(0, 0.2) * length_s / length_s.mean())
        firsts = np.cumsum(parts) - parts
        added = np.isin(np.arange(parts.sum()), firsts, invert=True)
        midi = midi.repeat(parts) + added * rng.choice([-3, -2, -2, -1, 1, 2], len(added))
        length_s, rest_s = (length_s / parts).repeat(parts), rest_s.repeat(parts) * ~np.append(added[1:], False)
        true_notes = firsts[true_notes]
    if rng.random() < 0.2:  # sung: uneven, and with a gap for each consonant
        length_s = length_s * rng.lognormal(0, 0.12, len(midi))
        gap_s = length_s * rng.uniform(0, rng.uniform(0, 0.4), len(midi))
        length_s, rest_s = length_s - gap_s, rest_s + gap_s
    onset_s = np.cumsum(length_s + rest_s) - length_s - rest_s
    return Melody(midi, onset_s, onset_s + length_s), true_notes
