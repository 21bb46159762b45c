"""The Muon optimizer: momentum, orthogonalized. Torch's own always works in bfloat16, however slow that is."""

from collections.abc import Iterable

import torch
from torch import Tensor

from humdex.training.precision import quick_precision

_MOMENTUM = 0.95
_QUINTIC = (3.4445, -4.775, 2.0315)  # drives every singular value towards 1 (Jordan et al., 2024)
_ADAM_RMS = 0.2  # so that a learning rate means what it does for AdamW


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float, rounds: int) -> None:
        super().__init__(matrices, {"lr": lr})
        self._weight_decay, self._rounds = weight_decay, rounds

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in (matrix for matrix in group["params"] if matrix.grad is not None):
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            update = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
            matrix *= 1 - group["lr"] * self._weight_decay
            matrix -= group["lr"] * _ADAM_RMS * max(matrix.shape) ** 0.5 * _orthogonalized(update, self._rounds)


def _orthogonalized(matrix: Tensor, rounds: int) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalized(matrix.T, rounds).T
    linear, cubic, quintic = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    with quick_precision(matrix.device.type):
        for _ in range(rounds):
            gram = matrix @ matrix.T
            matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix
