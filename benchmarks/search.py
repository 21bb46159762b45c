"""Accuracy and speed of search on real hums, through the running server, beside the yardstick."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import click
import numpy as np
import psutil
import requests
from matplotlib.figure import Figure

from benchmarks.harness import print_table, running_server, yardstick_ms
from benchmarks.indexing import build_library, first_run
from benchmarks.queries import Catalog, Hum, Outcome, heard, hit_rates, median_ms, share, valid_hums
from humdex.core.matching.match import METHODS
from humdex.core.matching.query import Query
from humdex.indexer.candidates import Scope, find_candidates
from humdex.indexer.search import EFFORTS

YARDSTICK_CLIPS = 15
CURVE_EFFORTS = (0.25, 0.5, 1.0, 2.0, 4.0)
STAGES = ("decode", "pitch", "candidates", "sift", "judge", "align")


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Keeps catalogs and libraries.")
@click.option("--songs", "sizes", multiple=True, default=[2048, 72_000], show_default=True)
@click.option("--fresh/--kept", default=True, help="Index afresh and time it, or use the libraries already there.")
@click.option("--methods", is_flag=True, help="Also compare the methods.")
@click.option("--curve", type=click.Path(path_type=Path), help="Draw accuracy against time, at the last size, here.")
def main(data: Path, work: Path, sizes: tuple[int, ...], fresh: bool, methods: bool, curve: Path | None) -> None:
    hums, pop = valid_hums(data), valid_hums(data, "pop_hums")
    queries = [heard(hum.path.read_bytes()) for hum in hums]
    yardstick = yardstick_ms([hum.path for hum in hums[:YARDSTICK_CLIPS]])
    columns, compared = [], []
    for size in sizes:
        cost = first_run(data, work, size) if fresh else None
        library = build_library(data, work, size)
        column = dict(_served(library, hums, pop, yardstick))
        catalog = Catalog.open(library)
        for look, effort in zip(("first", "second"), EFFORTS, strict=True):
            column[f"Right song among the candidates, {look} look"] = _recall(catalog, hums, queries, effort)
        if cost:
            column["Indexing"] = f"{cost.wall_s:.0f} s, {cost.peak_bytes / 1e6:,.0f} MB"
        columns.append(column)
        for method in METHODS if methods else ():
            outcomes = [catalog.search(query, hum.answers, method) for hum, query in zip(hums, queries, strict=True)]
            compared.append((method, f"{size:,}", *hit_rates(outcomes), median_ms(outcomes)))
    print_table(
        ("Songs", *(f"{size:,}" for size in sizes)),
        ((name, *(column[name] for column in columns)) for name in columns[0]),
    )
    print(f"\nThe yardstick took {yardstick:.0f} ms.")
    if compared:
        print_table(("Method", "Songs", "Top-1", "Top-10", "Median ms after pitch"), compared)
    if curve:
        _curve(catalog, hums, queries).savefig(curve, dpi=90)


def _served(library: Path, hums: Sequence[Hum], pop: Sequence[Hum], yardstick: float) -> Iterator[tuple[str, object]]:
    with running_server(library) as server, requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {server.token}"
        outcomes, stages = zip(*(_post(session, server.url, hum) for hum in hums), strict=True)
        has_pop = session.get(f"{server.url}/api/v1/songs/{pop[0].answers[0]}").ok
        pop_outcomes = [_post(session, server.url, hum)[0] for hum in pop if has_pop]
        resident_bytes = psutil.Process(server.pid).memory_info().rss
    fold_b = [outcome for outcome, hum in zip(outcomes, hums, strict=True) if hum.fold == "B"]
    for name, some, count in (
        ("hums", outcomes, len(hums)),
        ("of them, of fold B songs", fold_b, len(fold_b)),
        ("pop hums", pop_outcomes, len(pop)),
    ):
        yield f"Top-1 / top-10, {count} {name}", "{:.3f} / {:.3f}".format(*hit_rates(some)) if some else ""
    times_ms = [outcome.elapsed_ms for outcome in outcomes]
    yield "Median HTTP search", f"{median(times_ms):.1f} ms, 1/{yardstick / median(times_ms):.1f} of the yardstick"
    yield "Mean; 95th percentile", f"{np.mean(times_ms):.0f} ms; {np.percentile(times_ms, 95):.0f} ms"
    for stage in STAGES:
        yield f"Median ms: {stage}", f"{median(each.get(stage, 0) for each in stages):.1f}"
    yield "Server: ready; memory", f"{server.ready_s:.1f} s; {resident_bytes / 1e6:,.0f} MB"


def _post(session: requests.Session, url: str, hum: Hum) -> tuple[Outcome, dict[str, float]]:
    audio = hum.path.read_bytes()
    started = perf_counter()
    reply: dict[str, Any] = session.post(f"{url}/api/v1/search", files={"audio": audio}).json()
    elapsed_ms = 1000 * (perf_counter() - started)
    tunes = ({song["id"] for song in (result, *result["also"])} for result in reply.get("results", ()))
    rank = next((rank for rank, ids in enumerate(tunes, 1) if ids & set(hum.answers)), None)
    return Outcome(rank, elapsed_ms=elapsed_ms), reply.get("stage_ms", {})


def _recall(catalog: Catalog, hums: Sequence[Hum], queries: Sequence[Query | None], effort: float) -> float:
    scopes = [Scope.whole(segment) for segment in catalog.segments if len(segment)]
    return share(
        query and catalog.melodies(hum.answers) & set(find_candidates(scopes, query.contour, effort).fingerprint)
        for hum, query in zip(hums, queries, strict=True)
    )


def _curve(catalog: Catalog, hums: Sequence[Hum], queries: Sequence[Query | None]) -> Figure:
    rows = []
    for efforts in (*((effort,) for effort in CURVE_EFFORTS), EFFORTS):
        found = [catalog.search(query, hum.answers, efforts=efforts) for hum, query in zip(hums, queries, strict=True)]
        rows.append((" then ".join(f"{effort:g}" for effort in efforts), *hit_rates(found), median_ms(found)))
    print_table(("Effort", "Top-1", "Top-10", "Median ms after pitch"), rows)
    figure = Figure((6, 3.6), layout="constrained")
    axes = figure.subplots()
    times_ms, rates = [float(row[3]) for row in rows], np.array([row[1:3] for row in rows])
    axes.plot(times_ms[:-1], rates[:-1], "-o", label=("top-1, one look", "top-10, one look"))
    axes.scatter([times_ms[-1]] * 2, rates[-1], 150, ["C0", "C1"], marker="*", label="default: a second look if unsure")
    axes.set(title=f"{len(hums)} hums, {len(catalog.lines):,} songs", xlabel="Median ms after pitch", xlim=(0, None))
    axes.legend()
    return figure


if __name__ == "__main__":
    main()
