"""Latent factors of songs, learned from who likes and plays them. Nothing of a listener is kept."""

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.recommendation.content import unit

FACTORS = 32
CONFIDENCE = 10.0  # of a like, where a song that a listener never met has 1
REGULARIZATION = 10.0
MIN_LISTENERS = 3

LEARNED = np.dtype([("song", "<i8"), ("listeners", "<i4"), ("direction", "<f2", FACTORS)])


def strengths(opinions: Ints, plays: Ints) -> Floats:
    """1 for a like, as for six plays; -1 for a dismissal, however often the song was played."""
    return np.where(opinions < 0, -1, opinions + np.log1p(plays) / 2)


def learn(listeners: Ints, songs: Ints, strength: Floats) -> np.ndarray:
    """A `LEARNED` record for each song that has listeners, by alternating least squares (Hu, Koren and Volinsky)."""
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix

    _, row = np.unique(listeners, return_inverse=True)
    keys, column = np.unique(songs, return_inverse=True)
    linking = np.bincount(row, strength > 0) > 1  # a listener with one song says nothing of what goes with what
    if linking.sum() < MIN_LISTENERS:
        return np.empty(0, LEARNED)
    matrix = csr_matrix((strength, (row, column)), dtype=np.float32)[linking]
    model = AlternatingLeastSquares(FACTORS, REGULARIZATION, CONFIDENCE, num_threads=1, random_state=0)
    model.fit(matrix, show_progress=False)
    learned = np.empty(len(keys), LEARNED)
    learned["song"], learned["direction"] = keys, unit(model.item_factors)
    learned["listeners"] = np.asarray((matrix > 0).sum(axis=0)).ravel()
    return learned[learned["listeners"] > 0]
