"""From the finalists' scores to the odds that each is the tune that was hummed, against "none of these".

A small network for each method sets how much each judge's score counts, and where "none" lies. It sees how good the
best score is for a hum of that length, how good a mediocre one is, and how many lines there were to choose from.
"""

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.matching.contour import FRAME_S, Contour
from humdex.core.matching.encoder import model_folder, network

FINALISTS = 32
MONOTONE_SEMITONES = 0.8
MONOTONE_LOG_ODDS = -2.0  # at best
SURE = 0.85  # the confidence from which the first result is a match
# A hum is searched again every second as it grows, and each try is another chance of a false match.
SURE_EARLY = 0.98
EARLY_S = 7.5


def calibration_file(method: str) -> str:
    return f"calibration_{method}.onnx"


def log_odds(method: str, scores: Floats, contour: Contour, line_count: int) -> Floats:
    """`scores` has a row for each finalist and a column for each of the method's judges."""
    inputs = {"scores": scores, "situation": situation(scores, contour, line_count)}
    odds = network(model_folder() / calibration_file(method)).run(None, inputs)[0]
    # No calibration has met a drone or a dial tone, which fits any chant perfectly and says nothing of the song.
    if np.ptp(np.quantile(contour.midi[contour.voiced > 0], (0.02, 0.98))) < MONOTONE_SEMITONES:
        odds -= max(odds.max() - MONOTONE_LOG_ODDS, 0)
    return odds


def situation(scores: Floats, contour: Contour, line_count: int) -> Floats:
    sung = contour.midi[contour.voiced > 0]
    sung_s, length_s = len(sung) * FRAME_S, len(contour.midi) * FRAME_S
    full = len(scores) == FINALISTS  # with fewer, the worst may be another version of the best
    best, mediocre = scores.max(0), scores.min(0) * full
    spread = np.abs(sung - np.median(sung)).mean()
    wavering = np.minimum(np.abs(np.diff(sung)), 1).mean()  # speech slides where song holds
    sizes = np.log(np.array((line_count, sung_s, length_s, spread + 0.2, wavering + 0.05, contour.edge.sum() + 1)))
    return np.concatenate(
        (sizes, (contour.typed, full), best, best / sung_s, mediocre, mediocre / sung_s), dtype=np.float32
    )
