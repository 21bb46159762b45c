"""What the training of the pitch network and the lead network share."""

from collections.abc import Callable
from itertools import islice

from torch import Tensor, nn
from torch.nn import functional

from humdex.training.descent import descent, with_adam
from humdex.training.muon import Muon


def descend(network: nn.Module, loss: Callable[[], Tensor], steps: int, on_step: Callable[[int, int], None]) -> None:
    """`loss` draws a new batch at each call."""
    matrices = [p for name, p in network.named_parameters() if p.ndim == 2 and "score" not in name]
    muon = Muon(matrices, lr=4e-3, weight_decay=0.03, rounds=5)
    schedules = with_adam(muon, network, 5e-3, lambda step: min((step + 1) / 50, 1, 1.25 * (1 - step / steps)))
    for step, _ in enumerate(islice(descent(network, schedules, loss, max_gradient=2), steps), 1):
        on_step(step, steps)


def event_loss(logits: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
    """Of shapes (batch, frames, events), and (events). Whatever is wanted as NaN is not known."""
    loss = functional.binary_cross_entropy_with_logits(logits, wanted.nan_to_num(), reduction="none")
    return (loss * ~wanted.isnan() * weights).sum(2).mean()
