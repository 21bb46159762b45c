"""Trains the two window encoders, so that a simulated hum lands beside the passage that it came from."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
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
from humdex.training.export import export
from humdex.training.fitting import DEVICE, ON_GPU, optimize
from humdex.training.precision import quick_precision
from humdex.training.search.singer import TYPED_SHARE, perform
from humdex.training.search.transcriber import TRANSCRIBED_SHARE, mistranscribe

SHAPES = ((5, 8), (8, 2), (12, 2), (17, 3))
BLOCK = 1024  # windows that are told apart from each other
BLOCKS_PER_STEP = 16 if ON_GPU else 3
STEPS_PER_POOL = 48
NEIGHBOURHOOD = 128
TEMPERATURE = 0.045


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
        return functional.normalize(self.last(hidden).float(), dim=-1)


def train_encoders(lines: Lines, steps: int, out: Path, rng: Generator) -> None:
    song, hum = Tower(SONG_FEATURES, 256, 2).to(DEVICE), Tower(HUM_FEATURES, 512, 3).to(DEVICE)
    places = torch.arange(BLOCK, device=DEVICE).repeat(BLOCKS_PER_STEP)

    def losses() -> Iterator[Tensor]:
        for drawn, sung in _pools(lines, min(steps, STEPS_PER_POOL), rng):
            for batch in _by_neighbourhood(song, drawn).view(-1, BLOCKS_PER_STEP, BLOCK):
                with quick_precision(DEVICE):
                    hums, songs = hum(sung[batch]), song(drawn[batch])
                yield functional.cross_entropy((hums / TEMPERATURE @ songs.mT).flatten(0, 1), places)

    def save() -> None:
        export(song, {"windows": torch.zeros(2, SONG_FEATURES)}, out / SONG_ENCODER)
        export(hum, {"windows": torch.zeros(2, HUM_FEATURES)}, out / HUM_ENCODER)

    optimize(nn.ModuleList((song, hum)), losses(), steps, save)


def _pools(lines: Lines, steps: int, rng: Generator) -> Iterator[tuple[Tensor, Tensor]]:
    """Windows for that many steps, as written and as sung. The next pool is sung while the last is learned from."""
    windows = song_windows(lines, np.arange(len(lines.bounds) - 1), SHAPES)

    def pairs(own: Generator) -> tuple[Tensor, ...]:
        some = own.choice(windows, BLOCKS_PER_STEP * BLOCK)
        drawn = _write_windows(lines, some, own), _sing_windows(lines, some, own)
        return tuple(torch.from_numpy(part).to(DEVICE) for part in drawn)

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        coming = threads.map(pairs, rng.spawn(steps))
        while True:
            drawn, sung = map(torch.cat, zip(*coming, strict=True))
            coming = threads.map(pairs, rng.spawn(steps))
            yield drawn, sung


@torch.no_grad()
def _by_neighbourhood(song: Tower, drawn: Tensor) -> Tensor:
    """An order that puts windows beside those that they are most easily taken for."""
    with quick_precision(DEVICE):
        anchors = song(drawn[: len(drawn) // NEIGHBOURHOOD])
        nearest = [(song(part) @ anchors.T).argmax(1) for part in drawn.split(BLOCKS_PER_STEP * BLOCK)]
    return torch.cat(nearest).argsort()


@njit(cache=True, nogil=True)
def _write_windows(lines: Lines, windows: Ints, rng: Generator) -> Floats:
    """Each window as the index would hold it, which for some is by way of a recording."""
    drawn = draw_song_windows(lines, windows)
    for row in np.flatnonzero(rng.random(len(windows)) < TRANSCRIBED_SHARE):
        first, notes = divmod(windows[row], MAX_NOTES)
        midi, step_s = mistranscribe(lines.midi[first : first + notes], lines.step_s[first : first + notes], rng)
        whole = np.array([min(len(midi), MAX_NOTES - 1)])
        drawn[row] = draw_song_windows(Lines(midi, step_s, lines.bounds), whole)[0]
    return drawn


@njit(cache=True, nogil=True)
def _sing_windows(lines: Lines, windows: Ints, rng: Generator) -> Floats:
    """Each window sung with a note on either side, then cut as a search would cut it."""
    drawn = np.zeros((len(windows), HUM_FEATURES), np.float32)
    for row, window in enumerate(windows):
        first, notes = divmod(window, MAX_NOTES)
        start, end = max(first - rng.integers(0, 2), 0), min(first + notes + 1, len(lines.midi))
        frames, onsets = perform(lines.midi[start:end], lines.step_s[start:end], rng.random() < TYPED_SHARE, rng)
        contour = contour_of(frames, False)
        if len(contour.midi):
            points = cut_points(contour)
            at = np.append(contour.source, contour.source[-1] + 1)[points]
            left = points[np.abs(at - onsets[first - start]).argmin()]
            right = points[np.abs(at - onsets[first - start + notes]).argmin()]
            if right > left:
                drawn[row] = draw_hum_windows(contour, np.array([[left, right]]))[0]
    return drawn
