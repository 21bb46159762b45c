"""What indexing costs: a first run, an unchanged run, and one song added through the API."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from typing import NamedTuple

import click
import psutil
import requests

from benchmarks.harness import HUMDEX, make_catalog, print_table, running_server
from humdex.core.melody.types import Melody
from humdex.core.scores.read import read_score
from humdex.core.synthesis.midi import midi_bytes

ADDS = 20
SAMPLE_S = 0.1


class Cost(NamedTuple):
    wall_s: float
    processor_s: float
    peak_bytes: int  # resident in the command and its workers together


def build_library(data: Path, work: Path, songs: int) -> Path:
    """The folder of a library of that many songs, indexed unless it is there already."""
    if not (_folder(work, songs) / "complete").exists():
        first_run(data, work, songs)
    return _folder(work, songs)


def first_run(data: Path, work: Path, songs: int) -> Cost:
    """Index into a new library, which replaces any earlier one of that size."""
    shutil.rmtree(_folder(work, songs), ignore_errors=True)
    cost = _index(data, work, songs)
    (_folder(work, songs) / "complete").touch()
    return cost


def _folder(work: Path, songs: int) -> Path:
    return work / f"library-{songs}"


def _catalog(data: Path, work: Path, songs: int) -> Path:
    return make_catalog(data, work / f"catalog-{songs}", songs)


def _index(data: Path, work: Path, songs: int) -> Cost:
    command: list[str | Path] = [HUMDEX, "index", _catalog(data, work, songs), "--library", _folder(work, songs)]
    started, used_s, peak_bytes = perf_counter(), _processor_s(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = (process, *process.children(recursive=True))
                peak_bytes = max(peak_bytes, sum(member.memory_info().rss for member in family))
            sleep(SAMPLE_S)
        if process.wait():
            raise click.ClickException("`humdex index` failed")
    return Cost(perf_counter() - started, _processor_s() - used_s, peak_bytes)


def _processor_s() -> float:
    """Of the commands that have ended, and their workers."""
    times = os.times()
    return times.children_user + times.children_system


def _add_times_ms(library: Path, files: list[Path]) -> list[float]:
    """Each file is played backwards, so that it is no copy of a song, and removed again."""
    times_ms = []
    with running_server(library) as server, requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {server.token}"
        for file in files:
            upload = {"file": (file.name, _backwards(file))}
            started = perf_counter()
            reply = session.post(f"{server.url}/api/v1/songs", files=upload)
            times_ms.append(1000 * (perf_counter() - started))
            reply.raise_for_status()
            session.delete(f"{server.url}/api/v1/songs/{reply.json()['id']}").raise_for_status()
    return times_ms


def _backwards(file: Path) -> bytes:
    melody = read_score(file.read_bytes())[0].lines[0]
    return midi_bytes(Melody(melody.midi[::-1].copy(), melody.onset_s, melody.offset_s))


def _size_bytes(path: Path) -> int:
    return sum(each.stat().st_size for each in path.rglob("*") if each.is_file())


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The research data.")
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Where catalogs and libraries are kept.")
@click.option("--songs", default=72_000, show_default=True)
def main(data: Path, work: Path, songs: int) -> None:
    first, again = first_run(data, work, songs), _index(data, work, songs)
    library = _folder(work, songs)
    index_bytes = _size_bytes(library / "index")
    database_bytes = _size_bytes(library) - index_bytes
    adds_ms = _add_times_ms(library, sorted(_catalog(data, work, songs).parent.glob("*/*.mid"))[:ADDS])
    print_table(
        ["Measure", f"{songs:,} songs"],
        [
            ("First run", f"{first.wall_s:.1f} s, {first.peak_bytes / 1e6:,.0f} MB"),
            ("Again, unchanged", f"{again.wall_s:.1f} s, {again.peak_bytes / 1e6:,.0f} MB"),
            (f"One add through the API: median, slowest of {ADDS}", f"{median(adds_ms):.0f} ms, {max(adds_ms):.0f} ms"),
            ("Processor time, a song", f"{1000 * first.processor_s / songs:.2f} ms"),
            ("Database, a song", f"{database_bytes / songs:,.0f} bytes"),
            ("Index, a song", f"{index_bytes / songs:,.0f} bytes"),
        ],
    )


if __name__ == "__main__":
    main()
