"""Training the pitch network."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from humdex.core.progress import Progress
from humdex.core.transcription.features import network_inputs
from humdex.training.precision import quick_precision
from humdex.training.transcription.corpus import Corpus
from humdex.training.transcription.fitting import descend, event_loss
from humdex.training.transcription.network import EVENTS, PITCHES, PitchNetwork

BATCH = 12
_PITCH_SPREAD_SEMITONES = 0.2
_EVENT_WEIGHTS = torch.tensor([1.0, 1.0, 4.0])
_FLATNESS_WEIGHT = 0.03


def fit_network(network: PitchNetwork, corpus: Corpus, steps: int, progress: Progress) -> None:
    def loss() -> Tensor:
        inputs, labels = _batch(corpus)
        with quick_precision():
            log_probability, _, _, events = network(**inputs)
        wanted = torch.stack([labels[event] for event in EVENTS], 2)
        return _pitch_loss(log_probability, labels) + event_loss(events, wanted, _EVENT_WEIGHTS)

    descend(network, loss, steps, partial(progress, "training the pitch network"))


def _batch(corpus: Corpus) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    sounds, labels = zip(*(corpus.draw() for _ in range(BATCH)), strict=True)
    inputs = [network_inputs(samples) for samples in sounds]
    return (
        {name: torch.from_numpy(np.stack([one[name] for one in inputs])) for name in inputs[0]},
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
