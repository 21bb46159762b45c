"""Writing a batch of files and their songs, in one transaction."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from humdex.core.errors import HumdexError
from humdex.indexer import details, store
from humdex.indexer.database import chunks
from humdex.indexer.details import Details
from humdex.indexer.ingest.ledger import File, Origin
from humdex.indexer.ingest.report import IndexReport
from humdex.indexer.ingest.survey import Entry
from humdex.indexer.log import Change
from humdex.indexer.music import Music
from humdex.indexer.schema import files, origins


class SongUpdate(NamedTuple):
    origin: Origin
    former_id: str  # differs from the origin's when a CSV renames the song
    layers: dict[str, Details]
    music: Music | None  # None keeps the song's


class FileUpdate(NamedTuple):
    file: File
    songs: list[SongUpdate]


def commit_files(change: Change, updates: Sequence[FileUpdate], restore: bool, report: IndexReport) -> None:
    connection = change.connection
    keyed = [file if file.key else file._replace(key=change.new_key()) for file, _ in updates]
    store.insert_all(
        connection, files, [new._asdict() for new, old in zip(keyed, updates, strict=True) if not old.file.key]
    )
    store.update_all(connection, files, [file._asdict() for file, _ in updates if file.key])

    former_ids = [song.former_id for update in updates for song in update.songs]
    stored = store.stored(connection, former_ids)
    removed = _removed(connection, former_ids)
    drafts, rows = [], []
    for file, update in zip(keyed, updates, strict=True):
        for origin, former_id, layers, music in update.songs:
            kept_out = former_id in removed and not (restore and music)
            rows.append(origin._asdict() | {"file_key": file.key, "removed": kept_out})
            if kept_out:
                report.keep_out()
            else:
                drafts.append(store.Draft(origin.song_id, layers, music, stored.get(former_id)))
    _save(change, drafts, report)
    store.delete_where(connection, origins, "song_id", former_ids)
    store.insert_all(connection, origins, rows)


def commit_fileless(change: Change, entries: Sequence[Entry], report: IndexReport) -> None:
    """Rows with an id and no file, as an export gives for uploaded songs."""
    stored = store.stored(change.connection, [entry.id for entry in entries])
    drafts = []
    for entry in entries:
        if entry.id in stored:
            drafts.append(store.Draft(entry.id, {"listing": entry.details}, replaces=stored[entry.id]))
        else:
            error = HumdexError("bad_row", f"It names no file, and no song has the id {entry.id!r}.")
            report.fail(os.fsdecode(entry.listing), error, entry.row)
    _save(change, drafts, report)


def _save(change: Change, drafts: list[store.Draft], report: IndexReport) -> None:
    store.save(change, drafts)
    for draft in drafts:
        if not (old := draft.replaces):
            report.added += 1
        elif draft.music or (old.id, details.merged(old.layers)) != (draft.id, details.merged(draft.all_layers())):
            report.updated += 1
        else:
            report.unchanged += 1


def _removed(connection: Connection, ids: list[str]) -> set[str]:
    """Asked afresh, since a song can be removed by hand while its file is being analysed."""
    query = select(origins.c.song_id).where(origins.c.removed)
    return {each for some in chunks(ids) for each in connection.scalars(query.where(origins.c.song_id.in_(some)))}
