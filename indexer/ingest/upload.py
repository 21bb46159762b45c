"""Adding one file that is given as bytes. It has no path, so `index` and `--prune` never touch its songs."""

from humdex.core.errors import HumdexError
from humdex.indexer import analysis, catalog, details, store
from humdex.indexer.database import Database
from humdex.indexer.details import Details
from humdex.indexer.ingest.recognition import id_in_book, shared_by_book
from humdex.indexer.log import changing
from humdex.indexer.results import Song


def upload(database: Database, data: bytes, name: str, song_id: str, given: Details) -> list[Song]:
    if song_id:
        details.checked_id(song_id)
    contents, music = analysis.analyse(data, name)
    if contents.faults:
        _, code, message = contents.faults[0]
        raise HumdexError(code, f"{message} Nothing was added.")
    listed = shared_by_book(given) if contents.is_book else given
    drafts = []
    for place, (heading, tune) in enumerate(zip(contents.headings, music, strict=True)):
        own_id = details.checked_id(id_in_book(song_id, place, contents)) if song_id else details.new_id()
        layers = {"name": analysis.name_layer(name, heading, contents), "listing": listed}
        drafts.append(store.Draft(own_id, layers, tune))
    ids = [draft.id for draft in drafts]
    with changing(database) as change:
        if taken := store.stored(change.connection, ids):
            raise HumdexError("id_taken", f"Another song has the id {min(taken)!r}.")
        store.save(change, drafts)
        return [catalog.song(change.connection, each) for each in ids]
