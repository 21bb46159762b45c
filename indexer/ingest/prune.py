"""Removing the songs that the given paths no longer hold. In any doubt, a song stays."""

from collections.abc import Container

from sqlalchemy import delete, exists, select

from humdex.indexer import store
from humdex.indexer.database import chunks
from humdex.indexer.ingest.ledger import Ledger, Origin, is_gone
from humdex.indexer.ingest.survey import Survey
from humdex.indexer.log import Change
from humdex.indexer.results import SongName
from humdex.indexer.schema import files, origins, songs


def leftovers(survey: Survey, ledger: Ledger, seen: Container[str], read: dict[int | None, bool]) -> list[Origin]:
    """`seen` holds the songs that the run met. `read` says of each file read without fault whether it was whole."""
    folders = tuple(survey.folders)
    found = []
    for file in ledger.files.values():
        unseen = [o for o in ledger.origins_in(file) if o.song_id not in seen and o.song_id not in survey.row_of_id]
        gone = bool(unseen) and file.key not in read and is_gone(file.path)
        if read.get(file.key) or (gone and file.path.startswith(folders) and file.path not in survey.sources):
            found += unseen
        elif file.key in read or file.path not in survey.sources:
            found += (origin for origin in unseen if origin.listing in survey.sound_listings)
    return found


def prune(change: Change, left: list[Origin]) -> list[SongName]:
    connection = change.connection
    names = []
    for some in chunks([origin.song_id for origin in left]):
        theirs = select(origins.c.song_id).where(origins.c.song_id.in_(some), ~origins.c.removed)
        query = select(songs.c.key, songs.c.id, songs.c.title, songs.c.artist).where(songs.c.id.in_(theirs))
        rows = connection.execute(query.order_by(songs.c.key)).all()
        names += [SongName(*row[1:]) for row in rows]
        store.remove(change, [row.key for row in rows])
        store.delete_where(connection, origins, "song_id", some)
    connection.execute(delete(files).where(~exists().where(origins.c.file_key == files.c.key)))
    return names
