"""Writing songs, many to a statement."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, bindparam, delete, exists, insert, select, update

from humdex.core.errors import HumdexError
from humdex.indexer import details
from humdex.indexer.database import chunks
from humdex.indexer.details import Details
from humdex.indexer.log import Change
from humdex.indexer.music import Music
from humdex.indexer.schema import facets, feedback, lines, origins, songs, uploads

SORT_TITLE_CHARACTERS = 100
Row = dict[str, Any]


class Stored(NamedTuple):
    key: int
    id: str
    layers: dict[str, Details]


class Draft(NamedTuple):
    """A song as it should be from now on."""

    id: str
    layers: dict[str, Details]  # those to replace
    music: Music | None = None  # None keeps the song's
    replaces: Stored | None = None
    upload: str = ""  # the id of the uploaded recording that `music` came from

    def all_layers(self) -> dict[str, Details]:
        layers = (self.replaces.layers if self.replaces else {}) | self.layers
        return {**layers, "file": self.music.details, "tags": self.music.tags} if self.music else layers


def stored(connection: Connection, ids: Sequence[str]) -> dict[str, Stored]:
    query = select(songs.c.key, songs.c.id, songs.c.layers)
    rows = (row for some in chunks(ids) for row in connection.execute(query.where(songs.c.id.in_(some))))
    return {row.id: Stored(*row) for row in rows}


def keys_by_id(connection: Connection, ids: Sequence[str]) -> dict[str, int]:
    query = select(songs.c.id, songs.c.key)
    return {row.id: row.key for some in chunks(ids) for row in connection.execute(query.where(songs.c.id.in_(some)))}


def keys_of(connection: Connection, ids: Sequence[str]) -> list[int]:
    """Of the songs with these ids, which must all exist."""
    found = keys_by_id(connection, [details.clean(song_id) for song_id in ids])
    try:
        return [found[song_id] for song_id in ids]
    except KeyError as missing:
        raise not_found(missing.args[0]) from None


def not_found(song_id: str) -> HumdexError:
    return HumdexError("not_found", f"No song has the id {song_id[: details.MAX_ID_CHARACTERS]!r}.")


def save(change: Change, drafts: Sequence[Draft]) -> None:
    replaced = [(draft.replaces.key, draft) for draft in drafts if draft.replaces]
    _delete_music(change, [key for key, draft in replaced if draft.music])
    delete_where(change.connection, facets, "song_key", [key for key, _ in replaced])
    new_songs: list[Row] = []
    changed_songs: list[Row] = []
    new_lines: list[Row] = []
    new_facets: list[Row] = []
    for draft in drafts:
        key = draft.replaces.key if draft.replaces else change.new_key()
        layers = draft.all_layers()
        text = details.merged(layers)
        tags = details.standing_tags(layers, text)
        row = {"key": key, "id": draft.id, "layers": layers, "tags": tags, **_text_columns(draft.id, text)}
        digests = {details.facet(*pair) for pair in (text | tags).items()}
        new_facets += ({"song_key": key, "digest": digest} for digest in digests)
        if music := draft.music:
            row.update(duration_s=music.duration_s, stages=music.stages, embedding=music.embedding, bars=music.bars)
            row.update(recorded=music.recorded, upload=draft.upload)
            for rank, line in enumerate(music.lines):
                new_lines.append({"id": change.new_key(), "song_key": key, "rank": rank, **line._asdict()})
        (changed_songs if draft.replaces else new_songs).append(row)
    update_all(change.connection, songs, changed_songs)
    for table, rows in ((songs, new_songs), (lines, new_lines), (facets, new_facets)):
        insert_all(change.connection, table, rows)


def edit(change: Change, song_id: str, edits: Details, whole_metadata: bool) -> None:
    """Only what differs is recorded as an edit, so the rest goes on following the song's file and CSV row."""
    song = stored(change.connection, [details.clean(song_id)]).get(song_id)
    if song is None:
        raise not_found(song_id)
    before = details.merged(song.layers)
    if whole_metadata:
        edits = dict.fromkeys(before.keys() - details.RESERVED_NAMES, "") | edits
    layer = song.layers.get("edits", {}) | {name: new for name, new in edits.items() if new != before.get(name, "")}
    if layer.get("title") == "":  # a song always has a title: clearing it brings back the original
        del layer["title"]
    save(change, [Draft(song_id, {"edits": layer}, replaces=song)])


def remove_by_hand(change: Change, ids: Sequence[str]) -> None:
    remove(change, keys_of(change.connection, ids))
    for some in chunks(ids):
        change.connection.execute(update(origins).where(origins.c.song_id.in_(some)), {"removed": True})


def remove(change: Change, keys: Sequence[int]) -> None:
    _delete_music(change, keys)
    delete_where(change.connection, feedback, "song_key", keys)
    delete_where(change.connection, facets, "song_key", keys)
    delete_where(change.connection, songs, "key", keys)


def drop_unused_upload(change: Change, upload_id: str) -> None:
    _drop_uploads(change, uploads.c.id == upload_id, ~exists().where(songs.c.upload == upload_id))


def insert_all(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        connection.execute(insert(table), rows)


def update_all(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Rows are known by their `key`. Those that set the same columns go in one statement."""
    alike: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        alike.setdefault(tuple(row), []).append({("which" if name == "key" else name): row[name] for name in row})
    for group in alike.values():
        connection.execute(update(table).where(table.c.key == bindparam("which")), group)


def delete_where(connection: Connection, table: Table, column: str, values: Sequence[Any]) -> None:
    for some in chunks(values):
        connection.execute(delete(table).where(table.c[column].in_(some)))


def _delete_music(change: Change, song_keys: Sequence[int]) -> None:
    for some in chunks(song_keys):
        deletion = delete(lines).where(lines.c.song_key.in_(some)).returning(lines.c.id)
        change.removed_lines += change.connection.scalars(deletion)
        _drop_uploads(change, uploads.c.id.in_(select(songs.c.upload).where(songs.c.key.in_(some))))


def _drop_uploads(change: Change, *conditions: Any) -> None:
    change.dropped_uploads |= change.connection.execute(delete(uploads).where(*conditions)).rowcount > 0


def _text_columns(song_id: str, text: Details) -> Row:
    return {
        "sort_title": details.fold(text["title"])[:SORT_TITLE_CHARACTERS],
        "search_text": details.fold(" ".join((song_id, *text.values()))),
        "title": text["title"],
        "artist": text.get("artist", ""),
        "metadata": {name: value for name, value in text.items() if name not in details.RESERVED_NAMES},
    }
