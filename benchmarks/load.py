"""Throughput with one client and with two, then a crowd, whose answers and the server's memory are watched.

Queries are the `valid` hums in DATA/hums. An answer is right when it lists the same songs as on an idle server.
"""

import csv
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

import click
import psutil
import requests

from benchmarks.harness import Server, print_table, running_server

HUM_COUNT = 100
MEMORY_SAMPLES = 6


@dataclass(frozen=True)
class Reply:
    outcome: str
    elapsed_ms: float
    overhead_ms: float  # what HTTP and the queue add to the library's own time


@dataclass(frozen=True)
class Load:
    replies: list[Reply]
    elapsed_s: float
    cpu_s: float  # the server's
    memory_mb: list[float]

    @property
    def answered(self) -> list[Reply]:
        return [reply for reply in self.replies if reply.outcome in ("right", "wrong")]


def valid_hums(data: Path) -> list[bytes]:
    with (data / "hums" / "index.csv").open(newline="") as index:
        files = [row["file"] for row in csv.DictReader(index) if row["split"] == "valid"]
    return [(data / "hums" / file).read_bytes() for file in files[:: max(len(files) // HUM_COUNT, 1)][:HUM_COUNT]]


def search(session: requests.Session, server: Server, hum: bytes) -> requests.Response:
    headers = {"Authorization": f"Bearer {server.token}"}
    return session.post(f"{server.url}/api/v1/search", files={"audio": hum}, headers=headers, timeout=60)


def songs_in(response: requests.Response) -> list[str]:
    return [result["id"] for result in response.json()["results"]]


def ask_until(end_s: float, server: Server, expected: dict[bytes, list[str]], first: int) -> list[Reply]:
    replies = []
    with requests.Session() as session:
        for hum in islice(cycle(expected), first, None):
            start_s = time.perf_counter()
            if start_s >= end_s:
                break
            response = search(session, server, hum)
            elapsed_ms = (time.perf_counter() - start_s) * 1000
            if response.ok:
                outcome = "right" if songs_in(response) == expected[hum] else "wrong"
                replies.append(Reply(outcome, elapsed_ms, elapsed_ms - response.json()["elapsed_ms"]))
            else:
                replies.append(Reply(str(response.status_code), elapsed_ms, elapsed_ms))
                time.sleep(int(response.headers.get("Retry-After", 0)))
    return replies


def cpu_s(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def apply_load(server: Server, expected: dict[bytes, list[str]], clients: int, seconds: float) -> Load:
    process, start_s = psutil.Process(server.pid), time.perf_counter()
    start_cpu_s, memory_mb = cpu_s(process), []
    with ThreadPoolExecutor(clients) as pool:
        asking = [pool.submit(ask_until, start_s + seconds, server, expected, 7 * n) for n in range(clients)]
        for _ in range(MEMORY_SAMPLES):
            time.sleep(seconds / MEMORY_SAMPLES)
            memory_mb.append(process.memory_info().rss / 1e6)
    replies = [reply for client in asking for reply in client.result()]
    return Load(replies, time.perf_counter() - start_s, cpu_s(process) - start_cpu_s, memory_mb)


def row(clients: int, load: Load, alone: Load) -> list[str]:
    per_s, times_ms = len(load.answered) / load.elapsed_s, [reply.elapsed_ms for reply in load.answered]
    return [
        str(clients),
        f"{per_s:.1f}",
        f"{per_s / (len(alone.answered) / alone.elapsed_s):.2f}",
        f"{median(times_ms):.0f} / {quantiles(times_ms, n=100)[-1]:.0f}",
        f"{median(reply.overhead_ms for reply in load.answered):.1f}",
        f"{1000 * load.cpu_s / len(load.answered):.1f}",
        ", ".join(f"{outcome}: {n}" for outcome, n in Counter(reply.outcome for reply in load.replies).items()),
        " ".join(f"{mb:.0f}" for mb in load.memory_mb),
    ]


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--library", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--crowd", default=32, show_default=True, help="Clients in the crowd.")
@click.option("--seconds", default=60.0, show_default=True, help="For the crowd; the others get a quarter each.")
def main(data: Path, library: Path, crowd: int, seconds: float) -> None:
    with running_server(library) as server, requests.Session() as session:
        idle = {hum: search(session, server, hum) for hum in valid_hums(data)}
        expected = {hum: songs_in(response) for hum, response in idle.items() if response.ok}
        plan = {1: seconds / 4, 2: seconds / 4, crowd: seconds}
        loads = {clients: apply_load(server, expected, clients, its_s) for clients, its_s in plan.items()}
    print_table(
        [
            "Clients",
            "Searches/s",
            "Against one",
            "Median / p99 ms",
            "HTTP and queue ms",
            "Server CPU ms a search",
            "Replies",
            "Memory over time, MB",
        ],
        [row(clients, load, loads[1]) for clients, load in loads.items()],
    )
    if any(reply.outcome not in ("right", "503") for load in loads.values() for reply in load.replies):
        raise click.ClickException("Some replies were neither right nor 503.")


if __name__ == "__main__":
    main()
