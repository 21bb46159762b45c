"""The revision log, by which every process learns what the others wrote."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, exists, func, insert, select, update

from humdex.core.arrays import Ints
from humdex.core.melody.sequence import STEP
from humdex.indexer.database import Database
from humdex.indexer.schema import changes, library, lines, origins, songs

LINE_ID = np.dtype("<i8")
MAX_COUNTED_LINES = 20_000
LineFields = tuple[int, int, int, bytes]  # those of `segment.LineRow`


class Revision(NamedTuple):
    number: int
    nonce: int
    last_key: int


LINES = select(lines.c.id, lines.c.song_key, lines.c.fingerprint, lines.c.sequence).order_by(lines.c.id)
_REVISIONS = select(changes.c.revision, changes.c.nonce, changes.c.last_key)
_LATEST = _REVISIONS.order_by(changes.c.revision.desc()).limit(1)


@dataclass
class Change:
    """A write in progress. No other can begin until it ends."""

    connection: Connection
    last_key: int
    removed_lines: list[int] = field(default_factory=list)
    dropped_uploads: bool = False

    def new_key(self) -> int:
        self.last_key += 1
        return self.last_key


@contextmanager
def changing(database: Database, dry_run: bool = False) -> Iterator[Change]:
    """One transaction, which is one revision."""
    with database.writing() as connection:
        bump = update(library).values(revision=library.c.revision + 1)
        revision, last_key = connection.execute(bump.returning(library.c.revision, library.c.last_key)).one()
        change = Change(connection, last_key)
        yield change
        if dry_run:
            connection.rollback()
            return
        connection.execute(update(library), {"last_key": change.last_key})
        removed = np.array(change.removed_lines, LINE_ID).tobytes()
        connection.execute(
            insert(changes),
            {
                "revision": revision,
                "nonce": secrets.randbits(63),
                "last_key": change.last_key,
                "removed_lines": removed,
            },
        )
    if change.dropped_uploads:
        database.shrink()


def library_uuid(connection: Connection) -> str:
    return connection.execute(select(library.c.uuid)).scalar_one()


def latest(connection: Connection) -> Revision:
    return Revision(*connection.execute(_LATEST).one())


def happened(connection: Connection, revision: Revision) -> bool:
    """False for a revision that restoring a backup has undone."""
    return connection.execute(_REVISIONS.where(changes.c.revision == revision.number)).first() == tuple(revision)


def removed_lines(connection: Connection, after: Revision, until: Revision) -> Ints:
    query = select(changes.c.removed_lines).where(changes.c.revision.between(after.number + 1, until.number))
    return np.frombuffer(b"".join(connection.scalars(query)), LINE_ID)


def added_lines(
    connection: Connection, after_key: int, until: Revision, uploads_only: bool = False
) -> list[LineFields]:
    """A line removed since is left out; its removal, once replayed, does nothing."""
    query = LINES.where(lines.c.id.between(after_key + 1, until.last_key))
    if uploads_only:
        query = query.join(songs).where(~exists().where(origins.c.song_id == songs.c.id, ~origins.c.removed))
    return [tuple(row) for row in connection.execute(query)]


def notes_added(connection: Connection, after: Revision) -> int:
    """Counted in the first `MAX_COUNTED_LINES` lines only."""
    sizes = select(func.length(lines.c.sequence).label("size_bytes")).where(lines.c.id > after.last_key)
    total_bytes = connection.scalar(select(func.sum(sizes.limit(MAX_COUNTED_LINES).subquery().c.size_bytes)))
    return (total_bytes or 0) // STEP.itemsize
