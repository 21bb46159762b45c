"""A pretrained musicnn (Pons and Serra, ISC licence), rebuilt without its dead filters.

Weight decay left most of its first layer putting out constants. One constant channel stands in for them all, which
spares most of the work.
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from humdex.training.tagging.checkpoint import read_checkpoint

_EPSILON = 1e-3  # TensorFlow's, in batch normalization
_DEAD_SPREAD = 0.01
_FILTER_SHAPES = 5


class _Weights:
    def __init__(self, folder: Path) -> None:
        self.tensors = {name: torch.from_numpy(value) for name, value in read_checkpoint(folder).items()}

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[name.replace("_0/", "/")]

    def norm(self, number: int) -> tuple[Tensor, Tensor, Tensor]:
        """A batch normalization's scale and shift, and the spread of what it puts out."""
        gamma, beta, mean, variance = (
            self[f"batch_normalization_{number}/{name}"] for name in ("gamma", "beta", "moving_mean", "moving_variance")
        )
        scale = gamma / (variance + _EPSILON).sqrt()
        return scale, beta - mean * scale, scale.abs() * variance.sqrt()

    def layer(self, number: int) -> tuple[Tensor, ...]:
        """The kernel as (filters, time, width), its bias, and the normalization after it."""
        kernel = self[f"conv2d_{number}/kernel"][:, :, 0].permute(2, 0, 1)
        return kernel, self[f"conv2d_{number}/bias"], *self.norm(number + 1)


class _Filters(nn.Module):
    """The live filters of one shape, each at its best frequency: (excerpts, filters, frames)."""

    def __init__(self, kernel: Tensor, bias: Tensor, scale: Tensor, shift: Tensor, spread: Tensor) -> None:
        super().__init__()
        live = spread > _DEAD_SPREAD
        self.basis = torch.eye(len(bias))[:, live]
        self.constants = (bias.relu() * scale + shift) * ~live
        # Taking the maximum first leaves less to rectify and normalize. Under a negative scale it is a minimum.
        sign = scale[live].sign()
        self.kernel = nn.Parameter((kernel[live] * sign[:, None, None]).transpose(1, 2)[:, None].contiguous())
        self.after = nn.ParameterList(values[:, None] for values in (sign, bias[live], scale[live], shift[live]))

    def forward(self, x: Tensor) -> Tensor:
        sign, bias, scale, shift = self.after
        frames = self.kernel.shape[3]
        best = functional.conv2d(functional.pad(x, ((frames - 1) // 2, frames // 2)), self.kernel).amax(2)
        return (best * sign + bias).relu() * scale + shift


class _Middle(nn.Module):
    def __init__(self, kernel: Tensor, bias: Tensor, scale: Tensor, shift: Tensor) -> None:
        super().__init__()
        self.weights = nn.ParameterList([kernel.transpose(1, 2).contiguous(), bias, scale[:, None], shift[:, None]])

    def forward(self, x: Tensor) -> Tensor:
        kernel, bias, scale, shift = self.weights
        return functional.conv1d(x, kernel, bias, padding=3).relu() * scale + shift


class Musicnn(nn.Module):
    """Log mel spectrograms (excerpts, frames, bands) to the pooled channels, the hidden layer and 50 tags' logits."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        weights = _Weights(folder)
        self.scale, self.shift, _ = map(float, weights.norm(0))
        front = [_Filters(*weights.layer(number)) for number in range(_FILTER_SHAPES)]
        # Takes the live channels and a channel of ones to the original channels.
        constants = torch.cat([filters.constants for filters in front])
        basis = torch.column_stack([torch.block_diag(*(filters.basis for filters in front)), constants])
        first, *others = (weights.layer(_FILTER_SHAPES + number)[:4] for number in range(3))
        self.front = nn.ModuleList(front)
        self.middle = nn.ModuleList(_Middle(*layer) for layer in [(first[0] @ basis, *first[1:]), *others])

        scale, shift, _ = weights.norm(9)
        dense = weights["dense/kernel"]
        basis = torch.block_diag(basis, torch.eye(3 * len(first[0])))
        narrowed = torch.einsum("cpo,ck->kpo", (dense * scale[:, None]).unflatten(0, (-1, 2)), basis).flatten(0, 1)
        self.dense = nn.ParameterList([narrowed, weights["dense/bias"] + shift @ dense, *weights.norm(10)[:2]])
        self.tags = nn.ParameterList([weights["dense_1/kernel"], weights["dense_1/bias"]])

    def forward(self, mel: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x = mel.transpose(1, 2)[:, None] * self.scale + self.shift
        front = [filters(x) for filters in self.front]
        levels = [torch.cat([*front, torch.ones_like(front[0][:, :1])], 1)]
        for number, layer in enumerate(self.middle):
            levels.append(layer(levels[-1]) + levels[-1] if number else layer(levels[-1]))
        every = torch.cat(levels, 1)
        pooled = torch.stack([every.amax(2), every.mean(2)], 2).flatten(1)
        kernel, bias, scale, shift = self.dense
        hidden = (pooled @ kernel + bias).relu() * scale + shift
        return pooled, hidden, hidden @ self.tags[0] + self.tags[1]
