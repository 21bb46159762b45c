"""Do these words suit this tune?"""

from dataclasses import dataclass

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.errors import HumdexError
from humdex.core.lyrics.clashes import ADVICE, Clash, find_clashes, stresses
from humdex.core.lyrics.language import check_english
from humdex.core.lyrics.matcher import Matcher, Verdict, shipped_matcher
from humdex.core.lyrics.pronunciation import PRIMARY
from humdex.core.lyrics.text import Word, count_syllables, read_stanzas
from humdex.core.melody.types import Melody, Note
from humdex.core.scores.part import Part
from humdex.core.tagging.circle import EMOTIONS, OPPOSED
from humdex.core.tagging.score import MIN_NOTES, emotions_of

MAX_CHARACTERS = 20_000
MAX_SYLLABLES = MAX_NOTES = 2000
# How often each counterexample is expected, for each true verse. They put over nine in ten real verses above one half.
SHUFFLED_ODDS, FLUENT_ODDS = 0.5, 0.05
# The rhythm falls to 1/e when this share of the syllables has no note, or of the notes no syllable.
CROWDED_SHARE, SPARE_SHARE = 0.33, 0.5
EMOTION_SWAY = 0.5
NEUTRAL_EVIDENCE = 0.3  # for every emotion, so that one mild word does not decide
SUMMARIES = {0.8: "The words suit the tune", 0.5: "The words can be sung to the tune", 0: "The words fight the tune"}


@dataclass(frozen=True)
class SungSyllable:
    """Counts start at 0. `verse` is the time through the tune, and `notes` are places in the answer's notes."""

    text: str
    verse: int
    line: int
    word: int
    stressed: bool
    notes: list[int]
    clash: Clash | None


@dataclass(frozen=True)
class LyricsFit:
    """`fit`, `rhythm` and `emotion` run from 0 to 1, and one half divides good from bad.

    `lyrics_emotion` is null when no word has one, and `melody_emotion` for a very short tune.
    `clashes` explains each kind of clash among the syllables.
    """

    fit: float
    rhythm: float
    emotion: float
    summary: str
    lyrics_emotion: str | None
    melody_emotion: str | None
    syllables: list[SungSyllable]
    notes: list[Note]
    clashes: dict[str, str]


def lyrics_fit(lyrics: str, melody: Melody, matcher: Matcher | None = None) -> LyricsFit:
    """Judges typed English lyrics against a tune. Stanzas that are each about its length are sung to it in turn."""
    if not len(melody):
        raise HumdexError("no_melody", "The tune has no notes.")
    _check_size(len(melody), MAX_NOTES, "The tune has", "notes")
    _check_size(len(lyrics), MAX_CHARACTERS, "The lyrics have", "characters")
    stanzas = read_stanzas(lyrics)
    words = [word for stanza in stanzas for word in stanza]
    if not words:
        raise HumdexError("no_lyrics", "The lyrics have no words.")
    _check_size(count_syllables(words), MAX_SYLLABLES, "The lyrics have", "syllables")
    matcher = matcher or shipped_matcher()
    check_english(words, matcher.vocabulary)

    verses = min([words], stanzas, key=lambda parts: _misfit(parts, melody))
    verdicts = [matcher.judge(verse, melody) for verse in verses]
    rhythm = float(np.mean([_rhythm(verdict) for verdict in verdicts]))
    keys = [word.key for word in words]
    moods = emotions_of(Part.of_line(melody), "melody") if len(melody) >= MIN_NOTES else None
    odds_against = 1 if moods is None else _opposition(matcher.lexicon.weigh(keys), moods)
    emotion = float(np.mean([1 / (1 + odds_against * np.exp(-verdict.emotion)) for verdict in verdicts]))
    fit = overall(rhythm, emotion)
    syllables = _sung(verses, melody, verdicts)
    return LyricsFit(
        fit=float(f"{fit:.4g}"),
        rhythm=float(f"{rhythm:.4g}"),
        emotion=float(f"{emotion:.4g}"),
        summary=next(summary for least, summary in SUMMARIES.items() if fit >= least),
        lyrics_emotion=matcher.lexicon.label(keys),
        melody_emotion=None if moods is None else EMOTIONS[moods.argmax()],
        syllables=syllables,
        notes=melody.notes(),
        clashes={one.clash: ADVICE[one.clash] for one in syllables if one.clash},
    )


def overall(rhythm: float, emotion: float) -> float:
    """Emotion moves the fit up or down, but never across one half: sad words can suit a lively tune."""
    return rhythm + EMOTION_SWAY * (2 * emotion - 1) * min(rhythm, abs(rhythm - 0.5), 1 - rhythm)


def _opposition(of_words: Floats, of_tune: Floats) -> float:
    """The odds that their emotions are opposed on the circle, against the odds by chance."""
    shares = (of_words + NEUTRAL_EVIDENCE) / (of_words + NEUTRAL_EVIDENCE).sum()
    opposed, by_chance = shares @ OPPOSED @ of_tune, OPPOSED.mean()
    return float(opposed / (1 - opposed) * (1 - by_chance) / by_chance)


def _check_size(count: int, limit: int, subject: str, unit: str) -> None:
    if count > limit:
        raise HumdexError("too_long", f"{subject} {count:,} {unit}, and the limit is {limit:,}. Try a part at a time.")


def _misfit(verses: list[list[Word]], melody: Melody) -> float:
    return float(np.abs(np.log([count_syllables(verse) / len(melody) for verse in verses])).mean())


def _rhythm(verdict: Verdict) -> float:
    odds_against = SHUFFLED_ODDS * np.exp(-verdict.order) + FLUENT_ODDS * np.exp(-verdict.rhythm)
    # The network learned from verses of about the right length, so length is judged by counting.
    syllables_per_note = len(verdict.note_counts) / verdict.note_counts.sum()
    excess = max((1 - 1 / syllables_per_note) / CROWDED_SHARE, (1 - syllables_per_note) / SPARE_SHARE)
    return np.exp(-(excess**3)) / (1 + odds_against)


def _sung(verses: list[list[Word]], melody: Melody, verdicts: list[Verdict]) -> list[SungSyllable]:
    syllables: list[SungSyllable] = []
    for verse, (words, verdict) in enumerate(zip(verses, verdicts, strict=True)):
        numbered = enumerate(words, syllables[-1].word + 1 if syllables else 0)
        parts = [(number, word, sound) for number, word in numbered for sound in word.sounds]
        notes = verdict.first_notes.tolist(), verdict.note_counts.clip(1).tolist()
        columns = parts, stresses(words), *notes, find_clashes(words, melody, verdict)
        for (number, word, sound), stress, first, count, clash in zip(*columns, strict=True):
            held = list(range(first, first + count))
            syllables.append(
                SungSyllable(word.text[sound.letters], verse, word.line, number, stress == PRIMARY, held, clash)
            )
    return syllables
