"""A child process for work that may hang or crash, so that one job fails and the others carry on.

`multiprocessing` will not do: forking hangs OpenMP, spawning runs the user's script again, and a Dask worker, being
a daemon, may do neither. Jobs and outcomes travel as pickles on the child's standard input and output.
"""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Any

from humdex.core.errors import HumdexError

WATCHDOG_SLACK_S = 0.5
YIELDING = "--yielding"
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Sandbox:
    """One thread runs jobs in it; any thread may close it."""

    def __init__(self, yielding: bool = False) -> None:
        """A `yielding` child takes only the processor time that others leave."""
        self._yielding = yielding
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._changing = threading.Lock()

    def run[Outcome](
        self, function: Callable[..., Outcome], jobs: Sequence[tuple[Any, ...]], timeout_s: float
    ) -> list[Outcome | HumdexError]:
        """`function(*job)` for each job, or the error that it raised, or `timeout` or `crashed`."""
        outcomes: list[Outcome | HumdexError] = []
        suspect = None
        while len(outcomes) < len(jobs):
            child, heard_at = self._started(), monotonic()
            if child is None:
                return outcomes + [HumdexError("cancelled", "The work was stopped.")] * (len(jobs) - len(outcomes))
            assert child.stdin and child.stdout
            try:
                pickle.dump((function, jobs[len(outcomes) :], timeout_s), child.stdin)
                child.stdin.flush()
                while len(outcomes) < len(jobs):
                    outcomes.append(pickle.load(child.stdout))
                    heard_at = monotonic()
            except EOFError, OSError, ValueError, pickle.UnpicklingError:
                self.rest()
                if monotonic() - heard_at >= timeout_s:
                    outcomes.append(HumdexError("timeout", f"Reading the file took over {timeout_s:g} s."))
                elif suspect == len(outcomes):
                    outcomes.append(HumdexError("crashed", "The file crashed the process that read it, twice."))
                else:  # the child may have been killed from outside: its job gets a second chance
                    suspect = len(outcomes)
        return outcomes

    def rest(self) -> None:
        """End the child. The next job starts another."""
        with self._changing:
            child, self._child = self._child, None
        if child:
            child.kill()
            with suppress(OSError), child:  # closes its pipes and waits
                pass

    def close(self) -> None:
        self._closed = True
        self.rest()

    def _started(self) -> subprocess.Popen[bytes] | None:
        with self._changing:
            if self._child is None and not self._closed:
                environment = {**os.environ, **ONE_THREAD, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
                command = [sys.executable, "-P", "-m", __name__, *[YIELDING] * self._yielding]
                self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
            return self._child


def _serve() -> None:
    """The child's side. It ends when its parent does, since its input closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if YIELDING in sys.argv and sys.platform != "win32":
        os.nice(10)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not pass for an answer
    nowhere = os.open(os.devnull, os.O_WRONLY)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            function, jobs, timeout_s = pickle.load(sys.stdin.buffer)
            armed_at = -inf
            for job in jobs:
                # This watchdog is a C thread, so it fires even while a stuck extension holds the GIL.
                # Restarting it costs more than reading a small file, so quick jobs share one.
                if monotonic() - armed_at > WATCHDOG_SLACK_S:
                    faulthandler.dump_traceback_later(timeout_s + WATCHDOG_SLACK_S, exit=True, file=nowhere)
                    armed_at = monotonic()
                pickle.dump(_attempt(function, job), answers)
                answers.flush()
            faulthandler.cancel_dump_traceback_later()
    os._exit(0)


def _attempt[Outcome](function: Callable[..., Outcome], job: tuple[Any, ...]) -> Outcome | HumdexError:
    try:
        return function(*job)
    except HumdexError as error:
        return error
    except Exception as error:
        return HumdexError("crashed", f"The work failed unexpectedly: {type(error).__name__}: {error}")


if __name__ == "__main__":
    _serve()
