"""From a hum's windows to the passages worth comparing with it."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.matching.contour import Contour
from humdex.core.matching.encoder import embed_hum
from humdex.core.matching.passages import Passages, passages_at
from humdex.core.matching.windows import MAX_NOTES, hum_windows
from humdex.indexer.segment import Segment
from humdex.indexer.vectors import nearest

SHORTEST_WINDOW_S = 1.4
# These three are at an effort of 1.
HUM_WINDOWS = 64
HITS_PER_WINDOW = 25
MAX_PASSAGES = 1000
MAX_WIDENING = 8  # how many times more hits are fetched when most lines are ruled out
NOTES_PER_PLACE = 3


class Scope(NamedTuple):
    """A segment, and for each indexed line the copy of it that may be an answer (-1 for none)."""

    segment: Segment
    stand_ins: Ints
    line_count: int

    @classmethod
    def whole(cls, segment: Segment) -> Scope:
        return cls(segment, segment.originals, len(segment))

    @classmethod
    def of(cls, segment: Segment, deleted: Ints, allowed: Ints | None) -> Scope:
        if allowed is None and not len(deleted):
            return cls.whole(segment)
        usable = ~np.isin(segment.line_ids, deleted)
        if allowed is not None:
            usable &= np.isin(segment.line_ids, allowed)
        lines = np.flatnonzero(usable)[::-1]
        stand_ins = np.full(len(segment), -1)
        stand_ins[segment.originals[lines]] = lines
        return cls(segment, stand_ins, len(lines))

    @property
    def is_narrow(self) -> bool:
        """So few lines are in scope that the index's hits would mostly be others."""
        return self.line_count * MAX_WIDENING < len(self.segment)

    def lines(self) -> Ints:
        """One for each distinct melody."""
        return np.unique(self.stand_ins[self.stand_ins >= 0])


class Candidates(NamedTuple):
    passages: Passages
    scope: Ints  # which scope each came from
    line: Ints  # and which of its lines
    song_key: Ints
    fingerprint: Ints

    @classmethod
    def of(cls, scope: Scope, number: int, line: Ints, passages: Passages) -> Candidates:
        segment = scope.segment
        return cls(passages, np.full(len(line), number), line, segment.song_keys[line], segment.fingerprints[line])

    def take(self, which: Ints) -> Candidates:
        return Candidates(self.passages.take(which), *(column[which] for column in self[1:]))

    def then(self, other: Candidates) -> Candidates:
        return Candidates(self.passages.then(other.passages), *map(np.append, self[1:], other[1:], strict=True))

    def best(self, scores: Floats, count: int) -> Ints:
        """Up to `count` candidates, best first: one for each song, and one for all the copies of a melody."""
        chosen: list[int] = []
        songs, melodies = set(), set()
        for row in np.argsort(-scores):
            song, melody = self.song_key.item(row), self.fingerprint.item(row)
            if song not in songs and melody not in melodies:
                chosen.append(row)
                songs.add(song)
                melodies.add(melody)
                if len(chosen) == count:
                    break
        return np.array(chosen, np.int64)


def find_candidates(scopes: Sequence[Scope], contour: Contour, effort: float = 1.0) -> Candidates:
    """There must be one scope or more."""
    windows = hum_windows(contour, SHORTEST_WINDOW_S, round(HUM_WINDOWS * effort))
    embeddings = embed_hum(contour, windows)
    found = (_in_scope(scope, number, contour, windows, embeddings, effort) for number, scope in enumerate(scopes))
    return reduce(Candidates.then, found)


def _in_scope(
    scope: Scope, number: int, contour: Contour, windows: Ints, embeddings: Floats, effort: float
) -> Candidates:
    segment = scope.segment
    widening = min(len(segment) / scope.line_count, MAX_WIDENING)
    likeness, hits = nearest(segment.index, embeddings, round(HITS_PER_WINDOW * effort * widening), effort)
    # Short windows resemble many songs, so hits are ordered by how they stand out among their own window's.
    order = np.argsort(np.maximum(likeness[:, -1:], 0) - likeness, axis=None)
    order = order[hits.ravel()[order] >= 0]
    spans, hits = windows[order // hits.shape[1]], hits.ravel()[order]

    # Hits that put the hum's middle at the same notes, at about the same tempo, are one candidate.
    first, notes = np.divmod(hits, MAX_NOTES)
    pace = notes / (spans[:, 1] - spans[:, 0])
    middle = first + pace * (len(contour.midi) / 2 - spans[:, 0])
    _, best = np.unique(middle // NOTES_PER_PLACE * 64 + np.rint(2 * np.log2(pace)), return_index=True)

    indexed = segment.lines.line_of(first[best])
    line = scope.stand_ins[indexed]
    kept = np.flatnonzero(line >= 0)
    kept = kept[np.argsort(best[kept])[: round(MAX_PASSAGES * effort**2)]]
    best, indexed, line = best[kept], indexed[kept], line[kept]
    moved = hits[best] + (segment.lines.bounds[line] - segment.lines.bounds[indexed]) * MAX_NOTES
    return Candidates.of(scope, number, line, passages_at(segment.lines, line, moved, contour, spans[best]))
