"""Work that a process does on the side, without slowing its searches."""

import logging
import threading
from collections.abc import Callable

from humdex.core.errors import HumdexError
from humdex.indexer.sandbox import Sandbox

IDLE_S = 300  # a child that has had nothing to do for so long gives its memory back

logger = logging.getLogger(__name__)


class Background:
    """One thread, which hands `work` a child process that runs at a low priority."""

    def __init__(self, name: str, work: Callable[[Sandbox], object], retry_s: float) -> None:
        self._work, self._retry_s = work, retry_s
        self.fault: Exception | None = None  # the latest that `work` raised
        self._sandbox = Sandbox(yielding=True)
        self._wanted, self._closed = threading.Event(), threading.Event()
        self._unstarted = threading.Semaphore()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def wake(self) -> None:
        """`work` will begin once more after this call."""
        self._wanted.set()
        if self._unstarted.acquire(blocking=False):
            self._thread.start()

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def close(self) -> None:
        self._closed.set()
        self._wanted.set()
        self._sandbox.close()

    def _run(self) -> None:
        while True:
            if not self._wanted.wait(IDLE_S):
                self._sandbox.rest()
                self._wanted.wait()
            self._wanted.clear()
            if self.closed:
                return
            try:
                self._work(self._sandbox)
            except Exception as error:  # the thread must outlive it, or nothing would be done again
                self.fault = error
                if not self.closed:
                    unexpected = not isinstance(error, HumdexError)
                    logger.warning("%s failed: %s", self._thread.name, error, exc_info=unexpected)
                self._closed.wait(self._retry_s)
