"""Scoring a library on queries whose right answers are known."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from humdex.core.errors import HumdexError
from humdex.core.progress import Progress, unreported
from humdex.indexer.library import Library
from humdex.indexer.table import Row, beside, read_table

TOP = 10


@dataclass(frozen=True)
class Outcome:
    rank: int | None  # from 1; None past `TOP`
    match: bool = False
    error: HumdexError | None = None


@dataclass(frozen=True)
class FailedQuery:
    file: str
    error: dict[str, str]


@dataclass(frozen=True)
class Evaluation:
    """Shares are of all the queries: one that fails, or whose song is not in the library, is a miss."""

    queries: int
    top1: float
    top10: float
    mrr: float  # the mean of 1 / rank, with 0 past the tenth
    matches: int  # searches that called their first result a match
    right_matches: int
    unanswerable: int  # queries none of whose answers is in the library
    failed: list[FailedQuery]


def evaluate(
    library: Library, table: Path, split: str | None = None, method: str = "auto", progress: Progress = unreported
) -> Evaluation:
    """Search for each row of a CSV with the columns `file` and `answers` (ids between spaces)."""
    rows = _queries(table, split)
    outcomes = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for outcome in pool.map(partial(_outcome, library, table, method), rows):
            outcomes.append(outcome)
            progress("Searching", len(outcomes), len(rows))
    ranks = [outcome.rank for outcome in outcomes if outcome.rank]
    present = {id for id in set().union(*map(_answers, rows)) if _holds(library, id)}
    return Evaluation(
        queries=len(rows),
        top1=ranks.count(1) / len(rows),
        top10=len(ranks) / len(rows),
        mrr=sum(1 / rank for rank in ranks) / len(rows),
        matches=sum(outcome.match for outcome in outcomes),
        right_matches=sum(outcome.match and outcome.rank == 1 for outcome in outcomes),
        unanswerable=sum(not _answers(row) & present for row in rows),
        failed=[
            FailedQuery(row.cells.get("file", f"row {row.number}"), outcome.error.as_json())
            for row, outcome in zip(rows, outcomes, strict=True)
            if outcome.error
        ],
    )


def _queries(table: Path, split: str | None) -> list[Row]:
    rows = read_table(table, required=("file", "answers"))
    chosen = [row for row in rows if split is None or row.cells.get("split", "").casefold() == split.casefold()]
    if not rows:
        raise HumdexError("empty", f"{table.name} lists no queries.")
    if not chosen:
        splits = ", ".join(sorted({row.cells["split"] for row in rows if "split" in row.cells})) or "none"
        raise HumdexError("empty", f"No row of {table.name} has the split {split!r}. Its splits: {splits}.")
    return chosen


def _answers(row: Row) -> set[str]:
    return set(row.cells.get("answers", "").split())


def _outcome(library: Library, table: Path, method: str, row: Row) -> Outcome:
    if row.fault:
        return Outcome(None, error=row.fault)
    try:
        found = library.search(beside(table, row.cells["file"]), TOP, method)
    except HumdexError as error:
        return Outcome(None, error=error)
    except OSError as error:
        return Outcome(None, error=HumdexError("unreadable", error.strerror or str(error)))
    tunes = ({song.id for song in (result, *result.also)} for result in found.results)
    return Outcome(next((rank for rank, ids in enumerate(tunes, 1) if ids & _answers(row)), None), found.match)


def _holds(library: Library, id: str) -> bool:
    try:
        library.song(id)
    except HumdexError as error:
        if error.code != "not_found":
            raise
        return False
    return True
