"""Kills and full disks. Whatever was acknowledged must be there afterwards, and `check` must pass."""

import random
import resource
import threading
import time
from contextlib import suppress
from itertools import count

import requests

from humdex import HumdexError, Library
from humdex.indexer import generations
from humdex.indexer.ingest import workers
from tests.library import processes
from tests.library.processes import Child, serving, wait_for
from tests.library.tunes import best, fill, ids, midi, recording, tune, write

KILLS = 25  # of the indexer and of the server, on each database


def assert_holds(library, present, absent):
    titles = set(ids(library))
    assert present <= titles
    assert not absent & titles
    assert library.check().problems == []


def _index_for_ever(pipe, folder, database, music, first_seed):
    """Each turn adds a folder of three songs in several commits, removes two and compacts."""
    workers.analyse_batch, workers.BATCH_FILES, generations.MAX_LIVE_WINDOWS = processes.analyse_here, 1, 1
    with Library(folder, database, create=True) as library:
        pipe.send("ready")
        for seed in count(first_seed, 3):
            own = fill(music / str(seed), seed, seed + 1, seed + 2)
            library.index(own)
            pipe.send(("present", str(seed)))
            library.remove(library.songs(f"{seed + 1}").songs[0].id)
            pipe.send(("absent", str(seed + 1)))
            (own / f"{seed + 2}.mid").unlink()
            library.index(own, prune=True)
            pipe.send(("absent", str(seed + 2)))


def test_the_indexer_is_killed_at_random_moments(library, database, music):
    moments = random.Random(0)
    told = {"present": set(), "absent": set()}
    for turn in range(1, KILLS + 1):
        with Child(_index_for_ever, library.folder, database, music, 1_000_000 + turn * 1000) as child:
            child.receive()
            # Timed by the child's own pace, so that kills land in every phase on a machine of any speed.
            started, steps = time.monotonic(), moments.randrange(3)
            said = [child.receive() for _ in range(1 + steps)]
            time.sleep(moments.random() * (time.monotonic() - started) / 4)
            child.kill()
            with suppress(EOFError):
                while True:
                    said.append(child.receive())
        for state, title in said:
            told[state].add(title)
        assert_holds(library, **told)

    for path in music.rglob("*.mid"):  # a file that the kill caught half written is none of humdex's doing
        write(path, midi(int(path.stem)))
    assert library.index(music).failed == []
    assert_holds(library, {path.stem for path in music.rglob("*.mid")} - removed_by_hand(music), told["absent"])
    assert best(library, int(max(told["present"]))).title == max(told["present"])


def removed_by_hand(music):
    return {str(int(folder.name) + 1) for folder in music.iterdir()}


def test_the_server_is_killed_at_random_moments(library, place):
    moments, seeds = random.Random(0), count()
    present, absent = set(), set()
    for _ in range(KILLS):
        with serving(place) as server, suppress(requests.RequestException):
            started = time.monotonic()
            for step in count():
                seed = next(seeds)
                assert server.add(str(seed), midi(seed)).status_code == 201
                if step == 0:
                    threading.Timer(moments.random() * (time.monotonic() - started), server.kill).start()
                if seed % 2:
                    assert server.call("DELETE", f"songs/{seed}").status_code == 204
                (absent if seed % 2 else present).add(str(seed))
        assert_holds(library, present, absent)
        library.reindex()  # or a server would start a compaction that outlives it
    assert all(library.melody(seed).midi.tolist() == tune(int(seed)).midi.tolist() for seed in present)


def test_a_job_whose_server_is_killed_is_finished_by_the_next_unasked(library, place):
    with serving(place) as server:
        job = server.call("POST", "jobs", files={"file": ("sung.mp3", recording(1))}).json()
        wait_for(lambda: server.state(job) != "queued")
    with serving(place):
        wait_for(lambda: len(library))
    assert_holds(library, {"sung"}, set())


def _index_until_full(pipe, folder, database, music, limit_bytes):
    workers.analyse_batch, workers.BATCH_FILES = processes.analyse_here, 10
    with Library(folder, database) as library:
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit_bytes, limit_bytes))
        try:
            library.index(music)
        except HumdexError as error:
            pipe.send(error.code)


def test_a_full_disk_loses_nothing_and_the_next_run_finishes(library, database, music):
    """SQLite runs out of room in its log; with PostgreSQL it is the index that does."""
    library.add(midi(1000), "1000.mid")
    with Child(_index_until_full, library.folder, database, fill(music, *range(300)), 400_000) as child:
        assert child.receive() == "disk_full"
    assert_holds(library, {"1000"}, set())
    committed = len(library) - 1
    report = library.index(music)
    assert (report.unchanged, report.added) == (committed, 300 - committed)
    assert committed > 0
    assert best(library, 299).title == "299"
    assert library.check().ok
