"""Simulated listeners. Nothing that ships is learned from them.

Each song has a style, which its content shows; a circle within that style, which only listeners reveal; and an appeal.
A listener has one to three favourite circles, and draws songs from them, from their styles and from anywhere.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from humdex.core.arrays import Bools, Floats, Ints

CIRCLES_PER_STYLE = 6
FROM_CIRCLE, FROM_STYLE, FROM_ANYWHERE = 0.55, 0.3, 0.15
UNPLAYED_SHARE = 0.1
TOP = 10

Recommender = Callable[[Ints, Bools], Ints]  # from the liked songs, and which may be offered, to the best of those


class Outcome(NamedTuple):
    hit_rate: float  # the chance that a listener's next song is in the top ten
    unplayed_lift: float  # how much likelier than chance its ten best unplayed songs are to suit them, appeal aside


class Town:
    def __init__(self, styles: Ints, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._styles = styles
        self._circles = styles * CIRCLES_PER_STYLE + self._random.integers(CIRCLES_PER_STYLE, size=len(styles))
        self._appeal = self._random.lognormal(0, 1.3, len(styles))
        self.unplayed = self._random.random(len(styles)) < UNPLAYED_SHARE

    def listener(self) -> tuple[Ints, Floats]:
        """The 4 to 29 songs that a new listener likes, and each song's chance of being their next."""
        favourites = self._random.integers(len(self._styles), size=self._random.integers(1, 4))
        chances = FROM_ANYWHERE * _shares(self._appeal)
        for song in favourites:
            for share, groups in (FROM_CIRCLE, self._circles), (FROM_STYLE, self._styles):
                chances += share / len(favourites) * _shares(self._appeal * (groups == groups[song]))
        count = self._random.integers(4, 30)
        return self._random.choice(len(chances), count, replace=False, p=_shares(chances * ~self.unplayed)), chances

    def likes(self, listeners: int) -> tuple[Ints, Ints]:
        """The listener and the song of each like."""
        liked = [self.listener()[0] for _ in range(listeners)]
        return np.repeat(np.arange(listeners), [len(songs) for songs in liked]), np.concatenate(liked)

    def judge(self, recommenders: dict[str, Recommender], newcomers: int) -> dict[str, Outcome]:
        """All are tried on the same listeners, none of whom they have learned from."""
        outcomes: dict[str, list[tuple[float, float]]] = {name: [] for name in recommenders}
        for liked, chances in (self.listener() for _ in range(newcomers)):
            fit, unmet = chances / self._appeal, ~np.isin(np.arange(len(chances)), liked)
            for name, recommend in recommenders.items():
                lift = fit[recommend(liked, self.unplayed)].mean() / fit[self.unplayed].mean()
                outcomes[name].append((float(chances[recommend(liked, unmet)].sum()), float(lift)))
        return {name: Outcome(*np.mean(each, axis=0)) for name, each in outcomes.items()}


def by_scores(scores: Callable[[Ints], Floats]) -> Recommender:
    return lambda liked, offered: np.argsort(np.where(offered, -scores(liked), np.inf), kind="stable")[:TOP]


def by_popularity(songs: Ints, song_count: int) -> Recommender:
    likes = np.bincount(songs, minlength=song_count) + np.random.default_rng(0).random(song_count)  # breaks ties
    return by_scores(lambda _: likes)


def _shares(weights: Floats) -> Floats:
    return weights / weights.sum()
