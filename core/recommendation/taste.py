"""A listener's history as a few weighted songs."""

from typing import NamedTuple

import numpy as np

from humdex.core.arrays import Floats, Ints

MAX_SONGS = 100  # of each kind: liked, played and dismissed
DISMISSAL = 0.25  # against a like


class Taste(NamedTuple):
    songs: Ints
    weights: Floats  # negative for a dismissed song; 0 for one that is known already, and merely not to be offered

    @classmethod
    def of(cls, songs: Ints, opinions: Ints, plays: Ints, ages: Ints) -> Taste:
        """`opinions` are 1, 0 or -1; `ages` count the later opinions.

        Newer opinions count for more, and all the plays for no more than the likes, so a new like always shows.
        """
        fresh = 1 / np.sqrt(1 + ages)
        liked, dismissed = _strongest(fresh * (opinions > 0)), _strongest(fresh * (opinions < 0))
        played = _strongest(np.log1p(plays) * (opinions == 0))
        most = max(float(liked.sum()), 1)
        return cls(songs, liked + _at_most(played, most) - DISMISSAL * _at_most(dismissed, 2 * most))


def _strongest(weights: Floats) -> Floats:
    weights[np.argsort(-weights, kind="stable")[MAX_SONGS:]] = 0
    return weights


def _at_most(weights: Floats, total: float) -> Floats:
    return weights * (total / max(float(weights.sum()), total))
