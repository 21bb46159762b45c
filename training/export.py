"""Networks as the ONNX files that ship."""

import warnings
from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor, nn


def export(network: nn.Module, inputs: dict[str, Tensor], path: Path, free_axis: int | None = None) -> None:
    """The inputs may vary along `free_axis`; with none given, along every axis but a last one of features."""
    axes = {
        name: {axis: f"{name}_{axis}" for axis in (range(max(value.ndim - 1, 1)) if free_axis is None else [free_axis])}
        for name, value in inputs.items()
    }
    with warnings.catch_warnings(action="ignore"):
        examples = tuple(inputs.values())
        torch.onnx.export(
            deepcopy(network).cpu(), examples, path, input_names=[*inputs], dynamic_axes=axes, dynamo=False
        )
