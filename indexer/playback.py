"""Excerpts of the recordings that songs came from."""

import os
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, select

from humdex.core.audio.excerpt import excerpt
from humdex.core.errors import HumdexError
from humdex.indexer.catalog import one_song
from humdex.indexer.database import Database
from humdex.indexer.schema import files, origins, songs, uploads


def song_excerpt(database: Database, song_id: str, start_s: float, end_s: float) -> bytes:
    with database.snapshot() as connection:
        recorded, upload = one_song(connection, song_id, songs.c.recorded, songs.c.upload)
        if not recorded:
            raise HumdexError("no_recording", "The song came from a score, so it has no recording.")
        kept = select(uploads.c.data).where(uploads.c.id == upload)
        source = connection.scalar(kept) if upload else _indexed_file(connection, song_id)
    try:
        with suppress(OSError):
            if source:
                return excerpt(source, start_s, end_s)
    except HumdexError as error:
        if error.code == "invalid":
            raise
    raise HumdexError("no_recording", "The song's recording has been moved, changed or deleted since it was indexed.")


def _indexed_file(connection: Connection, song_id: str) -> Path | None:
    """Judged by its size, as its times change when a backup or a copy merely touches it."""
    query = select(files.c.path, files.c.size_bytes).join(origins).where(origins.c.song_id == song_id)
    with suppress(OSError):
        for name, size_bytes in connection.execute(query).all():
            if (path := Path(os.fsdecode(name))).stat().st_size == size_bytes:
                return path
    return None
