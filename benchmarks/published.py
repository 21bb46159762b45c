"""The published experiment: passages of 15 notes with errors, in catalogs of songs cut to 100 notes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import click
import numpy as np
from matplotlib.figure import Figure

from benchmarks.harness import make_catalog, print_table
from benchmarks.queries import TOP, Catalog, Outcome, hit_rates, median_ms
from humdex.core.arrays import Floats, Ints
from humdex.core.matching.contour import Contour
from humdex.core.matching.lines import Lines
from humdex.core.matching.methods import METHODS
from humdex.core.matching.moves import hum_moves
from humdex.core.matching.passages import Passages, passages_at
from humdex.core.matching.query import Query, read_query
from humdex.core.matching.windows import MAX_NOTES
from humdex.core.melody.sequence import fingerprint, pack
from humdex.core.melody.types import Melody
from humdex.core.scores.read import read_score
from humdex.indexer.segment import LineRow, Segment
from humdex.indexer.table import beside, read_table
from humdex.training.search.singer import mistype

SIZES = (4500, 9000, 18_000, 36_000, 72_000)
SONG_NOTES = 100
PASSAGE_NOTES = 15
ERRORS = (1, 2, 3)
SCANNED = ("edit", "dtw", "oscm")
SCAN_BLOCK_LINES = 100


class Task(NamedTuple):
    query: Query
    answers: list[str]


class Row(NamedTuple):
    method: str
    songs: int
    outcomes: list[list[Outcome]]  # for each count of errors


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Keeps the catalog.")
@click.option("--songs", "sizes", multiple=True, default=SIZES, show_default=True)
@click.option("--passages", default=1000, show_default=True, help="For `auto`. Each is tried with 1, 2 and 3 errors.")
@click.option("--others", default=1000, show_default=True, help="How many of them the other methods get.")
@click.option("--scans", default=100, show_default=True, help="How many a full scan gets; a tenth of them for dtw.")
@click.option("--plot", type=click.Path(path_type=Path), help="Draw accuracy and time against size, in this file.")
def main(
    data: Path, work: Path, sizes: tuple[int, ...], passages: int, others: int, scans: int, plot: Path | None
) -> None:
    lines = _read(make_catalog(data, work / f"catalog-{max(sizes)}-cut", max(sizes), SONG_NOTES))
    rows = []
    for size in sizes:
        segment = Segment.build(lines[:size])
        catalog, tasks = Catalog([segment], {str(row.id): [row] for row in lines[:size]}), _tasks(segment, passages)
        for method in METHODS:
            some = [own[: passages if method == "auto" else others] for own in tasks]
            rows.append(Row(method, size, [[catalog.search(*task, method) for task in own] for own in some]))
        for method in SCANNED:
            some = [own[: max(scans // 10, 1) if method == "dtw" else scans] for own in tasks]
            rows.append(Row(f"{method}, scan", size, [[_scan(segment, task, method) for task in own] for own in some]))
    names = list(dict.fromkeys(row.method for row in rows))
    rows.sort(key=lambda row: names.index(row.method))
    print_table(
        ("Method", "Songs", "Passages", *(f"{count} wrong: top-1 / top-10" for count in ERRORS), "Median ms"),
        map(_cells, rows),
    )
    if plot:
        _draw(rows, names).savefig(plot, dpi=90)


def _read(table: Path) -> list[LineRow]:
    files = (beside(table, row.cells["file"]) for row in read_table(table, required=("file",)))
    sequences = (pack(read_score(path.read_bytes())[0].lines[0]) for path in files)
    return [LineRow(number, number, fingerprint(sequence), sequence) for number, sequence in enumerate(sequences)]


def _tasks(segment: Segment, count: int) -> list[list[Task]]:
    """Any song that holds a passage's pitch differences is a right answer to it."""
    rng, (midi, step_s, bounds) = np.random.default_rng(0), segment.lines
    intervals = [np.diff(segment.lines.midi_of(line)).tobytes() for line in range(len(segment))]
    tasks: list[list[Task]] = [[] for _ in ERRORS]
    for line in rng.choice(np.flatnonzero(np.diff(bounds) >= PASSAGE_NOTES), count):
        first = rng.integers(bounds[line], bounds[line + 1] - PASSAGE_NOTES + 1)
        pitch, lengths_s = midi[first:][:PASSAGE_NOTES], step_s[first:][:PASSAGE_NOTES].clip(max=3)
        clean = np.diff(pitch).tobytes()
        answers = [str(number) for number, held in enumerate(intervals) if clean in held]
        for own, errors in zip(tasks, ERRORS, strict=True):
            typed, typed_s, _ = mistype(pitch.astype(float), lengths_s.astype(float), errors, rng)
            ends_s = typed_s.cumsum()
            melody = Melody((typed - typed.mean() + 64).round().clip(1, 127).astype(np.int16), ends_s - typed_s, ends_s)
            own.append(Task(read_query(melody), answers))
    return tasks


def _scan(segment: Segment, task: Task, method: str) -> Outcome:
    started = perf_counter()
    blocks = np.array_split(np.unique(segment.originals), 1 + len(segment) // SCAN_BLOCK_LINES)
    scorer: Callable[[Contour, Lines], Floats] = _warped_everywhere if method == "dtw" else _whole(method)
    scores = np.concatenate([scorer(task.query.contour, segment.lines.take(block)) for block in blocks])
    best = np.concatenate(blocks)[np.argsort(-scores)[:TOP]]
    right = np.flatnonzero(np.isin(best, segment.originals[np.array(task.answers, int)]))
    return Outcome(int(right[0]) + 1 if len(right) else None, elapsed_ms=1000 * (perf_counter() - started))


def _whole(method: str) -> Callable[[Contour, Lines], Floats]:
    """These matchers need no guess at key or tempo, so a whole line can be one passage."""

    def scores(contour: Contour, lines: Lines) -> Floats:
        nothing = np.zeros(len(lines.bounds) - 1, np.float32)
        return METHODS[method].sift(contour, Passages(lines, nothing, nothing, nothing.astype(int)))

    return scores


def _warped_everywhere(contour: Contour, lines: Lines) -> Floats:
    """DTW from every note, at the tempo and key that as many notes as the query's would give."""
    first: Ints = np.arange(len(lines.midi))
    line = lines.line_of(first)
    notes = np.minimum(hum_moves(contour, whole_semitones=True).share.shape[1], lines.bounds[line + 1] - first)
    spans = np.tile((0, len(contour.midi)), (len(first), 1))
    passages = passages_at(lines, line, first * MAX_NOTES + notes, contour, spans)
    return np.maximum.reduceat(METHODS["dtw"].sift(contour, passages), lines.bounds[:-1])


def _cells(row: Row) -> list[object]:
    rates = ["{:.3f} / {:.3f}".format(*hit_rates(own)) for own in row.outcomes]
    every = [outcome for own in row.outcomes for outcome in own]
    return [row.method, f"{row.songs:,}", f"{len(row.outcomes[0]):,}", *rates, median_ms(every)]


def _draw(rows: Sequence[Row], names: Sequence[str]) -> Figure:
    figure = Figure((11, 4), layout="constrained")
    accuracy, time = figure.subplots(1, 2)
    sizes = sorted({row.songs for row in rows})
    for name in names:
        own = [row for row in rows if row.method == name]
        style = f"C{list(METHODS).index(name.removesuffix(', scan'))}" + (":" if "scan" in name else "-") + "o"
        accuracy.plot(sizes, [hit_rates(row.outcomes[1])[1] for row in own], style)
        time.plot(sizes, [float(median_ms(row.outcomes[1])) for row in own], style, label=name)
    accuracy.set(title="Top-10 with two errors", xscale="log", xlabel="Songs")
    time.set(title="Median milliseconds a query", xscale="log", yscale="log", xlabel="Songs")
    for axes in (accuracy, time):
        axes.set_xticks([], minor=True)
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    figure.legend(loc="outside right center")
    return figure


if __name__ == "__main__":
    main()
