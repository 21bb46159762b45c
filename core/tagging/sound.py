"""A recording as classifiers take it. Each description is worked out when it is first asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.tagging import features
from humdex.core.tagging.classifier import WEIGHTS
from humdex.core.tagging.style import hear_style
from humdex.core.tagging.timbre import hear_timbre

TEXTURE_FRAMES = 32  # half a second
_FAINT_SHARE = 1e-3  # of an excerpt's loudest frame


@dataclass(frozen=True, eq=False)
class Sound:
    excerpts: list[Floats]  # one or more
    networks: Path = WEIGHTS

    @cached_property
    def style(self) -> list[Floats]:
        return hear_style(self.excerpts, self.networks)

    @cached_property
    def timbre(self) -> tuple[Floats, Floats]:
        return hear_timbre(self.excerpts, self.networks)

    @cached_property
    def textures(self) -> Floats:
        """For each half second, the mean and the spread of every classical feature."""
        rows = []
        for values in map(_classical, self.excerpts):
            for start in range(0, max(len(values) - TEXTURE_FRAMES, 0) + 1, TEXTURE_FRAMES // 2):
                window = values[start : start + TEXTURE_FRAMES]
                rows.append(np.concatenate([window.mean(axis=0), np.log(window.std(axis=0) + 0.01)]))
        return np.array(rows, np.float32)

    def rows(self, name: str) -> Floats:
        return np.atleast_2d(np.hstack(BLOCKS[name](self)))


# What a classifier can take, in blocks of a kind: a vector each, or a row for each moment.
BLOCKS: dict[str, Callable[[Sound], list[Floats]]] = {
    "style": lambda sound: sound.style,
    "textures": lambda sound: [sound.textures],
    "everything": lambda sound: [*sound.style, sound.timbre[1], sound.textures.mean(axis=0)],
}


def audible(frames: Floats) -> np.ndarray:
    energy = features.short_time_energy(frames)
    return energy >= _FAINT_SHARE * energy.max()


def _classical(samples: Floats) -> Floats:
    frames, emphasized = features.framed(samples), features.framed(features.pre_emphasized(samples))
    power, bright = features.power_spectrum(frames), features.power_spectrum(emphasized)
    columns = (
        features.decibels(features.short_time_energy(frames)),
        features.decibels(features.spectral_energy(bright)),
        100 * features.zero_crossing_rate(frames),
        np.log2(features.spectral_centroid_hz(power) + 20),
        features.with_deltas(features.mfcc(bright)),
        features.lpcc(emphasized),
        features.mel_phon(power),
    )
    return np.column_stack(columns)[audible(frames)]
