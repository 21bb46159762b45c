"""Fits each method's confidence, on searches of catalogs of many sizes, with the right song present and taken away."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from humdex.core.arrays import Bools, Floats
from humdex.core.matching.confidence import FINALISTS, calibration_file, situation
from humdex.core.matching.methods import METHODS
from humdex.indexer.candidates import Scope, find_candidates
from humdex.indexer.scan import scan
from humdex.training.descent import descent
from humdex.training.export import export
from humdex.training.search.trials import Trial

EFFORT = 2.0  # between those of a search's two looks
SPARE_FINALISTS = 6  # move up when the right ones are taken away
ABSENT_WEIGHT = 0.4  # for each hum whose song is in the catalog, this many are taken not to be
WIDTH = 12
STEPS = 600


class Case(NamedTuple):
    scores: Floats  # padded to `FINALISTS` rows
    situation: Floats
    there: Bools
    right: Bools
    weight: float


class Calibration(nn.Module):
    def __init__(self, scores: Tensor, situations: Tensor) -> None:
        """The examples set only the scales of the inputs."""
        super().__init__()
        judges, features = scores.shape[-1], situations.shape[-1]
        self.score_scale = nn.Buffer(scores.flatten(0, 1).std(0) + 1e-3)
        self.centre, self.scale = nn.Buffer(situations.mean(0)), nn.Buffer(situations.std(0) + 0.05)
        self.hidden = nn.Linear(features, WIDTH)
        self.weights = nn.Linear(WIDTH, judges)
        self.bent = nn.Linear(WIDTH, 1)
        self.straight = nn.Linear(features, 1)  # carries the trends on, to catalogs larger than any seen

    def forward(self, scores: Tensor, situation: Tensor) -> Tensor:
        seen = (situation - self.centre) / self.scale
        hidden = self.hidden(seen).tanh()
        weights = 3 * functional.softplus(self.weights(hidden)) / self.score_scale
        fused = (scores * weights.unsqueeze(-2)).sum(-1)
        return fused - fused.amax(-1, keepdim=True) + 3 * (self.bent(hidden) + self.straight(seen))


def cases_of(scope: Scope, trial: Trial) -> Iterator[tuple[str, Case]]:
    """For each method, the search as it went, and as it would have gone without the right song."""
    contour = trial.contour
    indexed = find_candidates([scope], contour, EFFORT)
    for name, method in METHODS.items():
        candidates = indexed.then(scan(scope, 0, contour)) if contour.typed and name == "auto" else indexed
        sifted = method.sifted(contour, candidates.passages)
        best = candidates.take(candidates.best(sifted, FINALISTS + SPARE_FINALISTS))
        scores, right = method.judged(contour, best.passages), trial.is_right(scope.segment, best.line)
        for kept, weight in ((np.ones_like(right), 1.0), (~right, ABSENT_WEIGHT)):
            if count := min(int(kept.sum()), FINALISTS):
                rows = np.flatnonzero(kept)[np.minimum(np.arange(FINALISTS), count - 1)]
                there = np.arange(FINALISTS) < count
                seen = situation(scores[rows[:count]], contour, scope.line_count)
                yield name, Case(scores[rows], seen, there, right[rows] & there, weight * trial.weight)


def fit_calibrations(cases: Iterable[tuple[str, Case]], out: Path) -> None:
    by_method: dict[str, list[Case]] = {name: [] for name in METHODS}
    for name, case in cases:
        by_method[name].append(case)
    for name, own in by_method.items():
        _fit(own, out / calibration_file(name))


def _fit(cases: list[Case], path: Path) -> None:
    scores, situations, there, right, weight = (torch.from_numpy(np.array(part)) for part in zip(*cases, strict=True))
    model = Calibration(scores, situations)
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.03, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.01, STEPS)
    steps = descent(model, [schedule], lambda: (_surprise(model(scores, situations), there, right) * weight).mean())
    for _ in range(STEPS):
        next(steps)
    export(model, {"scores": scores[0], "situation": situations[0]}, path)


def _surprise(odds: Tensor, there: Tensor, right: Tensor) -> Tensor:
    """At what was true: one of the right finalists, or else "none", whose log odds are 0."""
    odds = functional.pad(odds.masked_fill(~there, -50), (0, 1))
    true = torch.cat((right, ~right.any(1, keepdim=True)), 1)
    return odds.logsumexp(1) - odds.masked_fill(~true, -50).logsumexp(1)
