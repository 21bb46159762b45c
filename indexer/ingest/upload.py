"""Adding one file that is given as bytes. It has no path, so `index` and `--prune` never touch its songs."""

from collections.abc import Sequence

from sqlalchemy import Connection, insert

from humdex.core.errors import HumdexError
from humdex.indexer import analysis, catalog, details, store
from humdex.indexer.analysis import Analysis
from humdex.indexer.database import Database
from humdex.indexer.details import Details
from humdex.indexer.ingest.recognition import id_in_book, shared_by_book
from humdex.indexer.log import Change, changing
from humdex.indexer.results import Song
from humdex.indexer.schema import uploads


def upload(database: Database, data: bytes, name: str, song_id: str, given: Details) -> list[Song]:
    if song_id:
        details.checked_id(song_id)
    found, upload_id = analysis.analyse(data, name), details.new_id()
    with changing(database) as change:
        ids = add(change, found, name, song_id, given, upload_id)
        if found.music[0].recorded:
            change.connection.execute(insert(uploads), {"id": upload_id, "data": data})
        return catalog.some(change.connection, ids)


def add(change: Change, found: Analysis, name: str, song_id: str, given: Details, upload_id: str) -> list[str]:
    """The new songs' ids. A recording's song holds on to the upload. Whatever is refused, nothing is written."""
    contents, music = found
    if contents.faults:
        _, code, message = contents.faults[0]
        raise HumdexError(code, f"{message} Nothing was added.")
    listed = shared_by_book(given) if contents.is_book else given
    drafts = []
    for place, (heading, tune) in enumerate(zip(contents.headings, music, strict=True)):
        own_id = details.checked_id(id_in_book(song_id, place, contents)) if song_id else details.new_id()
        layers = {"name": analysis.name_layer(name, heading, contents), "listing": listed}
        drafts.append(store.Draft(own_id, layers, tune, upload=upload_id if tune.recorded else ""))
    ids = [draft.id for draft in drafts]
    check_free(change.connection, ids)
    store.save(change, drafts)
    return ids


def check_free(connection: Connection, ids: Sequence[str]) -> None:
    if taken := store.keys_by_id(connection, ids):
        raise HumdexError("id_taken", f"Another song has the id {min(taken)!r}.")
