"""The small classifiers that sit on the features: what each learns from, and how."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from humdex.core.scores.part import Part
from humdex.core.scores.tune import Tune
from humdex.core.tagging.classifier import Classifier
from humdex.core.tagging.excerpts import excerpts_of
from humdex.core.tagging.score import TEXTURES, score_blocks
from humdex.core.tagging.sound import BLOCKS, Sound
from humdex.core.tagging.tags import INSTRUMENTS, SOUND_DIMENSIONS
from humdex.training.tagging.belief import IMPROVED
from humdex.training.tagging.datasets import Clip
from humdex.training.tagging.fitting import Belief, Example, Ridge, block_scaling, fit_classifier
from humdex.training.tagging.takes import Takes

GENRE, EMOTION, SCORE = Ridge(0.6), Ridge(1.5), Ridge(2.0, says=(1, 1, 0.5))
TENDER_WORDS = {"Delicate", "Gentle", "Innocent", "Intimate", "Poignant", "Precious", "Romantic", "Sensual"}
TENDER_WORDS |= {"Sentimental", "Sweet", "Tender", "Warm", "Wistful", "Yearning"}
CALM_WORDS = {"Atmospheric", "Calm", "Dreamy", "Ethereal", "Hypnotic", "Meditative", "Peaceful", "Quiet", "Relaxed"}
CALM_WORDS |= {"Reserved", "Reverent", "Soothing", "Spiritual"}
_GENRE_OF_STYLE = {"Blues": "blues", "Classical": "classical", "Country": "country", "Jazz": "jazz"}
_GENRE_OF_STYLE |= {"Rap": "hiphop", "Reggae": "reggae"}
_HINT_WEIGHT = 0.3


def song_models(genres: list[Clip], emotions: list[Clip], networks: Path) -> dict[str, Classifier]:
    sounds = {clip: Sound(excerpts_of(clip.samples), networks) for clip in [*genres, *emotions]}

    def examples(clips: list[Clip], features: str) -> list[Example]:
        return [Example(BLOCKS[features](sounds[clip]), clip.label, clip.group) for clip in clips]

    moods = list(zip(examples(emotions, "style"), (clip.row for clip in emotions), strict=True))
    hints = [replace(each, label=genre, weight=_HINT_WEIGHT) for each, row in moods if (genre := hinted_genre(row))]
    gentle = [replace(each, label=word) for each, row in moods if (word := calm_or_tender(row))]
    return {
        "genre": fit_classifier("genre", "style", GENRE, examples(genres, "style") + hints)[0],
        "emotion": fit_classifier("emotion", "style", EMOTION, examples(emotions, "style"))[0],
        "tenderness": fit_classifier("emotion", "style", EMOTION, gentle)[0],
        "sound": _projection(examples([*genres, *emotions], "style")),
        "dbn_genre": fit_classifier("genre", "textures", Belief(IMPROVED), examples(genres, "textures"), 3)[0],
        "dbn_emotion": fit_classifier("emotion", "textures", Belief(IMPROVED), examples(emotions, "textures"), 3)[0],
    }


def hinted_genre(row: dict[str, str]) -> str:
    """The emotion set lists each song's broad styles. Where they name just one of our genres, it counts."""
    styles = row["genres"].split("; ")
    ours = [_GENRE_OF_STYLE[style] for style in styles if style in _GENRE_OF_STYLE]
    return ours[0] if len(ours) == 1 and len(styles) <= 2 else ""


def calm_or_tender(row: dict[str, str]) -> str:
    """By the larger count of mood words. Empty for a tie, and outside their quadrant."""
    words = set(row["moods"].split("; "))
    lead = len(words & TENDER_WORDS) - len(words & CALM_WORDS)
    return "" if row["quadrant"] != "Q4" or not lead else "tender" if lead > 0 else "calm"


def _projection(examples: list[Example]) -> Classifier:
    """Onto the principal components, which stand in a linear model's place of labels."""
    mean, scale = block_scaling(examples)
    rows = (np.concatenate([example.rows for example in examples]) - mean) * scale
    weights = np.linalg.svd(rows, full_matrices=False)[2][:SOUND_DIMENSIONS].T * scale[:, None]
    return Classifier("sound", "style", tuple(map(str, range(SOUND_DIMENSIONS))), [(weights, -mean @ weights)])


def instrument_models(takes: Takes) -> dict[str, Classifier]:
    examples = [
        # Neighbours in a collection are near in pitch, and so are kept together.
        Example([Sound(excerpts).textures], label, f"{label} {collection} {place // 9}")
        for (label, collection), group in takes.items()
        if label in INSTRUMENTS and collection != "joined"
        for place, take in enumerate({id(take): take for take in group}.values())
        if (excerpts := excerpts_of(take, most=1))
    ]
    return {"dbn_instrument": fit_classifier("instrument", "textures", Belief(IMPROVED), examples, 3)[0]}


def score_models(pieces: list[tuple[Tune, dict[str, str]]]) -> dict[str, Classifier]:
    return {
        f"score_{texture}": fit_classifier("emotion", texture, SCORE, score_examples(pieces, texture))[0]
        for texture in TEXTURES
    }


def score_examples(pieces: list[tuple[Tune, dict[str, str]]], texture: str) -> list[Example]:
    return [
        Example(score_blocks(notes_as(tune, texture), texture), row["quadrant"], row["group"]) for tune, row in pieces
    ]


def notes_as(tune: Tune, texture: str) -> Part:
    """A performance as it was played, at one loudness, or reduced to its melody."""
    if texture == "melody":
        return Part.of_line(tune.lines[0])
    notes = Part.merged(list(tune.parts))
    return notes if texture == "played" else replace(notes, velocity=np.ones_like(notes.midi))
