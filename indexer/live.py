"""What one process searches: a generation, with the revision log replayed on top of it."""

import logging
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from humdex.core.arrays import Ints
from humdex.core.errors import HumdexError
from humdex.indexer import log
from humdex.indexer.database import Database
from humdex.indexer.generations import Generation, Generations, Unfit
from humdex.indexer.sandbox import Sandbox
from humdex.indexer.segment import LineRow, Segment

# Past this backlog only uploads are replayed, so that a bulk run elsewhere cannot exhaust a server's memory.
MAX_BACKLOG = 10
COMPACTION_TIMEOUT_S = 24 * 3600
COMPACTION_RETRY_S = 60

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class View:
    """The library's lines at one revision. It never changes, so any number of threads can search it."""

    generation: Generation
    revision: log.Revision
    live: Segment
    deleted: Ints
    backlog: float = 0

    @classmethod
    def of(cls, generation: Generation) -> View:
        return cls(generation, generation.revision, Segment.live(), generation.removed)

    @property
    def segments(self) -> tuple[Segment, Segment]:
        return self.generation.segment, self.live

    def replayed(self, database: Database) -> View:
        with database.snapshot() as connection:
            latest, backlog = log.latest(connection), self.generation.backlog(connection)
            swamped = backlog > MAX_BACKLOG
            base = View.of(self.generation) if self.backlog > MAX_BACKLOG and not swamped else self
            added = log.added_lines(connection, base.revision.last_key, latest, uploads_only=swamped)
            deleted = np.union1d(base.deleted, log.removed_lines(connection, base.revision, latest))
        live = base.live.extended([LineRow(*row) for row in added]) if added else base.live
        return View(self.generation, latest, live, deleted, backlog)


class LiveIndex:
    """Keeps a `View` up to date with what any process writes."""

    def __init__(self, folder: Path, database: Database) -> None:
        self._folder, self._database = folder, database
        self._generations = Generations(folder, database)
        self._view: View | None = None
        self._mark: object = None
        self._updating = threading.Lock()
        self._closed = threading.Event()
        self._sandbox = Sandbox()
        self._compaction: threading.Thread | None = None

    def view(self) -> View:
        with self._database.reading() as connection:
            latest = log.latest(connection)
        with self._updating:
            if self._view is None:  # a process that searches only once would not see a compaction through
                self._view = self._first_view()
                return self._view
            if self._view.revision != latest or self._mark != self._generations.mark():
                self._view = self._next_view(self._view)
            if self._view.backlog > 1 and not (self._compaction and self._compaction.is_alive()):
                self._compaction = threading.Thread(target=self._compact, name="compaction", daemon=True)
                self._compaction.start()
            return self._view

    def close(self) -> None:
        self._closed.set()
        self._sandbox.close()

    def _first_view(self) -> View:
        self._mark = self._generations.mark()
        try:
            view = View.of(self._generations.open()).replayed(self._database)
            if view.backlog <= MAX_BACKLOG:
                return view
            logger.warning("The search index is far behind the database. Rebuilding it.")
        except Unfit as reason:
            logger.warning("%s Rebuilding it from the database.", reason)
        return View.of(self._generations.refreshed()).replayed(self._database)

    def _next_view(self, view: View) -> View:
        with self._database.reading() as connection:
            restored = not log.happened(connection, view.revision)
        if restored:
            return self._first_view()
        if self._mark != (mark := self._generations.mark()):
            try:
                view = View.of(self._generations.open())
            except Unfit as reason:
                logger.warning("%s The copy in memory stays in use.", reason)
            self._mark = mark
        return view.replayed(self._database)

    def _compact(self) -> None:
        """In another process, which keeps this one's memory flat and its searches quick."""
        job = (self._folder, self._database.address)
        mark = self._mark
        (outcome,) = self._sandbox.run(compact, [job], COMPACTION_TIMEOUT_S)
        self._sandbox.rest()
        if isinstance(outcome, HumdexError) and not self._closed.is_set():
            logger.warning("The search index could not be compacted: %s", outcome)
        if self._generations.mark() == mark:
            self._closed.wait(COMPACTION_RETRY_S)


def compact(folder: Path, address: str) -> None:
    Generations(folder, Database(folder, address)).refreshed()
