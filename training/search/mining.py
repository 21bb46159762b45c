"""Examples for the re-ranker: hums, each with the passages that DTW likes best."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from humdex.core.arrays import Bools, Floats
from humdex.core.matching.attention import NOTE_FEATURES, NOWHERE_S, attention_inputs
from humdex.core.matching.contour import FRAME_S
from humdex.core.matching.dtw import dtw_scores
from humdex.indexer.candidates import Scope, find_candidates
from humdex.indexer.segment import Segment
from humdex.training.search.trials import Trial, simulated_trial

RIVALS = 6
RECORDED_SHARE = 0.25
LENGTHS_S = (2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 10.0)


class Batch(NamedTuple):
    hum: Floats
    notes: Floats
    warped: Floats
    right: Bools  # a row for each trial, and a column for each rival


def mine(
    segment: Segment, hums: Sequence[Trial], batches: int, trials_per_batch: int, rng: Generator
) -> Iterator[Batch]:
    with TemporaryDirectory() as folder, ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        segment.write(Path(folder))
        yield from pool.map(partial(batch, Path(folder), hums, trials_per_batch), rng.spawn(batches))


def batch(folder: Path, recorded: Sequence[Trial], trials: int, rng: Generator) -> Batch:
    """Of hums that are all as long as each other."""
    scope, length_s = Scope.whole(Segment.open(folder)), rng.choice(LENGTHS_S)
    fit = [hum for hum in recorded if len(hum.contour.midi) * FRAME_S >= length_s]
    real = round(RECORDED_SHARE * trials * len(fit) / max(len(recorded), 1))
    drawn = [fit[rng.integers(len(fit))].cut(length_s, rng) for _ in range(real)]
    drawn += [simulated_trial(scope.segment, length_s, rng) for _ in range(trials - real)]
    hums, notes, warped, right = zip(*(_example(scope, trial) for trial in drawn), strict=True)
    tokens, most = min(hum.shape[1] for hum in hums), max(part.shape[1] for part in notes)
    padded = np.zeros((trials, RIVALS, most, NOTE_FEATURES), np.float32)
    padded[..., 0] = NOWHERE_S
    for row, part in enumerate(notes):
        padded[row, :, : part.shape[1]] = part
    stacked = np.concatenate([hum[:, :tokens] for hum in hums], dtype=np.float16)
    return Batch(stacked, np.concatenate(padded), np.concatenate(warped), np.array(right))


def _example(scope: Scope, trial: Trial) -> tuple[Floats, Floats, Floats, Bools]:
    """The right song, if it was found, and the best of the others."""
    candidates = find_candidates([scope], trial.contour)
    scores = dtw_scores(trial.contour, candidates.passages)
    best = candidates.best(scores + 100 * np.isin(candidates.song_key, trial.answers), RIVALS)
    rivals = candidates.take(np.resize(best, RIVALS))
    inputs = attention_inputs(trial.contour, rivals.passages)
    return inputs["hum"], inputs["notes"], inputs["warped"], trial.is_right(scope.segment, rivals.line)
