"""What the training of the pitch network and the lead network share."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from humdex.training.muon import Muon


def descend(network: nn.Module, loss: Callable[[], Tensor], steps: int, on_step: Callable[[int, int], None]) -> None:
    """`loss` draws a new batch at each call."""
    # Muon takes the weight matrices: in so short a run it gets much further than Adam with their correlated inputs.
    matrices = [p for name, p in network.named_parameters() if p.ndim == 2 and "score" not in name]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    optimizers = [
        Muon(matrices, lr=4e-3, weight_decay=0.03, rounds=5),
        torch.optim.AdamW(others, lr=5e-3, weight_decay=0),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 50, 1, 1.25 * (1 - step / steps)))
        for optimizer in optimizers
    ]
    for step in range(steps):
        network.zero_grad()
        loss().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        on_step(step + 1, steps)


def event_loss(logits: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
    """Of shapes (batch, frames, events), and (events). Whatever is wanted as NaN is not known."""
    loss = functional.binary_cross_entropy_with_logits(logits, wanted.nan_to_num(), reduction="none")
    return (loss * ~wanted.isnan() * weights).sum(2).mean()
