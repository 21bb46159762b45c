"""Trains the two window encoders, so that a simulated hum lands beside the passage that it came from."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numba import njit
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from humdex.core.arrays import Floats, Ints
from humdex.core.matching.contour import contour_of, cut_points
from humdex.core.matching.encoder import DIMENSIONS, HUM_ENCODER, SONG_ENCODER
from humdex.core.matching.lines import Lines
from humdex.core.matching.windows import (
    HUM_FEATURES,
    MAX_NOTES,
    SONG_FEATURES,
    WIDTH,
    draw_hum_windows,
    draw_song_windows,
    song_windows,
)
from humdex.training.search.fitting import export, optimize
from humdex.training.search.singer import perform

SHAPES = ((5, 8), (8, 2), (12, 2), (17, 3))
BLOCK = 1024  # windows that are told apart from each other
BLOCKS_PER_STEP = 3
STEPS_PER_POOL = 48
NEIGHBOURHOOD = 128
TEMPERATURE = 0.045

log = logging.getLogger(__name__)


class Tower(nn.Module):
    def __init__(self, features: int, width: int, depth: int) -> None:
        super().__init__()
        # Neighbouring columns of pitch are much alike; taking most of each from the next speeds learning.
        whiten = torch.eye(features)
        whiten[:WIDTH, :WIDTH] = 2 * (torch.eye(WIDTH) - 0.8 * torch.diag(torch.ones(WIDTH - 1), 1))
        self.whiten = nn.Buffer(whiten)
        self.first = nn.Linear(features, width)
        self.middle = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        self.last = nn.Linear(width, DIMENSIONS)

    def forward(self, windows: Tensor) -> Tensor:
        hidden = functional.linear(windows, self.first.weight @ self.whiten.T, self.first.bias).relu()
        for layer in self.middle:
            hidden = layer(hidden).relu()
        return functional.normalize(self.last(hidden).float(), dim=1)


def train_encoders(lines: Lines, steps: int, out: Path, rng: Generator) -> None:
    song, hum = Tower(SONG_FEATURES, 256, 2), Tower(HUM_FEATURES, 512, 3)
    windows = song_windows(lines, np.arange(len(lines.bounds) - 1), SHAPES)

    def losses() -> Iterator[Tensor]:
        while True:
            pool = rng.choice(windows, (STEPS_PER_POOL * BLOCKS_PER_STEP * BLOCK))
            drawn = torch.from_numpy(draw_song_windows(lines, pool))
            for batch in _by_neighbourhood(song, drawn).chunk(STEPS_PER_POOL):
                sung = torch.from_numpy(_sing_windows(lines, pool[batch.numpy()], rng))
                with torch.autocast("cpu"):
                    hums, songs = hum(sung), song(drawn[batch])
                pairs = zip((hums / TEMPERATURE).split(BLOCK), songs.split(BLOCK), strict=True)
                yield torch.stack([functional.cross_entropy(a @ b.T, torch.arange(BLOCK)) for a, b in pairs]).mean()

    def save() -> None:
        export(song, {"windows": torch.zeros(2, SONG_FEATURES)}, out / SONG_ENCODER)
        export(hum, {"windows": torch.zeros(2, HUM_FEATURES)}, out / HUM_ENCODER)

    optimize(nn.ModuleList((song, hum)), losses(), steps, save)


@torch.no_grad()
def _by_neighbourhood(song: Tower, drawn: Tensor) -> Tensor:
    """An order that puts windows beside those that they are most easily taken for."""
    with torch.autocast("cpu"):
        anchors = song(drawn[: len(drawn) // NEIGHBOURHOOD])
        nearest = [(song(part) @ anchors.T).float().numpy().argmax(1) for part in drawn.split(BLOCK)]
    return torch.from_numpy(np.concatenate(nearest).argsort())


@njit(cache=True, nogil=True)
def _sing_windows(lines: Lines, windows: Ints, rng: Generator) -> Floats:
    """Each window sung with a note on either side, then cut as a search would cut it."""
    drawn = np.zeros((len(windows), HUM_FEATURES), np.float32)
    for row, window in enumerate(windows):
        first, notes = divmod(window, MAX_NOTES)
        start, end = max(first - rng.integers(0, 2), 0), min(first + notes + 1, len(lines.midi))
        frames, onsets = perform(lines.midi[start:end], lines.step_s[start:end], rng)
        contour = contour_of(frames)
        if len(contour.midi):
            points = cut_points(contour)
            at = np.append(contour.source, contour.source[-1] + 1)[points]
            left = points[np.abs(at - onsets[first - start]).argmin()]
            right = points[np.abs(at - onsets[first - start + notes]).argmin()]
            if right > left:
                drawn[row] = draw_hum_windows(contour, np.array([[left, right]]))[0]
    return drawn
