"""FAISS generations: immutable segments on disk, each holding every line that SQL had at one revision.

A generation is the one before it with the new lines added, for as long as its index has room; else it is built whole.

`stamp.json` names the current one. It is replaced in one step, after the generation is whole, so a kill leaves the
previous generation in force. FAISS loads a damaged file without complaint, hence the checksums.
"""

import hashlib
import json
import secrets
import shutil
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import xxhash
from sqlalchemy import Connection

from humdex.core.arrays import Ints
from humdex.core.matching.encoder import encoder_hash
from humdex.core.matching.windows import DENSE
from humdex.core.melody.sequence import STEP
from humdex.core.progress import Progress, unreported
from humdex.indexer import log
from humdex.indexer.database import Database, file_lock
from humdex.indexer.faults import writing_files
from humdex.indexer.segment import LineRow, Segment

FORMAT = 2  # raise it when a segment's files change, so that libraries rebuild them
MAX_LIVE_WINDOWS = 30_000  # these are searched exactly, so each one slows every search
WINDOWS_PER_NOTE = sum(1 / stride for _, stride in DENSE)


class Unfit(Exception):
    """Says why there is no generation that can be used."""


@dataclass(frozen=True)
class Stamp:
    format: int
    library: str
    encoder: str
    revision: log.Revision
    built: log.Revision
    folder: str
    checksums: dict[str, str]


@dataclass(frozen=True)
class Generation:
    revision: log.Revision
    built: log.Revision  # when it was last built whole: it still holds the lines removed since
    removed: Ints  # those lines, up to its revision
    segment: Segment

    def backlog(self, connection: Connection) -> float:
        """How much the database has changed since. Past 1, a new generation is due."""
        windows = log.notes_added(connection, self.revision) * WINDOWS_PER_NOTE
        return max(windows / MAX_LIVE_WINDOWS, self.waste(connection))

    def waste(self, connection: Connection) -> float:
        """How much of it has been removed. Past 1, it is built whole again."""
        removed = len(self.removed) + len(log.removed_lines(connection, self.revision, log.latest(connection)))
        return removed / (100 + len(self.segment) / 10)


class Generations:
    def __init__(self, library_folder: Path, database: Database) -> None:
        self._root = library_folder / "index"
        self._stamp = self._root / "stamp.json"
        self._database = database

    def mark(self) -> tuple[int, int] | None:
        """Changes whenever another generation takes over, and costs next to nothing."""
        try:
            status = self._stamp.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def open(self) -> Generation:
        """Raises `Unfit`."""
        mark = self.mark()
        try:
            return self._open()
        except Unfit:
            if self.mark() == mark:
                raise
        return self.open()  # it was replaced while we read it

    def refreshed(self, progress: Progress = unreported) -> Generation:
        """The current generation; or a new one, when that is unfit or the log has run too far ahead of it."""
        with self._lock(progress):
            with suppress(Unfit), self._database.reading() as connection:
                generation = self.open()
                if generation.backlog(connection) <= 1:
                    return generation
                grown = generation.waste(connection) <= 1 and self._grow(generation, progress)
                del generation  # its memory is needed for the next
                if grown:
                    return self.open()
            self._build(progress)
            return self.open()

    def rebuild(self, progress: Progress = unreported) -> None:
        with self._lock(progress):
            self._build(progress)

    def _lock(self, progress: Progress) -> AbstractContextManager[None]:
        return file_lock(self._root.with_suffix(".lock"), lambda: progress("Waiting for another index build", 0, None))

    def _open(self) -> Generation:
        try:
            fields = json.loads(self._stamp.read_bytes())
            if (fields["format"], fields["encoder"]) != (FORMAT, encoder_hash()):
                raise Unfit("The search index was made by another version of humdex, or with another encoder.")
            stamp = Stamp(**fields | {name: log.Revision(*fields[name]) for name in ("revision", "built")})
            with self._database.reading() as connection:
                _check_fit(stamp, connection)
                removed = log.removed_lines(connection, stamp.built, stamp.revision)
            folder = self._root / stamp.folder
            if _checksums(folder) != stamp.checksums:
                raise Unfit("The search index is damaged.")
            return Generation(stamp.revision, stamp.built, removed, Segment.open(folder))
        except FileNotFoundError as error:
            raise Unfit("The search index is missing.") from error
        except (OSError, ValueError, TypeError, KeyError, RuntimeError) as error:
            raise Unfit("The search index is damaged.") from error

    def _grow(self, generation: Generation, progress: Progress) -> bool:
        """Publish it with the newer lines added, if it has room for them. That spends it."""
        library, revision, rows = self._lines_after(generation.revision.last_key)
        added_notes = sum(len(row.sequence) for row in rows) // STEP.itemsize
        if room := generation.segment.has_room(added_notes, generation.built.last_key):
            self._publish(generation.segment.extended(rows, progress, spend=True), library, revision, generation.built)
        return room

    def _build(self, progress: Progress) -> None:
        library, revision, rows = self._lines_after(0)
        self._publish(Segment.build(rows, progress), library, revision, revision)

    def _lines_after(self, key: int) -> tuple[str, log.Revision, list[LineRow]]:
        with self._database.snapshot() as connection:
            library, revision = log.library_uuid(connection), log.latest(connection)
            return library, revision, [LineRow(*row) for row in log.added_lines(connection, key, revision)]

    def _publish(self, segment: Segment, library: str, revision: log.Revision, built: log.Revision) -> None:
        folder = self._root / f"{revision.number}-{secrets.token_hex(4)}"
        with writing_files(), ExitStack() as undo:
            undo.callback(shutil.rmtree, folder, ignore_errors=True)
            folder.mkdir(parents=True)
            segment.write(folder)
            stamp = Stamp(FORMAT, library, encoder_hash(), revision, built, folder.name, _checksums(folder))
            draft = self._stamp.with_suffix(".new")
            draft.write_text(json.dumps(asdict(stamp), indent=2))
            undo.pop_all()
            draft.replace(self._stamp)
        # A process that has an older generation open keeps it until it lets go.
        for other in self._root.glob(f"[0-9]*-{'[0-9a-f]' * 8}"):
            if other != folder:
                shutil.rmtree(other, ignore_errors=True)


def _check_fit(stamp: Stamp, connection: Connection) -> None:
    if stamp.library != log.library_uuid(connection):
        raise Unfit("The search index belongs to another database.")
    if not log.happened(connection, stamp.revision):
        raise Unfit("The search index holds changes that the database does not.")


def _checksums(folder: Path) -> dict[str, str]:
    checksums = {}
    for path in folder.iterdir():
        with path.open("rb") as file:
            checksums[path.name] = hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()
    return checksums
