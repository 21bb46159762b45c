"""Trains the attention re-ranker to pick a singer's song out from those that DTW confuses with it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from humdex.core.matching.attention import ATTENTION, NOTE_FEATURES, TOKEN_FEATURES
from humdex.indexer.segment import Segment
from humdex.training.export import export
from humdex.training.fitting import DEVICE, ON_GPU, optimize
from humdex.training.search.mining import Batch, mine
from humdex.training.search.trials import Trial

WIDTH = 32
HEADS = 2
TRIALS_PER_STEP = 128 if ON_GPU else 32
PASSES = 4


class Reranker(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hear = nn.Linear(TOKEN_FEATURES - 1, WIDTH)
        self.near = nn.Linear(3 * WIDTH, WIDTH)
        self.read = nn.Linear(NOTE_FEATURES - 1, WIDTH // 2)
        self.queries = nn.Linear(WIDTH, HEADS * WIDTH // 2)
        self.log_focus = nn.Parameter(torch.tensor([2.0, 1.0]).view(HEADS, 1, 1))
        self.gather = nn.Linear(HEADS * (WIDTH // 2 + 2), WIDTH)
        self.far = nn.Linear(3 * WIDTH, WIDTH)
        self.singer = nn.Linear(WIDTH, WIDTH)
        self.weigh = nn.Linear(WIDTH, WIDTH)
        self.evidence = nn.Linear(WIDTH, 1)
        self.trust = nn.Parameter(torch.tensor(1.0))

    def forward(self, hum: Tensor, notes: Tensor, warped: Tensor) -> Tensor:
        """The log odds of each passage: its DTW score, corrected by every token's evidence."""
        tokens = self.hear(hum[..., 1:]).relu()
        tokens = tokens + self.near(_with_neighbours(tokens, 1)).relu()
        tokens = tokens + self.gather(self._attend(tokens, hum[..., :2], notes)).relu()
        tokens = tokens + self.far(_with_neighbours(tokens, 2)).relu()
        # An error counts for less from a singer who makes many.
        tokens = (self.weigh(tokens) + self.singer(tokens.mean(1, keepdim=True))).relu()
        return 8 * self.trust * warped + (self.evidence(tokens) - 1.4).sum((1, 2)) / 2

    def _attend(self, tokens: Tensor, places: Tensor, notes: Tensor) -> Tensor:
        """What each head finds among the notes near a token, and how far off in time and pitch it lies."""
        keys = self.read(notes[..., 1:]).relu()[:, None]
        queries = self.queries(tokens).unflatten(2, (HEADS, WIDTH // 2)).transpose(1, 2)
        distance_s = (places[:, :, None, 0] - (notes[..., 0] + notes[..., 2] / 2)[:, None]).abs()
        beyond_s = (distance_s - notes[:, None, :, 2] / 2)[:, None]
        weights = (queries @ keys.transpose(2, 3) / 4 - self.log_focus.exp() * beyond_s).softmax(3)
        offsets = (weights @ notes[:, None, :, :2] - places[:, None]).clamp(-1.5, 1.5)
        return torch.cat((weights @ keys, 3 * offsets), 3).transpose(1, 2).flatten(2)


def _with_neighbours(tokens: Tensor, reach: int) -> Tensor:
    padded = functional.pad(tokens, (0, 0, reach, reach))
    return torch.cat((padded[:, : -2 * reach], tokens, padded[:, 2 * reach :]), 2)


def train_reranker(segment: Segment, hums: Sequence[Trial], steps: int, out: Path, rng: Generator) -> None:
    fit_reranker(list(mine(segment, hums, 1 + steps // PASSES, TRIALS_PER_STEP, rng)), steps, out, rng)


def fit_reranker(batches: Sequence[Batch], steps: int, out: Path, rng: Generator) -> None:
    model = Reranker().to(DEVICE)

    def losses() -> Iterator[Tensor]:
        while True:
            for number in rng.permutation(len(batches)):
                hum, notes, warped, right = (torch.from_numpy(part).to(DEVICE) for part in batches[number])
                yield _loss(model(hum.float(), notes, warped).view(right.shape), right)

    def save() -> None:
        inputs = {"hum": torch.zeros(2, 9, TOKEN_FEATURES), "notes": torch.zeros(2, 7, NOTE_FEATURES)}
        export(model, inputs | {"warped": torch.zeros(2)}, out / ATTENTION)

    optimize(model, losses(), steps, save)


def _loss(odds: Tensor, right: Tensor) -> Tensor:
    """Pick a right passage; and, with those taken away, pick "none", whose log odds are 0."""
    wrong = functional.pad(odds.masked_fill(right, -1e4), (0, 1)).logsumexp(1)
    found = odds.masked_fill(~right, -1e4).logsumexp(1)
    return (functional.softplus(wrong - found) * right.any(1) + 0.3 * wrong).mean()
