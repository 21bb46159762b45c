"""The timbre network, and its training."""

from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from humdex.core.tagging.timbre import BANDS, PATCH_FRAMES, SOURCES
from humdex.training.export import export
from humdex.training.fitting import optimize
from humdex.training.precision import quick_precision
from humdex.training.tagging.patches import Patches

BATCH = 128
HIDDEN = 256
_RANGE = 1e-8  # of power under a patch's peak


class _Block(nn.Module):
    """Convolution, normalization and ReLU. The kernel is kept as a matrix, so that Muon fits it."""

    def __init__(
        self, inputs: int, outputs: int, size: tuple[int, int], stride: tuple[int, int], pad: bool = True
    ) -> None:
        super().__init__()
        self.shape, self.stride = (outputs, *size, inputs), stride
        self.padding = ((size[0] - 1) // 2, (size[1] - 1) // 2 * pad)
        self.kernel = nn.Linear(inputs * size[0] * size[1], outputs).weight
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        kernel = self.kernel.view(self.shape).permute(0, 3, 1, 2)
        return self.norm(functional.conv2d(x, kernel, None, self.stride, self.padding)).relu_()


class TimbreNetwork(nn.Module):
    """One branch slides along frequency, to find textures at any pitch. The other sees whole spectra."""

    def __init__(self) -> None:
        super().__init__()
        self.textures = nn.Sequential(
            _Block(6, 32, (1, 5), (1, 1)),
            _Block(32, 48, (3, 3), (2, 2)),
            _Block(48, 64, (3, 3), (1, 2)),
            _Block(64, 96, (3, 3), (2, 2)),
        )
        self.across = _Block(96, 192, (1, BANDS // 16), (1, 1), pad=False)
        self.spectra = nn.Sequential(_Block(3 * BANDS, 192, (1, 1), (1, 1)), _Block(192, 192, (3, 1), (2, 1)))
        self.hidden = nn.Sequential(nn.Linear(2 * (96 + 192 + 192), HIDDEN), nn.BatchNorm1d(HIDDEN), nn.ReLU())
        self.out = nn.Linear(HIDDEN, len(SOURCES))

    def forward(self, power: Tensor) -> tuple[Tensor, Tensor]:
        level = (power / power.amax((1, 2), keepdim=True) + _RANGE).log() / 5 + 2
        # Three frames by two bands become channels, which a CPU convolves far faster than single cells.
        cells = level.reshape(-1, PATCH_FRAMES // 3, 3, BANDS // 2, 2).permute(0, 1, 3, 2, 4).flatten(3)
        textures = self.textures(cells.permute(0, 3, 1, 2))
        spectra = self.spectra(level.reshape(-1, PATCH_FRAMES // 3, 1, 3 * BANDS).permute(0, 3, 1, 2))
        maps = textures, self.across(textures), spectra
        hidden = self.hidden(torch.cat([pooled for x in maps for pooled in (x.mean((2, 3)), x.amax((2, 3)))], 1))
        return self.out(functional.dropout(hidden, 0.1, self.training)), hidden


def fit_timbre(network: TimbreNetwork, patches: Patches, steps: int, path: Path) -> None:
    def losses() -> Iterator[Tensor]:
        while True:
            power, labels = patches.batch(BATCH)
            with quick_precision():
                logits, _ = network(power)
            yield functional.cross_entropy(logits.float(), labels, label_smoothing=0.05)

    optimize(network, losses(), steps, lambda: export(network, {"power": torch.ones(2, PATCH_FRAMES, BANDS)}, path, 0))
