"""Searching a library for queries whose answers are known, and summing up how it went."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

from humdex.core.errors import HumdexError
from humdex.core.matching.query import Query, read_query
from humdex.indexer import search
from humdex.indexer.library import Library
from humdex.indexer.segment import LineRow, Segment
from humdex.training.search.recordings import listed

TOP = 10


@dataclass(frozen=True)
class Hum:
    path: Path
    answers: list[str]
    fold: str


class Outcome(NamedTuple):
    rank: int | None = None  # None past `TOP`
    match: bool = False
    confidence: float = 0.0
    elapsed_ms: float = 0.0


def valid_hums(data: Path, folder: str = "hums") -> list[Hum]:
    rows = [row for row in listed(data / folder) if row.get("split", "valid") == "valid"]
    return [Hum(data / folder / row["file"], row["answers"].split(), row.get("fold", "")) for row in rows]


def heard(sound: bytes) -> Query | None:
    """None if a search would refuse it, which counts as a miss."""
    try:
        return read_query(sound)
    except HumdexError:
        return None


class Catalog:
    """A library opened below its API, so that one hearing serves many searches, and songs can be hidden for one."""

    def __init__(self, segments: Sequence[Segment], lines: Mapping[str, Sequence[LineRow]]) -> None:
        self.segments, self.lines = segments, lines
        self.fingerprints = {row.id: row.fingerprint for rows in lines.values() for row in rows}
        search.warm_up()

    @classmethod
    def open(cls, folder: Path) -> Catalog:
        with Library(folder) as library:
            return cls(library.view().segments, library.lines())

    def melodies(self, ids: Iterable[str]) -> set[int]:
        """The fingerprints of those songs' lines. A copy is as right as the song, since they share a result."""
        return {row.fingerprint for id in ids for row in self.lines.get(id, ())}

    def search(
        self,
        query: Query | None,
        answers: Sequence[str],
        method: str = "auto",
        *,
        absent: bool = False,
        efforts: Sequence[float] = search.EFFORTS,
    ) -> Outcome:
        if query is None:
            return Outcome()
        hidden = np.array([row.id for id in answers if absent for row in self.lines.get(id, ())], np.int64)
        started = perf_counter()
        ranking = search.find(self.segments, query, TOP, method, hidden, efforts=efforts)
        elapsed_ms = 1000 * (perf_counter() - started)
        right = self.melodies(answers)
        ranks = [rank for rank, match in enumerate(ranking.matches, 1) if self.fingerprints[match.line_id] in right]
        confidence = ranking.matches[0].confidence if ranking.matches else 0.0
        return Outcome(min(ranks, default=None), ranking.sure, confidence, elapsed_ms)


def hit_rates(outcomes: Sequence[Outcome]) -> tuple[float, float]:
    """Top-1 and top-10."""
    return share(outcome.rank == 1 for outcome in outcomes), share(outcome.rank is not None for outcome in outcomes)


def median_ms(outcomes: Sequence[Outcome]) -> str:
    return f"{np.median([outcome.elapsed_ms for outcome in outcomes]):.1f}"


def share(truths: Iterable[object]) -> float:
    return float(np.mean([bool(truth) for truth in truths]))
