"""The pitch network: one small filter bank slid over all 86 notes, then a sequence model over the winner."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from humdex.core.transcription.features import LEVELS
from humdex.core.transcription.frames import BANDS, BANDS_PER_SEMITONE, HARMONIC_STACK, NOTES
from humdex.training.export import export

PITCHES = NOTES[0] + (torch.arange(len(NOTES) * BANDS_PER_SEMITONE) - 1) / BANDS_PER_SEMITONE
EVENTS = ("voiced", "sounding", "onset")
STACK = HARMONIC_STACK.shape[1]
CELL = 16  # channels

Pair = tuple[int, int]


class Convolution(nn.Linear):
    """Over (notes, time), padded to keep their sizes. The weights are a plain matrix, as the Muon optimizer needs."""

    def __init__(
        self, inputs: int, outputs: int, kernel: Pair = (1, 1), dilation: Pair = (1, 1), stride: Pair = (1, 1)
    ) -> None:
        super().__init__(inputs * kernel[0] * kernel[1], outputs)
        self.kernel, self.dilation, self.stride = kernel, dilation, stride

    def forward(self, x: Tensor) -> Tensor:
        weight = self.weight.view(self.out_features, *self.kernel, -1).permute(0, 3, 1, 2)
        padding = [(size - 1) // 2 * gap for size, gap in zip(self.kernel, self.dilation, strict=True)]
        return functional.conv2d(x, weight, self.bias, self.stride, padding, self.dilation)


class Salience(nn.Module):
    """Scores every pitch. To save work, one cell covers a semitone and a pair of frames."""

    def __init__(self) -> None:
        super().__init__()
        stack = torch.from_numpy(HARMONIC_STACK).T
        constant = torch.full_like(stack[:1], BANDS - 1)
        # A pair's sum is read at the whole stack; its difference, at the lowest four harmonics.
        self.rows = nn.Buffer(torch.cat([stack, constant, BANDS + stack[: 4 * BANDS_PER_SEMITONE]]))
        self.read = nn.Linear(len(self.rows), 2 * CELL, bias=False)
        self.narrow = nn.Linear(2 * CELL, CELL, bias=False)
        self.register = nn.Parameter(torch.zeros(CELL, len(NOTES), 1))
        self.near = Convolution(CELL, CELL, (3, 3))
        self.far = Convolution(CELL, CELL, (1, 5), dilation=(1, 2))
        self.score = Convolution(CELL, 2 * BANDS_PER_SEMITONE)

    def forward(self, spectrum: Tensor) -> tuple[Tensor, Tensor]:
        """Logits (batch, frames, PITCHES) and cells (batch, CELL, NOTES, frames / 2)."""
        batch = spectrum.shape[0]
        even, odd = spectrum.reshape(batch, -1, 2 * BANDS).split(BANDS, 2)
        pairs = torch.cat([2 * (even + odd) - 1.5, 6 * (odd - even)], 2).transpose(1, 2).contiguous()
        x = pairs.index_select(1, self.rows.flatten()).reshape(batch, self.read.in_features, -1)
        x = torch.bmm(self.read.weight.expand(batch, -1, -1), x).relu_()
        x = torch.bmm(self.narrow.weight.expand(batch, -1, -1), x).reshape(batch, CELL, len(NOTES), -1)
        x = (x + self.register.to(x.dtype)).contiguous(memory_format=torch.channels_last)
        x = self.near(x).add_(x).relu_()
        cells = self.far(x).add_(x).relu_()
        scores = self.score(cells).reshape(batch, 2, BANDS_PER_SEMITONE, len(NOTES), -1)
        # In two moves, as ONNX Runtime is slow to permute many axes at once.
        scores = scores.transpose(2, 3).reshape(batch, 2 * PITCHES.shape[0], -1).transpose(1, 2)
        return scores.reshape(batch, -1, PITCHES.shape[0]), cells


class Events(nn.Module):
    """From what is known of the winning pitch and of the levels, a logit for each event."""

    def __init__(self, inputs: int, outputs: int = len(EVENTS), channels: int = 64) -> None:
        super().__init__()
        self.read = nn.Linear(inputs, channels)
        self.layers = nn.ModuleList(
            Convolution(channels, channels, (1, 3), (1, dilation)) for dilation in (1, 2, 4, 8, 16, 1)
        )
        self.score = nn.Linear(channels, outputs)

    def forward(self, features: Tensor) -> Tensor:
        x = self.read(features)[:, None].permute(0, 3, 1, 2)
        for layer in self.layers:
            x = (x + layer(x)).relu()
        return self.score(x.permute(0, 2, 3, 1)[:, 0])


def pitch_near(best: Tensor, log_probability: Tensor, pitches: Tensor) -> tuple[Tensor, Tensor]:
    """The mean pitch around the best, and the probability there; each of shape (batch, frames, 1)."""
    near = best.clamp(2, pitches.shape[0] - 3) + torch.arange(-2, 3, device=best.device)
    weights = log_probability.gather(2, near).exp()
    certainty = weights.sum(2, keepdim=True)
    return (weights * pitches[near]).sum(2, keepdim=True) / certainty, certainty


def motion(midi: Tensor) -> list[Tensor]:
    glide = midi - torch.cat([midi[:, :1], midi[:, :-1]], 1)
    return [(2 * glide).tanh(), (glide / 3).tanh(), (glide.abs() / 2).tanh(), (midi - 64) / 24]


class PitchNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.salience = Salience()
        self.events = Events(LEVELS + STACK + CELL + 6)
        self.stack = nn.Buffer(torch.from_numpy(HARMONIC_STACK))

    def forward(self, spectrum: Tensor, levels: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """For each frame: the pitches' log probabilities, the pitch, the probability near it, and EVENTS' logits."""
        logits, cells = self.salience(spectrum)
        log_probability = logits.float().log_softmax(2)
        with torch.no_grad():
            best = logits.argmax(2, keepdim=True)
            midi, certainty = pitch_near(best, log_probability, PITCHES)

            note = best[..., 0] // BANDS_PER_SEMITONE
            pairs = cells.shape[3]
            place = note * pairs + torch.arange(2 * pairs) // 2
            cell = cells.flatten(2).gather(2, place[:, None].expand(-1, CELL, -1)).transpose(1, 2)
            strength = [2 * certainty - 1, logits.gather(2, best) / 8, cell / 4]
            features = torch.cat([levels, spectrum.gather(2, self.stack[note]) * 4 - 1.5, *motion(midi), *strength], 2)
        return log_probability, midi[..., 0], certainty[..., 0], self.events(features).float()


class _Served(nn.Module):
    def __init__(self, network: PitchNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, spectrum: Tensor, levels: Tensor) -> Tensor:
        _, midi, certainty, events = self.network(spectrum[None], levels[None])
        return torch.cat([midi, certainty, events[0].T.sigmoid()])


def export_pitch(network: PitchNetwork, path: Path) -> None:
    """One output, whose rows are the fields of `Hearing`."""
    export(_Served(network), {"spectrum": torch.rand(64, BANDS), "levels": torch.rand(64, LEVELS)}, path)
