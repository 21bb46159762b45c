"""The recipe that the search networks and the timbre network share."""

import logging
from collections.abc import Callable, Iterator
from itertools import batched, islice

import torch
from torch import Tensor, nn

from humdex.training.descent import descent, with_adam
from humdex.training.muon import Muon

REPORTS = 20
ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"

log = logging.getLogger(__name__)


def optimize(model: nn.Module, losses: Iterator[Tensor], steps: int, save: Callable[[], None]) -> None:
    """Take a step on each loss, saving along the way."""
    matrices = [weights for weights in model.parameters() if weights.ndim == 2 and min(weights.shape) > 8]
    muon = Muon(matrices, lr=3e-3, weight_decay=0.05, rounds=4)
    schedules = with_adam(muon, model, 2e-3, lambda step: min((step + 1) / 30, 1.02 - step / steps))
    torch.set_flush_denormal(True)  # attention to far-off notes underflows, which slows a CPU badly
    taken = islice(descent(model, schedules, lambda: next(losses), max_gradient=5), steps)
    for recent in batched(taken, max(steps // REPORTS, 100), strict=False):
        log.info("step %d of %d: loss %.3f", schedules[0].last_epoch, steps, torch.stack(recent).mean())
        save()
    torch.set_flush_denormal(False)
