"""Fits the lead network."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from humdex.core.progress import Progress, unreported
from humdex.training.mixes.network import LeadNetwork, export_lead
from humdex.training.mixes.stems import read_stems
from humdex.training.mixes.studio import Studio
from humdex.training.precision import quick_precision
from humdex.training.transcription import recorded
from humdex.training.transcription.fitting import descend, event_loss
from humdex.training.transcription.takes import Take

STEPS = 5600
BATCH = 8
PIECES = 600
_PITCH_SPREAD_SEMITONES = 0.22
_EVENT_WEIGHTS = (0.6, 0.6, 4.0, 1.0, 0.2)


def train_lead(data: Path, out: Path, steps: int = STEPS, progress: Progress = unreported) -> list[Path]:
    """Learns from the research data in `data`, on a GPU if there is one, and returns the file written to `out`.

    It takes effect once copied over its namesake in `humdex/core/transcription`.
    """
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    studio = Studio(read_stems(data, PIECES, progress), Take.joined(recorded.noises(data))).to(device)
    network = LeadNetwork().to(device)
    fit_lead(network, studio, steps, BATCH, progress)
    export_lead(network, out / "lead.onnx")
    return [out / "lead.onnx"]


def fit_lead(network: LeadNetwork, studio: Studio, steps: int, batch: int, progress: Progress) -> None:
    weights = network.pitches.new_tensor(_EVENT_WEIGHTS)

    def loss() -> Tensor:
        power, midi, wanted = studio.draw(batch)
        with quick_precision(power.device.type):
            log_probability, _, _, events = network(power)
        return _pitch_loss(log_probability, midi, network.pitches) + event_loss(events, wanted, weights)

    descend(network, loss, steps, partial(progress, "training the lead network"))


def _pitch_loss(log_probability: Tensor, midi: Tensor, pitches: Tensor) -> Tensor:
    known = (midi >= pitches[0]) & (midi <= pitches[-1])
    bell = (-0.5 * ((pitches - midi.nan_to_num()[..., None]) / _PITCH_SPREAD_SEMITONES) ** 2).softmax(2)
    return -((bell * log_probability).sum(2) * known).mean()
