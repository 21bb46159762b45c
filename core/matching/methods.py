"""The matchers' shared protocol, and the table that says which of them each method uses."""

from typing import NamedTuple, Protocol

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.matching.attention import attention_scores
from humdex.core.matching.contour import Contour
from humdex.core.matching.dtw import dtw_scores
from humdex.core.matching.edit import edit_scores
from humdex.core.matching.lines import Lines
from humdex.core.matching.oscm import oscm_scores
from humdex.core.matching.passages import Passages

TIED_PASSAGES = 256
TIE_WEIGHT = 0.1


class Matcher(Protocol):
    def __call__(self, contour: Contour, passages: Passages, /) -> Floats:
        """A score for each passage: higher is more like the hum, and a longer likeness scores more."""


class Method(NamedTuple):
    sift: Matcher  # picks the finalists from all the candidates
    sift_typed: Matcher  # does so when the query is exact notes
    judges: tuple[Matcher, ...]  # rank the finalists, with weights that the calibration learned

    def sifted(self, contour: Contour, passages: Passages) -> Floats:
        sift = self.sift_typed if contour.typed else self.sift
        scores = sift(contour, passages)
        if sift is not dtw_scores:
            # The others ignore a passage's guessed tempo, so it may tie with the one that can be judged and aligned.
            leaders = np.argsort(-scores)[:TIED_PASSAGES]
            scores[leaders] += TIE_WEIGHT * dtw_scores(contour, passages.take(leaders))
        return scores

    def judged(self, contour: Contour, passages: Passages) -> Floats:
        return np.stack([judge(contour, passages) for judge in self.judges], axis=1)


METHODS = {
    "auto": Method(dtw_scores, edit_scores, (dtw_scores, edit_scores, attention_scores)),
    "edit": Method(edit_scores, edit_scores, (edit_scores,)),
    "dtw": Method(dtw_scores, dtw_scores, (dtw_scores,)),
    "oscm": Method(oscm_scores, oscm_scores, (oscm_scores,)),
    "attention": Method(dtw_scores, dtw_scores, (attention_scores,)),
}


def compile_matchers() -> None:
    """Fill Numba's cache with the matchers' kernels, which are half of all that a search compiles."""
    ones = np.ones(64, np.float32)
    contour = Contour(60 * ones, ones, ones, np.arange(len(ones)), typed=False)
    notes = Lines(np.arange(60, 68, dtype=np.int8), ones[:8], np.array([0, 8]))
    for method in METHODS.values():
        method.judged(contour, Passages(notes, ones[:1], ones[:1], notes.bounds[:1]))
