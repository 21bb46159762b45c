"""Splitting parts into voices of one note at a time, and ranking those by how likely each is the tune."""

import re
from dataclasses import dataclass

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.melody.types import Melody
from humdex.core.scores.part import Part
from humdex.core.scores.tracing import melody_shares, traced_notes

SOLO_SHARE = 0.85  # of a part's notes in one line: the others are stray chords and overlaps, not a second voice
MIN_LINE_NOTES = 8
SYLLABLE_SLACK_S = 0.08
# Rewards, on the scale of `_tunefulness`, where a good tune beats a bass line by about 1.5.
SUNG, NAMED, TOP_OF_HYMN, TRACED = 4.0, 3.0, 1.5, 1.5
_STEP_REWARD = np.array([0.6, 1, 1, 0.7, 0.5, 0.4, 0, 0.2, -0.5])  # by semitones; the last is for all wider leaps
_TUNE_NAME = re.compile(
    r"(?i)melod|vocal|voice|\bvox\b|lead\b|sopran|cant[ou]|chant|gesang|\bvoz\b|旋律|メロ|мелод|вокал"
)
_BACKING_NAME = re.compile(r"(?i)back|harm|counter|\bbv|guit|synth|ooh|aah|\btom|lead \d \(")


@dataclass(frozen=True)
class Voice:
    melody: Melody
    part: Part
    rating: float
    by_ear: float  # the rating without what words, names and the habits of hymns add


def ranked_voices(parts: list[Part], whole: Part) -> list[Voice]:
    """Likeliest first. `whole` is all the parts together."""
    found = [(melody, part) for part in parts for melody in _split(part)]
    melodies = [melody for melody, _ in found]
    most_notes = max(map(len, melodies))
    highest = max(melodies, key=lambda melody: melody.midi.mean() * (len(melody) > most_notes / 2))
    soprano = highest if _is_hymn(whole) else None
    voices = []
    for (melody, part), share in zip(found, melody_shares(melodies, whole), strict=True):
        by_ear = _tunefulness(melody, most_notes) + len(melody) / len(part) + TRACED * share
        voices.append(Voice(melody, part, by_ear + _evidence(melody, part) + TOP_OF_HYMN * (melody is soprano), by_ear))
    return sorted(voices, key=lambda voice: -voice.rating)


def _is_hymn(whole: Part) -> bool:
    """Whether the other voices move with the top one: two of them mostly, or one nearly always."""
    struck_together = np.bincount(whole.chord)[whole.chord[whole.top_notes()]]
    return bool((struck_together > 2).mean() >= 0.75 or (struck_together > 1).mean() >= 0.95)


def _split(part: Part) -> list[Melody]:
    """The lines that might be a tune in it."""
    top = part.top_notes()
    struck = part.line(part.one_a_chord(np.ones(len(part), bool), part.midi))
    if len(top) >= SOLO_SHARE * len(part):
        return [struck]
    traced, rest = traced_notes(part), part.without(top)
    others = [rest.line(rest.top_notes())]
    # Where the two nearly agree, the top voice is the tune and the difference is the network's slips.
    if np.isin(top, traced).mean() < SOLO_SHARE:
        others.append(part.line(traced))
    # Notes struck one by one and left to ring, as on a harp, may all be the tune.
    if len(struck) >= 0.95 * len(part):
        others.append(struck)
    return [part.line(top), *(line for line in others if len(line) >= MIN_LINE_NOTES)]


def _tunefulness(melody: Melody, most_notes: int) -> float:
    """A tune moves mostly by step, in a voice's range and at its pace, for much of the song, and is no mere riff."""
    if len(melody) < 4:
        return -10
    steps = np.diff(melody.midi).astype(np.int64)
    smoothness = _STEP_REWARD[np.minimum(np.abs(steps), len(_STEP_REWARD) - 1)].mean()
    height = np.median(melody.midi)
    off_range = max(55 - height, height - 77, 0) / 12
    off_pace = max(abs(np.log2(np.median(melody.step_s) / 0.35)) - 1, 0)
    presence = np.log(min(1.5 * len(melody) / most_notes, 1))
    figures = len(np.unique(steps[:-2] * 2**16 + steps[1:-1] * 2**8 + steps[2:]))
    variety = np.log(min(figures, 40) / 40)
    return float(2 * smoothness - off_range - 0.5 * off_pace + 0.5 * presence + 0.4 * variety + height / 200)


def _evidence(melody: Melody, part: Part) -> float:
    """What the file itself says: words sung to the line's notes, and the part's name."""
    named = bool(_TUNE_NAME.search(part.name)) and not _BACKING_NAME.search(part.name)
    if not len(part.syllables_s):
        return NAMED * named
    sung = _share_near(part.syllables_s, melody.onset_s) * _share_near(melody.onset_s, part.syllables_s) ** 0.5
    return NAMED * named + SUNG * sung


def _share_near(times_s: Floats, others_s: Floats) -> float:
    first, last = (np.searchsorted(others_s, times_s + slack_s) for slack_s in (-SYLLABLE_SLACK_S, SYLLABLE_SLACK_S))
    return float((last > first).mean())
