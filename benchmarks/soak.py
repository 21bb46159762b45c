"""A mixed load, under which a server's memory must stay flat. It changes the library, so give it a copy."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click
import psutil
import requests

from benchmarks.harness import Server, print_table, running_server
from benchmarks.load import valid_hums
from humdex import Melody, Note
from humdex.core.synthesis.hum import hum_wav
from humdex.core.synthesis.midi import midi_bytes

CLIENTS = 3
SAMPLES = 10


def visits(server: Server, hums: list[bytes], seed: int, end_s: float, pause_s: float) -> Counter[int]:
    """Each visit adds a song, every fifth time a recording, uses the library, and removes the song."""
    draw, statuses = random.Random(seed), Counter[int]()
    with requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {server.token}"

        def call(method: str, route: str, **options: Any) -> Any:
            reply = session.request(method, f"{server.url}/api/v1/{route}", timeout=120, **options)
            statuses[reply.status_code] += 1
            return reply.json() if reply.headers["Content-Type"] == "application/json" and reply.content else None

        while time.monotonic() < end_s:
            tune = Melody.from_notes(Note(draw.randint(55, 70), 0.4 * n, 0.4 * n + 0.35) for n in range(30))
            sung, listener = draw.random() < 0.2, f"listener={draw.randrange(50)}"
            added = call("POST", "songs", files={"file": hum_wav(tune) if sung else midi_bytes(tune)})["id"]
            for hum in draw.sample(hums, 3):
                results = call("POST", "search", files={"audio": hum})["results"]
            page = call("GET", f"songs?offset={draw.randrange(100)}&q={results[0]['title'][:1]}")
            for song in page["songs"][:1]:
                call("PUT", f"feedback/{song['id']}?{listener}", json={"opinion": "like"})
            call("GET", f"recommendations?like={added}&{listener}")
            call("GET", f"songs/{added}/{'excerpt?end_s=5' if sung else 'notes'}")
            call("PATCH", f"songs/{added}", json={"title": "Edited"})
            call("DELETE", f"songs/{added}")
            time.sleep(pause_s)
    return statuses


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--library", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--minutes", default=10.0, show_default=True)
@click.option("--pause-s", default=2.0, show_default=True, help="Between a client's visits.")
def main(data: Path, library: Path, minutes: float, pause_s: float) -> None:
    hums, rows = valid_hums(data), []
    with running_server(library) as server, ThreadPoolExecutor(CLIENTS) as pool:
        process, end_s = psutil.Process(server.pid), time.monotonic() + 60 * minutes
        clients = [pool.submit(visits, server, hums, seed, end_s, pause_s) for seed in range(CLIENTS)]
        for sample in range(1, SAMPLES + 1):
            time.sleep(60 * minutes / SAMPLES)
            own_mb, *others_mb = (round(each.memory_info().rss / 1e6) for each in (process, *process.children()))
            rows.append((f"{minutes * sample / SAMPLES:g}", own_mb, sum(others_mb), process.num_fds()))
    print_table(["Minute", "Server, MB", "Its workers, MB", "Open files"], rows)
    print_table(["Status", "Replies"], sorted(sum((client.result() for client in clients), Counter()).items()))


if __name__ == "__main__":
    main()
