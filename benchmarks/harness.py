"""What the benchmarks share: catalogs, the yardstick, tables and a running server."""

import os
import re
import secrets
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter

HUMDEX = Path(sys.executable).with_name("humdex")


def make_catalog(data: Path, out: Path, songs: int, max_notes: int | None = None) -> Path:
    """The CSV of a catalog of MIDI files, made once. Every hum starts at its song's opening, so targets are buried."""
    made = out / "complete"
    if not made.exists():
        cut = ["--max-notes", str(max_notes)] if max_notes else []
        tool = data.resolve().parent / "tools" / "make_catalog.py"
        subprocess.run([sys.executable, tool, out, "--songs", str(songs), "--bury", *cut], check=True)
        made.touch()
    return out / "catalog.csv"


def yardstick_ms(clips: list[Path]) -> float:
    """The median time of a warm pYIN, by which timings from different machines compare."""
    import librosa

    times_ms = []
    for clip in [clips[0], *clips]:
        samples, _ = librosa.load(clip, sr=16000)
        started = perf_counter()
        librosa.pyin(samples, sr=16000, fmin=65, fmax=1000, frame_length=1024, hop_length=256)
        times_ms.append(1000 * (perf_counter() - started))
    return median(times_ms[1:])


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print(
            "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )


@dataclass(frozen=True)
class Server:
    url: str  # with no slash at the end
    pid: int
    token: str
    ready_s: float


@contextmanager
def running_server(library: Path, **env: str) -> Iterator[Server]:
    token = secrets.token_urlsafe()
    started = perf_counter()
    with subprocess.Popen(
        [HUMDEX, "serve", "--library", library, "--port", "0"],
        env=os.environ | env | {"HUMDEX_TOKEN": token},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        try:
            address = re.search(r"http://[\d.:]+", process.stdout.readline() if process.stdout else "")
            if not address:
                raise RuntimeError(f"`humdex serve --library {library}` did not start")
            yield Server(address[0], process.pid, token, perf_counter() - started)
        finally:
            process.terminate()
