"""The optimizer loop of every network."""

from collections.abc import Callable, Iterator, Sequence
from math import inf

from torch import Tensor, nn
from torch.optim import AdamW
from torch.optim.lr_scheduler import LambdaLR, LRScheduler

from humdex.training.muon import Muon


def descent(
    network: nn.Module, schedules: Sequence[LRScheduler], loss: Callable[[], Tensor], max_gradient: float = inf
) -> Iterator[Tensor]:
    """Each item is the loss of one more step, taken with the schedules' optimizers. `loss` draws a new batch."""
    while True:
        network.zero_grad()
        (present := loss()).backward()
        nn.utils.clip_grad_norm_(network.parameters(), max_gradient)
        for schedule in schedules:
            schedule.optimizer.step()
            schedule.step()
        yield present.detach()


def with_adam(muon: Muon, network: nn.Module, adam_rate: float, pace: Callable[[int], float]) -> list[LambdaLR]:
    """Adam takes the weights that Muon does not. In a short run Muon gets much further, but only with matrices."""
    matrices = set(muon.param_groups[0]["params"])
    adam = AdamW([weights for weights in network.parameters() if weights not in matrices], adam_rate, weight_decay=0)
    return [LambdaLR(muon, pace), LambdaLR(adam, pace)]
