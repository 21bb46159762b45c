"""FAISS generations: immutable segments on disk, each holding every line that SQL had at one revision.

`stamp.json` names the current one. It is replaced in one step, after the generation is whole, so a kill leaves the
previous generation in force. FAISS loads a damaged file without complaint, hence the checksums.
"""

import errno
import hashlib
import json
import secrets
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import xxhash
from filelock import FileLock

from humdex.core.matching.encoder import encoder_hash
from humdex.core.progress import Progress, unreported
from humdex.indexer import log
from humdex.indexer.database import Database, disk_full
from humdex.indexer.segment import LineRow, Segment

FORMAT = 1  # raise it when a segment's files change, so that libraries rebuild them
MAX_BACKLOG = 4000


class Unfit(Exception):
    """Says why there is no generation that can be used."""


@dataclass(frozen=True)
class Stamp:
    format: int
    library: str
    encoder: str
    revision: log.Revision
    folder: str
    checksums: dict[str, str]


@dataclass(frozen=True)
class Generation:
    revision: log.Revision
    segment: Segment

    @property
    def max_backlog(self) -> int:
        """How many changed lines are worth replaying, and searching exactly, to put off the next generation."""
        return min(300 + len(self.segment) // 200, MAX_BACKLOG)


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

    def lock(self) -> FileLock:
        """Held by whoever writes a generation."""
        return FileLock(self._root.with_suffix(".lock"))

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
        with self.lock():
            try:
                generation = self.open()
                if self.backlog(generation) <= generation.max_backlog:
                    return generation
            except Unfit:
                pass
            return self._build(progress)

    def backlog(self, generation: Generation) -> int:
        with self._database.reading() as connection:
            return log.backlog(connection, generation.revision)

    def rebuild(self, progress: Progress = unreported) -> Generation:
        with self.lock():
            return self._build(progress)

    def _open(self) -> Generation:
        try:
            fields = json.loads(self._stamp.read_bytes())
            stamp = Stamp(**fields | {"revision": log.Revision(*fields["revision"])})
            self._check_fit(stamp)
            folder = self._root / stamp.folder
            if _checksums(folder) != stamp.checksums:
                raise Unfit("The search index is damaged.")
            return Generation(stamp.revision, Segment.open(folder))
        except FileNotFoundError as error:
            raise Unfit("The search index is missing.") from error
        except (OSError, ValueError, TypeError, KeyError, RuntimeError) as error:
            raise Unfit("The search index is damaged.") from error

    def _check_fit(self, stamp: Stamp) -> None:
        if (stamp.format, stamp.encoder) != (FORMAT, encoder_hash()):
            raise Unfit("The search index was made by another version of humdex, or with another encoder.")
        with self._database.reading() as connection:
            if stamp.library != log.library_uuid(connection):
                raise Unfit("The search index belongs to another database.")
            if not log.happened(connection, stamp.revision):
                raise Unfit("The search index holds changes that the database does not.")

    def _build(self, progress: Progress) -> Generation:
        with self._database.reading() as connection:
            library, revision = log.library_uuid(connection), log.latest(connection)
            rows = [LineRow(*row) for row in log.added_lines(connection, 0, revision)]
        segment = Segment.build(rows, progress)
        folder = self._root / f"{revision.number}-{secrets.token_hex(4)}"
        try:
            folder.mkdir(parents=True)
            segment.write(folder)
            stamp = Stamp(FORMAT, library, encoder_hash(), revision, folder.name, _checksums(folder))
            draft = self._stamp.with_suffix(".new")
            draft.write_text(json.dumps(asdict(stamp), indent=2))
            draft.replace(self._stamp)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            # NumPy reports a short write with no number.
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, None):
                raise disk_full() from error
            raise
        # A process that has an older generation mapped keeps it until it lets go.
        for other in self._root.glob(f"[0-9]*-{'[0-9a-f]' * 8}"):
            if other != folder:
                shutil.rmtree(other, ignore_errors=True)
        return Generation(revision, Segment.open(folder))


def _checksums(folder: Path) -> dict[str, str]:
    checksums = {}
    for path in folder.iterdir():
        with path.open("rb") as file:
            checksums[path.name] = hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()
    return checksums
