"""The lead network: partials are gathered at each note's harmonics, then a U-net over notes and time picks the line."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from humdex.core.transcription.frames import BANDS, BANDS_PER_SEMITONE, BASS, TREBLE
from humdex.training.export import export
from humdex.training.transcription.network import Convolution, Events, Pair, motion, pitch_near

LOWEST_NOTE, NOTES = 36, 64
PITCHES = LOWEST_NOTE + (torch.arange(NOTES * BANDS_PER_SEMITONE) - 1) / BANDS_PER_SEMITONE
EVENTS = ("voiced", "sounding", "onset", "sung", "accompanied")
# Semitones from a note to its harmonics and to places between them, as even runs, which convolutions can read.
_HARMONICS = (range(-12, 37, 12), range(-5, 32, 12), range(28, 41, 6))
_LEVEL_REACH_FRAMES = 64
_PARTIAL, _FINE, _MIDDLE, _COARSE, _WHOLE = 16, 32, 48, 64, 96  # channels


def _unit(
    inputs: int, outputs: int, kernel: Pair = (1, 1), dilation: Pair = (1, 1), stride: Pair = (1, 1)
) -> nn.Module:
    return nn.Sequential(Convolution(inputs, outputs, kernel, dilation, stride), nn.BatchNorm2d(outputs))


class _Residuals(nn.ModuleList):
    def __init__(self, channels: int, *dilations: Pair, kernel: Pair = (3, 3)) -> None:
        super().__init__(_unit(channels, channels, kernel, dilation) for dilation in dilations)

    def forward(self, x: Tensor) -> Tensor:
        x = x.relu()
        for unit in self:
            x = unit(x).add_(x).relu_()
        return x


class _Harmonics(nn.ModuleList):
    def __init__(self) -> None:
        super().__init__(nn.Linear(len(run) * _PARTIAL, _FINE, bias=False) for run in _HARMONICS)

    def forward(self, partials: Tensor) -> Tensor:
        sums = []
        for run, linear in zip(_HARMONICS, self, strict=True):
            below = TREBLE.lowest_midi - LOWEST_NOTE - run[0]
            above = LOWEST_NOTE + NOTES + run[-1] - TREBLE.lowest_midi - TREBLE.bands // BANDS_PER_SEMITONE
            weight = linear.get_parameter("weight").view(_FINE, len(run), 1, _PARTIAL).permute(0, 3, 1, 2)
            sums.append(
                functional.conv2d(functional.pad(partials, (0, 0, below, above)), weight, dilation=(run.step, 1))
            )
        return sum(sums[1:], sums[0])


class LeadNetwork(nn.Module):
    """A fine cell covers a semitone and two frames. Each level halves both, and the last sees all notes for 4 s."""

    def __init__(self) -> None:
        super().__init__()
        self.pitches = nn.Buffer(PITCHES.clone())
        self.partials = _unit(4 * BANDS_PER_SEMITONE, _PARTIAL, (3, 3))
        self.gather = nn.Sequential(_Harmonics(), nn.BatchNorm2d(_FINE))
        self.register = nn.Parameter(torch.zeros(_FINE, NOTES, 1))
        self.fine = _Residuals(_FINE, (1, 1))
        self.middle = nn.Sequential(_unit(_FINE, _MIDDLE, (2, 2), stride=(2, 2)), _Residuals(_MIDDLE, (1, 1)))
        self.coarse = nn.Sequential(_unit(_MIDDLE, _COARSE, (2, 2), stride=(2, 2)), _Residuals(_COARSE, (1, 1), (3, 2)))
        self.whole = nn.Sequential(
            _unit(_COARSE * NOTES // 4, _WHOLE), _Residuals(_WHOLE, *((1, 2**n) for n in range(4)), kernel=(1, 3))
        )
        self.from_whole, self.coarse_again = _unit(_WHOLE, _COARSE), _Residuals(_COARSE, (1, 4))
        self.from_coarse, self.middle_again = _unit(_COARSE, _MIDDLE), _Residuals(_MIDDLE, (1, 1))
        self.from_middle, self.fine_again = _unit(_MIDDLE, _FINE), _Residuals(_FINE, (1, 1))
        self.score = Convolution(_FINE, 2 * BANDS_PER_SEMITONE)
        self.context = _unit(_WHOLE, _FINE)
        self.events = Events(2 * _FINE + 7, len(EVENTS))

    def forward(self, power: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """From (batch, frames, bands), for a multiple of 8 frames, to what `PitchNetwork` gives."""
        batch = power.shape[0]
        gathered = self.gather(self.partials(_cells(power)).relu())
        fine = self.fine(gathered + self.register.to(gathered.dtype))
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        whole = self.whole(coarse.reshape(batch, _COARSE * NOTES // 4, 1, -1))
        coarse = self.coarse_again(coarse + self.from_whole(whole))
        middle = self.middle_again(middle + _stretched(self.from_coarse(coarse), 2, 2))
        fine = self.fine_again(fine + _stretched(self.from_middle(middle), 2, 2))

        scores = self.score(fine).reshape(batch, 2, BANDS_PER_SEMITONE, NOTES, -1).transpose(2, 3)
        logits = scores.reshape(batch, 2 * len(PITCHES), -1).transpose(1, 2).reshape(batch, -1, len(PITCHES)).float()
        log_probability = logits.log_softmax(2)
        with torch.no_grad():
            strength, best = logits.max(2, keepdim=True)
            midi, certainty = pitch_near(best, log_probability, self.pitches)
            attention = log_probability.exp().reshape(batch, -1, 2, NOTES, BANDS_PER_SEMITONE).sum(4)
            odd = (torch.ones_like(midi).cumsum(1) % 2) - 0.5
        cell = (attention @ fine.permute(0, 3, 2, 1)).reshape(batch, -1, _FINE)
        context = _stretched(self.context(whole), 1, 8)[:, :, 0].transpose(1, 2)
        features = torch.cat([cell / 2, context, *motion(midi), 2 * certainty - 1, strength / 8, odd], 2)
        return log_probability, midi[..., 0], certainty[..., 0], self.events(features).float()


def _cells(power: Tensor) -> Tensor:
    """Shape (batch, 12, semitones, frames / 2): both windows' bands, against the loudest sound nearby."""
    peak = power.amax(2)[:, None]
    loudest = functional.max_pool1d(peak, 2 * _LEVEL_REACH_FRAMES + 1, 1, _LEVEL_REACH_FRAMES).transpose(1, 2)
    spectrum = (power / (loudest + 1e-16)).sqrt().sqrt().sqrt()
    treble = functional.pad(spectrum[..., : TREBLE.bands - 1], (1, 0))  # a cell is centred on its note
    first = BASS.first_band + (TREBLE.lowest_midi - BASS.lowest_midi) * BANDS_PER_SEMITONE - 1
    bass = functional.pad(spectrum[..., first : BANDS - 1], (0, TREBLE.bands - (BANDS - 1 - first)))
    semitones = TREBLE.bands // BANDS_PER_SEMITONE
    cells = torch.cat([treble, bass], 2).reshape(power.shape[0], -1, 4 * TREBLE.bands).transpose(1, 2)
    cells = cells.reshape(power.shape[0], 4, semitones, BANDS_PER_SEMITONE, -1).transpose(2, 3)
    cells = cells.reshape(power.shape[0], 4 * BANDS_PER_SEMITONE, semitones, -1)
    return (4 * cells - 1.5).contiguous(memory_format=torch.channels_last)


def _stretched(x: Tensor, notes: int, time: int) -> Tensor:
    return functional.interpolate(x, scale_factor=(notes, time))


class _Served(nn.Module):
    def __init__(self, network: LeadNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, power: Tensor) -> Tensor:
        _, midi, certainty, events = self.network(power[None])
        return torch.cat([midi, certainty, events[0].T.sigmoid()])


def export_lead(network: LeadNetwork, path: Path) -> None:
    """One output, whose rows are the pitch, its certainty, and EVENTS."""
    export(_Served(network), {"power": torch.rand(64, BANDS)}, path)
