"""Training the network that traces a melody through its accompaniment."""

from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from humdex.core.arrays import Bools, Floats
from humdex.core.progress import Progress, unreported
from humdex.core.scores.part import Part
from humdex.core.scores.tracing import WEIGHTS, note_features
from humdex.training.descent import descent
from humdex.training.export import export
from humdex.training.scores.arrangements import Arrangement, arrangement_files, read_arrangement, varied, with_piano_of

CHANNELS = 48
DILATIONS = (1, 1, 2, 4, 8, 16, 32, 3, 1)
OWN_VERSIONS, BORROWED_VERSIONS = 6, 24  # of each song: with its own accompaniment, and with another's
STEPS, BATCH, CROP_NOTES = 2600, 16, 256

Example = tuple[Floats, Bools]  # (features, notes), and which notes are melody


class Tracer(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.entry = nn.Conv1d(features, CHANNELS, 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv1d(CHANNELS, CHANNELS, 3, padding=step, dilation=step), nn.BatchNorm1d(CHANNELS), nn.ReLU()
            )
            for step in DILATIONS
        )
        self.exit = nn.Conv1d(CHANNELS, 1, 1)

    def forward(self, notes: torch.Tensor) -> torch.Tensor:
        hidden = self.entry(notes).relu()
        for block in self.blocks:
            hidden = hidden + nn.functional.dropout1d(block(hidden), 0.1, self.training)
        return self.exit(hidden)[:, 0]


def example(song: Arrangement) -> Example:
    whole, melody = Part.merged(list(song.parts.values())), song.parts["MELODY"]
    # On one channel, notes of one pitch that overlap end in the order that they began.
    whole.offset_s[np.lexsort((whole.onset_s, whole.midi))] = whole.offset_s[np.lexsort((whole.offset_s, whole.midi))]
    sung = set(zip(melody.midi, whole.chord[np.searchsorted(whole.onset_s, melody.onset_s)], strict=True))
    order, features = note_features(whole)
    return features, np.array([note in sung for note in zip(whole.midi, whole.chord, strict=True)])[order]


def fit(examples: list[Example], rng: np.random.Generator, steps: int, progress: Progress) -> Tracer:
    network = Tracer(len(examples[0][0]))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=steps, pct_start=0.1)

    def loss() -> Tensor:
        crops = []
        for choice in rng.integers(len(examples), size=BATCH):
            features, labels = examples[choice]
            start = rng.integers(len(labels) - CROP_NOTES)
            crops.append((features[:, start : start + CROP_NOTES], labels[start : start + CROP_NOTES]))
        inputs, targets = (torch.from_numpy(np.array(column, np.float32)) for column in zip(*crops, strict=True))
        return nn.functional.binary_cross_entropy_with_logits(network(inputs), targets)

    for step, _ in enumerate(islice(descent(network, [schedule], loss), steps), 1):
        progress("training", step, steps)
    return network.eval()


def train_tracer(data: Path, out: Path, steps: int = STEPS, progress: Progress = unreported) -> list[Path]:
    """Learns from the arrangements in `data`, and returns the file written to `out`.

    It takes effect once copied over its namesake in `humdex/core/scores`.
    """
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    songs = [read_arrangement(file) for file in arrangement_files(data, "train")]
    borrowed = [
        with_piano_of(song, songs[other]) for song in songs for other in rng.choice(len(songs), BORROWED_VERSIONS)
    ]
    versions, examples = songs * OWN_VERSIONS + borrowed, []
    for done, song in enumerate(versions, 1):
        examples.append(example(varied(song, rng)))
        progress("arranging", done, len(versions))
    network = fit([pair for pair in examples if len(pair[1]) > CROP_NOTES], rng, steps, progress)
    out.mkdir(parents=True, exist_ok=True)
    inputs = {"notes": torch.from_numpy(examples[0][0])[None]}
    export(nn.Sequential(network, nn.Sigmoid()), inputs, out / WEIGHTS.name, free_axis=2)
    return [out / WEIGHTS.name]
