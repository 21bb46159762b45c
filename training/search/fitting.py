"""The optimizer loop and the export that the search networks share."""

import logging
import warnings
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor, nn

from humdex.training.muon import Muon

REPORTS = 20
ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"

log = logging.getLogger(__name__)


def optimize(model: nn.Module, losses: Iterator[Tensor], steps: int, save: Callable[[], None]) -> None:
    """Take a step on each loss, saving along the way. Muon fits the matrices, as it needs fewer steps than Adam."""
    matrices = [weights for weights in model.parameters() if weights.ndim == 2 and min(weights.shape) > 8]
    others = [weights for weights in model.parameters() if not any(weights is matrix for matrix in matrices)]
    optimizers = (
        Muon(matrices, lr=3e-3, weight_decay=0.05, rounds=4),
        torch.optim.AdamW(others, lr=2e-3, weight_decay=0),
    )
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 30, 1.02 - step / steps))
        for optimizer in optimizers
    ]
    torch.set_flush_denormal(True)  # attention to far-off notes underflows, which slows a CPU badly
    recent = []
    for step, loss in enumerate(islice(losses, steps), start=1):
        model.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        recent.append(loss.detach())
        if step == steps or len(recent) > max(steps // REPORTS, 100):
            log.info("step %d of %d: loss %.3f", step, steps, torch.stack(recent).mean())
            recent.clear()
            save()
    torch.set_flush_denormal(False)


def export(model: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    """Write ONNX in which the inputs' axes may vary, but for a last axis of features."""
    axes = {name: {axis: f"{name}_{axis}" for axis in range(max(value.ndim - 1, 1))} for name, value in inputs.items()}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            deepcopy(model).cpu(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            dynamic_axes=axes,
            dynamo=False,
        )
