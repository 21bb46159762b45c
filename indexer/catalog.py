"""Reading songs: by id, by text, by page and by filter."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, func, select

from humdex.core.arrays import Ints
from humdex.core.errors import HumdexError
from humdex.core.melody.sequence import unpack
from humdex.core.melody.types import Melody
from humdex.core.tagging.circle import EMOTIONS
from humdex.core.tagging.tags import GENRES, INSTRUMENTS
from humdex.indexer.database import chunks
from humdex.indexer.details import Details, clean, facet, fold
from humdex.indexer.log import LINES, LineFields
from humdex.indexer.results import Song, SongPage
from humdex.indexer.schema import facets, files, lines, origins, songs
from humdex.indexer.store import not_found

MAX_TERMS = 32  # words of a text search, or filters of a hum's
TAG_LABELS = {"genre": GENRES, "instrument": INSTRUMENTS, "emotion": EMOTIONS}
SONG_COLUMNS = (
    songs.c.id,
    songs.c.title,
    songs.c.artist,
    songs.c.metadata,
    songs.c.duration_s,
    songs.c.tags,
    songs.c.recorded,
)
_TITLE_ORDER = (songs.c.sort_title, songs.c.key)
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#][^\x00-\x1f]*", re.IGNORECASE)


type SongFields = tuple[str, str, str, Details, str | None, float, Details, bool]


def song_fields(row: Sequence[Any]) -> SongFields:
    """The fields of a `Song`, from a row that starts with `SONG_COLUMNS`."""
    song_id, title, artist, metadata, duration_s, tags, recorded = row[: len(SONG_COLUMNS)]
    url = metadata.get("url", "")
    return song_id, title, artist, metadata, url if _WEB_ADDRESS.fullmatch(url) else None, duration_s, tags, recorded


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(songs)).scalar_one()


def song(connection: Connection, song_id: str) -> Song:
    return Song(*song_fields(one_song(connection, song_id, *SONG_COLUMNS)))


def some(connection: Connection, ids: Sequence[str]) -> list[Song]:
    """Those of these songs that are still there, oldest first."""
    query = select(*SONG_COLUMNS).order_by(songs.c.key)
    rows = (row for part in chunks(ids) for row in connection.execute(query.where(songs.c.id.in_(part))))
    return [Song(*song_fields(row)) for row in rows]


def melody(connection: Connection, song_id: str) -> Melody:
    return unpack(*one_song(connection, song_id, lines.c.sequence, lines.c.first_onset_s))


def lines_by_song(connection: Connection) -> dict[str, list[LineFields]]:
    found: dict[str, list[LineFields]] = {}
    for *line, song_id in connection.execute(LINES.add_columns(songs.c.id).join(songs)):
        found.setdefault(song_id, []).append(tuple(line))
    return found


def one_song(connection: Connection, song_id: str, *columns: Any) -> Sequence[Any]:
    """Columns of a song and of its likeliest line."""
    query = select(*columns).select_from(songs.join(lines)).where(songs.c.id == clean(song_id), lines.c.rank == 0)
    row = connection.execute(query).first()
    if row is None:
        raise not_found(song_id)
    return row


def page(connection: Connection, q: str, limit: int | None, offset: int, where: Mapping[str, str]) -> SongPage:
    """Songs whose text holds every word of `q`. Those with the whole of it in their title come first."""
    if offset < 0 or (limit or 0) < 0:
        raise HumdexError("invalid", "The limit and the offset cannot be negative.")
    phrase = fold(q)
    wanted = [*_holding(phrase), *_having(songs.c.key, where)]
    total = connection.execute(select(func.count()).select_from(songs).where(*wanted)).scalar_one()
    if offset >= total:
        return SongPage([], total)
    order = [~songs.c.sort_title.contains(phrase, autoescape=True), *_TITLE_ORDER] if phrase else _TITLE_ORDER
    # Sorting keys alone, and fetching only the page's songs, keeps far pages quick.
    keys = select(songs.c.key).where(*wanted).order_by(*order).offset(offset)
    keys = keys if limit is None else keys.limit(min(limit, total))
    rows = connection.execute(select(*SONG_COLUMNS).where(songs.c.key.in_(keys)).order_by(*order))
    return SongPage([Song(*song_fields(row)) for row in rows], total)


def allowed_lines(connection: Connection, where: Mapping[str, str]) -> Ints:
    """The lines of the songs that have all these details or tags, whatever their case or accents."""
    query = select(lines.c.id).where(*_having(lines.c.song_key, where))
    return np.sort(np.array(connection.scalars(query).all(), np.int64))


def tag_counts(connection: Connection) -> dict[str, dict[str, int]]:
    """How many songs each label would select as a filter. Those that select none are left out."""
    digests = {name: {label: facet(name, label) for label in labels} for name, labels in TAG_LABELS.items()}
    known = facets.c.digest.in_([digest for labels in digests.values() for digest in labels.values()])
    query = select(facets.c.digest, func.count()).where(known).group_by(facets.c.digest)
    counts = dict(connection.execute(query).all())
    return {
        name: {label: counts[digest] for label, digest in labels.items() if digest in counts}
        for name, labels in digests.items()
    }


def listing(connection: Connection, q: str, where: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """Each song as a row of a CSV that `index` takes."""
    joined = songs.outerjoin(origins, (origins.c.song_id == songs.c.id) & ~origins.c.removed).outerjoin(files)
    query = select(*SONG_COLUMNS, files.c.path, origins.c.tune).select_from(joined).order_by(songs.c.key)
    for row in connection.execute(query.where(*_holding(fold(q)), *_having(songs.c.key, where))):
        place = {"file": os.fsdecode(row.path or b""), "tune": row.tune or ""}
        yield {"id": row.id, **place, "title": row.title, "artist": row.artist, **row.metadata}


def _having(song_key: ColumnElement[int], where: Mapping[str, str]) -> list[ColumnElement[bool]]:
    if len(where) > MAX_TERMS:
        raise HumdexError("invalid", f"A search takes at most {MAX_TERMS} filters.")
    return [song_key.in_(select(facets.c.song_key).where(facets.c.digest == facet(*pair))) for pair in where.items()]


def _holding(phrase: str) -> list[ColumnElement[bool]]:
    words = set(phrase.split())
    if len(words) > MAX_TERMS or len(phrase) > 1000:
        raise HumdexError("invalid", f"A text search takes at most {MAX_TERMS} words and 1,000 characters.")
    return [songs.c.search_text.contains(word, autoescape=True) for word in words]
