"""A library's songs as points, where those that suit the same listeners have a large dot product."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from humdex.core.arrays import Bools, Floats, Ints
from humdex.core.recommendation.content import contrasted, has_sound
from humdex.core.recommendation.taste import Taste

HALF_TRUST_LISTENERS = 4  # with so many, a song's own factors count as much as those that its content predicts
RIDGE = 1.0
CONTENT_SHARE = 0.1  # of a score, once there are factors
NEAREST_SHARE = 0.3  # of a score comes from the nearest liked song alone, so that no taste is averaged away
VARIETY = 0.93  # each further song for the same liked one keeps this share of its score
SHORTLIST = 500
SAME_RECORDING = 0.95  # another encoding of a recording differs in a few notes, but its content is this alike


class Pick(NamedTuple):
    song: int
    score: float
    because: int  # the song of the taste that did most for it


@dataclass(frozen=True, eq=False)
class Space:
    songs: Ints  # in rising order
    tunes: Ints  # equal for copies of a melody
    recorded: Bools
    content: Floats
    factors: Floats  # has no columns until something is learned

    @classmethod
    def of(cls, songs: Ints, tunes: Ints, vectors: Floats, learned: np.ndarray) -> Space:
        """From each song's `content_vector`, and what `learn` gave."""
        content = contrasted(vectors)
        learned = learned[np.isin(learned["song"], songs)]
        return cls(songs, tunes, has_sound(vectors), content, _factors(content, songs, learned))

    def similar(self, song: int, top: int) -> list[Pick]:
        """By content alone. One copy of the song itself may be among them."""
        row = self.songs.searchsorted(song)
        scores = self.content @ self.content[row]
        order = _best(scores, np.flatnonzero(self.songs != song), self.tunes, top)
        rows = islice(self._distinct(order, order[:0]), top)
        return [Pick(self.songs.item(each), scores.item(each), song) for each in rows]

    def recommend(self, taste: Taste, top: int) -> list[Pick]:
        """Never a song of the taste, or a copy of one."""
        known = np.isin(taste.songs, self.songs)
        met, weights = self.songs.searchsorted(taste.songs[known]), taste.weights[known].astype(np.float32)
        if not (weights > 0).any():
            return []
        sources, weights = met[weights != 0], weights[weights != 0]
        shares = weights / weights[weights > 0].sum()
        overall = self._affinity(slice(None), shares @ self.content[sources], shares @ self.factors[sources])
        rows = _best(overall, np.flatnonzero(~np.isin(self.tunes, self.tunes[met])), self.tunes, top)
        liked = sources[weights > 0]
        each = self._affinity(rows, self.content[liked].T, self.factors[liked].T)
        each *= weights[weights > 0] / weights.max()
        because = liked[each.argmax(axis=1)]
        scores = _varied((1 - NEAREST_SHARE) * overall[rows] + NEAREST_SHARE * each.max(axis=1), because)
        picks = {
            row: Pick(self.songs.item(row), score, self.songs.item(source))
            for row, score, source in zip(rows.tolist(), scores.tolist(), because, strict=True)
        }
        return [picks[row] for row in islice(self._distinct(rows[np.argsort(-scores)], sources), top)]

    def _affinity(self, rows: Ints | slice, content: Floats, factors: Floats) -> Floats:
        alike = self.content[rows] @ content
        return CONTENT_SHARE * alike + (1 - CONTENT_SHARE) * (self.factors[rows] @ factors) if len(factors) else alike

    def _distinct(self, rows: Ints, taken: Ints) -> Iterator[int]:
        """Leaves out each recording that is an earlier or a taken one again."""
        heard = taken[self.recorded[taken]].tolist()
        for row in rows.tolist():
            if self.recorded[row]:
                if (self.content[heard] @ self.content[row] > SAME_RECORDING).any():
                    continue
                heard.append(row)
            yield row


def _factors(content: Floats, songs: Ints, learned: np.ndarray) -> Floats:
    """A ridge regression predicts every song's factors from its content. Its own take over as it gains listeners."""
    if not len(learned):
        return np.empty((len(content), 0), np.float32)
    rows, own = songs.searchsorted(learned["song"]), learned["direction"].astype(np.float32)
    trust = (learned["listeners"] / (learned["listeners"] + HALF_TRUST_LISTENERS)).astype(np.float32)[:, None]
    weighted = (content[rows] * trust).T
    ridge = RIDGE * np.eye(content.shape[1], dtype=np.float32)
    factors = content @ np.linalg.solve(weighted @ content[rows] + ridge, weighted @ own)
    factors[rows] += trust * (own - factors[rows])
    return factors


def _varied(scores: Floats, sources: Ints) -> Floats:
    order = np.lexsort((-scores, sources))
    earlier = np.arange(len(order)) - sources[order].searchsorted(sources[order])
    return np.minimum(scores, scores * VARIETY ** earlier[np.argsort(order)])


def _best(scores: Floats, rows: Ints, tunes: Ints, top: int) -> Ints:
    """A shortlist of those rows, best first, with one for each tune."""
    wanted = count = max(SHORTLIST, 2 * top)
    while True:
        some = rows[np.argpartition(-scores[rows], count)[:count]] if count < len(rows) else rows
        some = some[np.lexsort((some, -scores[some]))]
        first = np.sort(np.unique(tunes[some], return_index=True)[1])
        if 2 * len(first) >= wanted or count >= len(rows):
            return some[first[:wanted]]
        count *= 8
