"""A recording to its tags."""

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.tagging.circle import EMOTIONS, of_quadrants, valence_and_arousal
from humdex.core.tagging.classifier import shipped, softmax
from humdex.core.tagging.excerpts import Sampler
from humdex.core.tagging.sound import Sound
from humdex.core.tagging.tags import CHORDAL, GENRES, INSTRUMENTS, KINDS, Labels, Tags, ranked
from humdex.core.tagging.timbre import SOURCES

# How far a genre applies to each source of sound. One line of melody may hint at a genre, but never makes it sure.
_HAS_GENRE = np.array(
    [
        0.0 if source in ("voice", "speech", "noise") else 1.0 if source in ("ensemble", *CHORDAL) else 0.4
        for source in SOURCES
    ]
)
_SHARPNESS = 1.4  # the network learned from smoothed labels, which left it too modest
_IS_MUSIC = np.array([source not in ("speech", "noise") for source in SOURCES])


class Listener(Sampler):
    """Give `hear` a recording's blocks, then ask for its `tags`."""

    def tags(self) -> Tags:
        if not (excerpts := self.excerpts()):
            return Tags()
        sound = Sound(excerpts)
        return Tags(**vars(label_sound(sound)), sound=_embedding(sound))


def label_sound(sound: Sound, belief: bool = False) -> Labels:
    """Where a kind of tag does not apply, as a genre to speech, its probabilities are flattened but keep their order.

    With `belief`, the deep belief networks name the labels.
    """

    def ask(name: str) -> Floats:
        model = shipped(f"dbn_{name}" if belief and name in KINDS else name, sound.networks)
        return model.probabilities(sound.rows(model.features))

    logits, _ = sound.timbre
    sources = softmax(logits)
    solos = ask("instrument") if belief else softmax(_SHARPNESS * logits[: len(INSTRUMENTS)])
    music = sources @ _IS_MUSIC
    emotions = of_quadrants(ask("emotion"), tender_share=ask("tenderness")[1])
    valence, arousal = (music * valence_and_arousal(emotions)).round(3).tolist()
    return Labels(
        ranked(GENRES, _flattened(ask("genre"), sources @ _HAS_GENRE)),
        ranked(INSTRUMENTS, _flattened(solos, float(sources[: len(INSTRUMENTS)].sum()))),
        ranked(EMOTIONS, _flattened(emotions, music)),
        valence,
        arousal,
    )


def _flattened(probabilities: Floats, applies: float) -> Floats:
    applies = max(applies, 1e-3)
    return applies * probabilities.astype(float) + (1 - applies) / len(probabilities)


def _embedding(sound: Sound) -> list[float]:
    vector = shipped("sound", sound.networks).logits(sound.rows("style"))
    return (vector / np.linalg.norm(vector)).tolist()
