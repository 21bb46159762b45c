"""Comparing SQL with itself and with FAISS. Nothing is repaired here."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, exists, func, select, text

from humdex.core.melody.sequence import STEP, fingerprint
from humdex.indexer import catalog, log
from humdex.indexer.database import Database
from humdex.indexer.generations import Generation, Generations, Unfit
from humdex.indexer.schema import library, lines, songs, uploads

REINDEX = "Run `humdex reindex`."
RESTORE = "Restore the database from a backup."


@dataclass(frozen=True)
class CheckReport:
    ok: bool
    songs: int
    lines: int
    revision: int
    problems: list[str]


def check(database: Database, generations: Generations) -> CheckReport:
    problems: list[str] = []
    try:
        generation = generations.open()  # before the snapshot, which must not be older than it
    except Unfit as reason:
        generation, unfit = None, f"{reason} {REINDEX}"
    with database.snapshot() as connection:
        latest = log.latest(connection)
        rows = log.added_lines(connection, 0, latest)
        problems += (f"{fault} {RESTORE}" for fault in _database_faults(connection, latest, rows))
        if generation:
            problems += (f"{fault} {REINDEX}" for fault in _index_faults(connection, generation, latest, rows))
        elif rows or generations.mark():  # a library with no songs needs no index
            problems.append(unfit)
        return CheckReport(not problems, catalog.count(connection), len(rows), latest.number, problems)


def _database_faults(connection: Connection, latest: log.Revision, rows: list[log.LineFields]) -> Iterator[str]:
    if connection.dialect.name == "sqlite" and (verdict := connection.scalar(text("PRAGMA quick_check(1)"))) != "ok":
        yield f"SQLite finds its file damaged: {verdict}."
    if connection.execute(select(library.c.revision, library.c.last_key)).one() != (latest.number, latest.last_key):
        yield "The revision log does not end at the current revision."
    tuneless = select(func.count()).select_from(songs).where(~exists().where(lines.c.song_key == songs.c.key))
    if count := connection.scalar(tuneless):
        yield f"Songs with no melody: {count}."
    if count := connection.scalar(select(func.count(lines.c.id)).where(lines.c.song_key.not_in(select(songs.c.key)))):
        yield f"Melodies with no song: {count}."
    lost = (songs.c.upload != "") & songs.c.upload.not_in(select(uploads.c.id))
    if count := connection.scalar(select(func.count()).where(lost)):
        yield f"Songs whose uploaded recording is missing: {count}."
    if count := sum(len(sequence) % STEP.itemsize > 0 or fingerprint(sequence) != kept for *_, kept, sequence in rows):
        yield f"Melodies that differ from their fingerprints: {count}."


def _index_faults(
    connection: Connection, generation: Generation, latest: log.Revision, rows: list[log.LineFields]
) -> Iterator[str]:
    """Lines added since the generation are replayed from SQL itself, so only the older ones can disagree."""
    segment = generation.segment
    kept = ~np.isin(segment.line_ids, log.removed_lines(connection, generation.built, latest))
    in_index = set(zip(segment.line_ids[kept].tolist(), segment.fingerprints[kept].tolist(), strict=True))
    in_sql = {(line_id, mark) for line_id, _, mark, _ in rows if line_id <= generation.revision.last_key}
    if missing := len(in_sql - in_index):
        yield f"Melodies that the search index lacks: {missing}."
    if extra := len(in_index - in_sql):
        yield f"Melodies in the search index that the database lacks: {extra}."
