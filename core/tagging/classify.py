"""A file to its labels, by the model that the user chose."""

from pathlib import Path

from humdex.core.audio.decode import decode_blocks
from humdex.core.errors import HumdexError
from humdex.core.scores.read import MAX_SCORE_BYTES, SCORE_SUFFIXES, looks_like_score, read_only_tune
from humdex.core.tagging.classifier import Classifier
from humdex.core.tagging.excerpts import Sampler
from humdex.core.tagging.listener import label_sound
from humdex.core.tagging.score import tag_score
from humdex.core.tagging.sound import BLOCKS, Sound
from humdex.core.tagging.tags import KINDS, Labels, ranked

MODELS = ("auto", "dbn")
MAX_RECORDING_S = 4 * 3600
_HEAD_BYTES = 2**15


def open_model(name: str | Path) -> str | Classifier:
    """One of MODELS, or the user's own from its file."""
    if name in MODELS:
        return str(name)
    if not Path(name).is_file():
        raise HumdexError("bad_model", f"There is no model {str(name)!r}: give auto, dbn or a model's file.")
    model = Classifier.load(Path(name))
    if model.kind not in KINDS or model.features not in BLOCKS:
        raise HumdexError("bad_model", f"{name} is not a model from `humdex train classifier`.")
    return model


def classify(source: bytes | Path, model: str | Classifier = "auto", max_s: float = MAX_RECORDING_S) -> Labels:
    """A recording's labels; none for silence. A score gets only an emotion, whatever the model.

    A user's model answers for its own kind of tag, and `auto` for the others.
    """
    if _is_score(source):
        return _label_score(source)
    if not (sound := read_sound(source, max_s)):
        return Labels()
    labels = label_sound(sound, belief=model == "dbn")
    if isinstance(model, str):
        return labels
    own = ranked(model.labels, model.probabilities(sound.rows(model.features)))
    return Labels(**dict(vars(labels), **{model.kind: own}))


def read_sound(source: bytes | Path, max_s: float = MAX_RECORDING_S) -> Sound | None:
    """None for silence. Raises as `decode` does."""
    sampler = Sampler()
    for block in decode_blocks(source, max_s):
        sampler.hear(block)
    return Sound(excerpts) if (excerpts := sampler.excerpts()) else None


def _is_score(source: bytes | Path) -> bool:
    named = isinstance(source, Path) and source.suffix.lower() in SCORE_SUFFIXES
    return named or looks_like_score(_start(source, _HEAD_BYTES))


def _label_score(source: bytes | Path) -> Labels:
    name = source.name if isinstance(source, Path) else ""
    tags = tag_score(read_only_tune(_start(source, MAX_SCORE_BYTES + 1), name, "Index it to tag each of them."))
    return Labels(emotion=tags.emotion, valence=tags.valence, arousal=tags.arousal)


def _start(source: bytes | Path, size: int) -> bytes:
    if isinstance(source, bytes):
        return source[:size]
    with source.open("rb") as file:
        return file.read(size)
