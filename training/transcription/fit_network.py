"""Training the pitch network."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from humdex.core.progress import Progress
from humdex.core.transcription.features import network_inputs
from humdex.training.transcription.corpus import Corpus
from humdex.training.transcription.network import EVENTS, PITCHES, PitchNetwork

BATCH = 12
_PITCH_SPREAD_SEMITONES = 0.2
_EVENT_WEIGHTS = torch.tensor([1.0, 1.0, 4.0])
_FLATNESS_WEIGHT = 0.03


def fit_network(network: PitchNetwork, corpus: Corpus, steps: int, progress: Progress) -> None:
    # Muon takes the weight matrices: in so short a run it gets much further than Adam with their correlated inputs.
    matrices = [p for name, p in network.named_parameters() if p.ndim == 2 and "score" not in name]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    optimizers = [
        torch.optim.Muon(matrices, lr=4e-3, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=5e-3, weight_decay=0),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 50, 1, 1.25 * (1 - step / steps)))
        for optimizer in optimizers
    ]
    for step in range(steps):
        inputs, labels = _batch(corpus)
        with torch.autocast("cpu", torch.bfloat16):
            log_probability, _, _, events = network(**inputs)
        network.zero_grad()
        (_pitch_loss(log_probability, labels) + _event_loss(events, labels)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        progress("training the pitch network", step + 1, steps)


def _batch(corpus: Corpus) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    sounds, labels = zip(*(corpus.draw() for _ in range(BATCH)), strict=True)
    inputs = [network_inputs(samples) for samples in sounds]
    return (
        {name: torch.from_numpy(np.stack([one[name] for one in inputs])).bfloat16() for name in inputs[0]},
        {name: torch.from_numpy(np.stack([one[name] for one in labels])) for name in ("midi", "exact", *EVENTS)},
    )


def _pitch_loss(log_probability: Tensor, labels: dict[str, Tensor]) -> Tensor:
    """An exact pitch is a narrow bell; a written note, anywhere within half a semitone; no pitch, flat."""
    known = (labels["midi"] >= PITCHES[0]) & (labels["midi"] <= PITCHES[-1])
    midi = torch.where(known, labels["midi"], PITCHES[0])[..., None]
    near = torch.bucketize(midi, PITCHES).clamp(3, len(PITCHES) - 3) + torch.arange(-3, 3)
    distance, nearby = PITCHES[near] - midi, log_probability.gather(2, near)
    bell = (-0.5 * (distance / _PITCH_SPREAD_SEMITONES) ** 2).softmax(2)
    within = (nearby - 30 * (distance.abs() > 0.5)).logsumexp(2)
    fit = torch.where(labels["exact"], (bell * nearby).sum(2), within)
    return -(fit * known + _FLATNESS_WEIGHT * log_probability.mean(2) * (labels["voiced"] == 0) * ~known).mean()


def _event_loss(events: Tensor, labels: dict[str, Tensor]) -> Tensor:
    wanted = torch.stack([labels[event] for event in EVENTS], 2)
    loss = functional.binary_cross_entropy_with_logits(events, wanted.nan_to_num(), reduction="none")
    return (loss * ~wanted.isnan() * _EVENT_WEIGHTS).sum(2).mean()
