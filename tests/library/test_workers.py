"""Analysis in real processes, here and on Dask."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client

from humdex import HumdexError, Library
from humdex.indexer.ingest import workers
from tests.library import hazards
from tests.library.processes import PATIENCE_S
from tests.library.tunes import best, counts, fill, ids, midi, write


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library", create=True) as library:
        yield library


def test_a_file_that_crashes_its_worker_fails_alone(library, music, monkeypatch):
    monkeypatch.setattr(workers, "analyse", hazards.analyse_or_not)
    for name in ("a.mid", "crash.mid", "m.mid", "raise.mid", "z.mid"):
        write(music / name, midi(1))
    report = library.index(music, workers=2)
    assert [(Path(each.file).stem, each.error["code"]) for each in report.failed] == [
        ("crash", "crashed"),
        ("raise", "crashed"),
    ]
    assert set(ids(library)) == {"a", "m", "z"}


def test_a_file_that_hangs_its_worker_fails_alone(library, music, monkeypatch):
    monkeypatch.setattr(workers, "analyse", hazards.analyse_or_not)
    for name in ("hang.mid", "z.mid"):
        write(music / name, midi(1))
    report = library.index(music, file_timeout_s=5)
    assert [(Path(each.file).stem, each.error["code"]) for each in report.failed] == [("hang", "timeout")]
    assert set(ids(library)) == {"z"}


@pytest.fixture
def dask(tmp_path):
    """A scheduler's address, and its two worker processes."""
    contact = tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", contact]
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *shared]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        crew = [start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path) for _ in range(2)]
        with Client(scheduler_file=str(contact), timeout=PATIENCE_S, set_as_default=False) as client:
            client.wait_for_workers(2, PATIENCE_S)
        yield json.loads(contact.read_text())["address"], crew


def test_dask_workers_need_no_disk_and_may_die(library, music, dask, monkeypatch):
    address, crew = dask
    submit = workers.DaskPool.submit

    def submit_and_delete(pool, jobs, timeout_s):
        for _, name in jobs:
            (music / name).unlink()
        return submit(pool, jobs, timeout_s)

    def kill(which):
        return lambda stage, *_: stage == "Reading files" and crew[which].kill()

    monkeypatch.setattr(workers.DaskPool, "submit", submit_and_delete)
    monkeypatch.setattr(workers, "BATCH_FILES", 3)
    write(music / "bad.mid", b"MThd")
    report = library.index(fill(music, *range(60)), scheduler=address, progress=kill(0))
    assert counts(report) == {"added": 60, "failed": 1}
    assert best(library, 59).title == "59"

    monkeypatch.setattr(workers, "DASK_WORKER_TIMEOUT_S", 1)
    with pytest.raises(HumdexError) as failure:
        library.index(fill(music, *range(100, 160)), scheduler=address, progress=kill(1))
    assert failure.value.code == "scheduler_unavailable"
    assert len(library) > 60
    assert library.check().ok


def test_a_scheduler_address_that_makes_no_sense_is_named(library, music):
    with pytest.raises(HumdexError) as failure:
        library.index(music, scheduler="nonsense://")
    assert failure.value.code == "scheduler_unavailable"
