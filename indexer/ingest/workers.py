"""Analysis in other processes: on this machine, or on Dask workers. Both get files in batches."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from humdex.core.errors import HumdexError
from humdex.indexer.analysis import Analysis, analyse
from humdex.indexer.sandbox import Sandbox

BATCH_FILES = 500
BATCH_BYTES = 2**19
QUEUED_BATCHES_PER_WORKER = 3
MAX_QUEUED_BYTES = 2**29
MAX_DEFAULT_WORKERS = 8  # more would wait on the one process that writes SQL
SCHEDULER_TIMEOUT_S = 10
DASK_WORKER_TIMEOUT_S = 60
DASK_POLL_S = 2

Job = tuple[bytes | Path, str]  # a file's content or, for a long recording, its path; and its name
Outcomes = list[Analysis | HumdexError]

_thread = threading.local()


def analyse_batch(jobs: list[Job], timeout_s: float) -> Outcomes:
    """Each thread keeps a sandbox of its own, on a Dask worker too."""
    if not hasattr(_thread, "sandbox"):
        _thread.sandbox = Sandbox()
    return _thread.sandbox.run(analyse, jobs, timeout_s)


class Pool(Protocol):
    size: int
    shares_disk: bool

    def submit(self, jobs: list[Job], timeout_s: float) -> Callable[[], Outcomes]:
        """Start a batch, and give the function that waits for it."""

    def close(self) -> None: ...


class LocalPool:
    shares_disk = True

    def __init__(self, size: int | None) -> None:
        self.size = size or min(os.cpu_count() or 1, MAX_DEFAULT_WORKERS)
        self._sandboxes = [Sandbox() for _ in range(self.size)]
        unused = self._sandboxes.copy()
        self._threads = ThreadPoolExecutor(self.size, initializer=lambda: setattr(_thread, "sandbox", unused.pop()))

    def submit(self, jobs: list[Job], timeout_s: float) -> Callable[[], Outcomes]:
        return self._threads.submit(analyse_batch, jobs, timeout_s).result

    def close(self) -> None:
        for sandbox in self._sandboxes:
            sandbox.close()
        self._threads.shutdown(cancel_futures=True)


class DaskPool:
    """The scheduler hands a dead worker's batches to the others."""

    shares_disk = False

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise HumdexError("missing_extra", "--scheduler needs humdex's `dask` extra installed.") from error
        with ExitStack() as undo:
            try:
                self._client = undo.enter_context(Client(address, timeout=SCHEDULER_TIMEOUT_S, set_as_default=False))
                self._client.wait_for_workers(1, DASK_WORKER_TIMEOUT_S)
            except (OSError, ValueError) as error:
                raise _cluster_failed(error) from error
            self.size = sum(self._client.nthreads().values())
            self._open = undo.pop_all()

    def submit(self, jobs: list[Job], timeout_s: float) -> Callable[[], Outcomes]:
        future = _on_cluster(lambda: self._client.submit(partial(analyse_batch, jobs, timeout_s), pure=False))

        def outcomes() -> Outcomes:
            while True:
                with suppress(TimeoutError):
                    return future.result(DASK_POLL_S)
                self._client.wait_for_workers(1, DASK_WORKER_TIMEOUT_S)  # Dask itself would wait for ever

        return lambda: _on_cluster(outcomes)

    def close(self) -> None:
        self._open.close()


def analysed[Tag](
    pool: Pool, work: Iterable[tuple[Tag, Job]], timeout_s: float
) -> Iterator[list[tuple[Tag, Analysis | HumdexError]]]:
    """Outcomes in the order of the work, which is drawn on only as fast as the pool gets through it."""
    queue: deque[tuple[list[Tag], Callable[[], Outcomes], int]] = deque()

    def oldest() -> list[tuple[Tag, Analysis | HumdexError]]:
        tags, outcomes, _ = queue.popleft()
        return list(zip(tags, outcomes(), strict=True))

    for tags, jobs, size_bytes in _batches(work):
        queue.append((tags, pool.submit(jobs, timeout_s), size_bytes))
        while len(queue) > QUEUED_BATCHES_PER_WORKER * pool.size or sum(each[2] for each in queue) > MAX_QUEUED_BYTES:
            yield oldest()
    while queue:
        yield oldest()


def _batches[Tag](work: Iterable[tuple[Tag, Job]]) -> Iterator[tuple[list[Tag], list[Job], int]]:
    tags, jobs, size_bytes = [], [], 0
    for tag, job in work:
        tags.append(tag)
        jobs.append(job)
        size_bytes += len(job[0]) if isinstance(job[0], bytes) else BATCH_BYTES
        if len(jobs) == BATCH_FILES or size_bytes >= BATCH_BYTES:
            yield tags, jobs, size_bytes
            tags, jobs, size_bytes = [], [], 0
    if jobs:
        yield tags, jobs, size_bytes


def _on_cluster[Tag](call: Callable[[], Tag]) -> Tag:
    try:
        return call()
    except Exception as error:  # Dask's errors share no base class, and a file's own come back as outcomes
        raise _cluster_failed(error) from error


def _cluster_failed(error: Exception) -> HumdexError:
    return HumdexError(
        "scheduler_unavailable", f"The Dask cluster cannot be used: {str(error) or type(error).__name__}"
    )
